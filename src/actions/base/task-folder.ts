import { join } from 'node:path';
import { CACHE_NAMES, toolOutput } from '../../guards/tool-output';
import { snapshot, type SnapshotRules } from '../../io/git/snapshot';
import { statOf } from '../../io/paths';
import type { Tree } from '../../io/workspace';
import type { Pin, Snapshot } from '../../model/events';
import { JOB_DIR } from '../../model/job';
import { isPattern } from '../../model/path-patterns';
import type { RepoJobView } from './job-view';

const MOST_BYTES_STORED = 20 * 1024 * 1024;

/** Where a task works: its worktree, or the user's checkout. */
export function workingTreeOf(view: RepoJobView, pin: Pin | null): Tree {
  return { top: pin?.worktree ?? view.repo.top, prefix: view.repo.prefix };
}

export const folderOf = (tree: Tree): string => join(tree.top, tree.prefix);

/** The record and a task's named files count even where git ignores them. */
export function snapshotRulesFor(view: RepoJobView, tree: Tree, owns: string[]): SnapshotRules {
  const named = owns.filter(
    (path) =>
      !isPattern(path) && !/^(!|\/|\.\.)/.test(path) && !statOf(join(folderOf(tree), path))?.isDirectory(),
  );
  return {
    also: [JOB_DIR, ...named, ...view.history.tracked],
    skipNames: CACHE_NAMES,
    toolOutput,
    mostBytes: MOST_BYTES_STORED,
    // Whatever is made in a worktree has to be stored, or it could not land.
    copyOf: tree.top === view.repo.top ? undefined : view.repo.top,
  };
}

export function snapshotOf(view: RepoJobView, tree: Tree, owns: string[] = []): Promise<Snapshot> {
  return snapshot(tree, snapshotRulesFor(view, tree, owns));
}
