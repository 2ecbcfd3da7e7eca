import { join } from 'node:path';
import { CACHE_NAMES, toolOutput } from '../../guards/tool-output';
import type { Pin, Snapshot } from '../../model/events';
import { RECORD } from '../../model/job';
import { isPattern } from '../../model/path-patterns';
import { statOf } from '../../io/paths';
import { snapshot, type SnapshotRules } from '../../io/git/snapshot';
import type { Tree } from '../../io/workspace';
import type { Desk } from './job-view';

const MOST_BYTES_STORED = 20 * 1024 * 1024;

/** Where a task works: its worktree, or the user's checkout. */
export function treeOf(desk: Desk, pin: Pin | null): Tree {
  return { top: pin?.worktree ?? desk.repo.top, prefix: desk.repo.prefix };
}

export const folderOf = (tree: Tree): string => join(tree.top, tree.prefix);

/** The record and a task's named files count even where git ignores them. */
export function rulesFor(desk: Desk, tree: Tree, owns: string[]): SnapshotRules {
  const named = owns.filter(
    (path) =>
      !isPattern(path) && !/^(!|\/|\.\.)/.test(path) && !statOf(join(folderOf(tree), path))?.isDirectory(),
  );
  return {
    also: [RECORD, ...named, ...desk.history.tracked],
    skipNames: CACHE_NAMES,
    toolOutput,
    mostBytes: MOST_BYTES_STORED,
    // Whatever is made in a worktree has to be stored, or it could not land.
    copyOf: tree.top === desk.repo.top ? undefined : desk.repo.top,
  };
}

export function snapshotOf(desk: Desk, tree: Tree, owns: string[] = []): Promise<Snapshot> {
  return snapshot(tree, rulesFor(desk, tree, owns));
}
