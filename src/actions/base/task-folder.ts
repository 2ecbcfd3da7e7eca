// Finds the folder that a task works in, and takes snapshots of it.
import { join } from 'node:path';
import { CACHE_NAMES, generatedFile, toolOutput } from '../../guards/tool-output';
import { listCheckout } from '../../io/git/disk-listing';
import { snapshot, type SnapshotRules } from '../../io/git/snapshot';
import { fromTop } from '../../io/git/trees';
import { statOf } from '../../io/paths';
import type { Listing } from '../../io/store/file-copies';
import type { Tree } from '../../io/workspace';
import type { Pin, Snapshot } from '../../model/events';
import { LARGE_FILE_BYTES } from '../../model/file-version';
import { inRecord, JOB_DIR } from '../../model/job';
import { isPattern } from '../../model/path-patterns';
import type { RepoJobView } from './job-view';
import { projectFilesAt } from './project-files';

/** Where a task works: its worktree, or the user's checkout. */
export function workingTreeOf(view: RepoJobView, pin: Pin | null): Tree {
  return { top: pin?.worktree ?? view.repo.top, prefix: view.repo.prefix };
}

export const folderOf = (tree: Tree): string => join(tree.top, tree.prefix);

/** The rules for a task's snapshot. The record and the files that it owns by name count even if ignored. */
function snapshotRulesFor(view: RepoJobView, tree: Tree, owns: string[]): SnapshotRules {
  const named = owns.filter(
    (path) =>
      !isPattern(path) && !/^(!|\/|\.\.)/.test(path) && !statOf(join(folderOf(tree), path))?.isDirectory(),
  );
  return {
    also: [JOB_DIR, ...named, ...view.history.tracked],
    skipNames: CACHE_NAMES,
    toolOutput,
    mostBytes: LARGE_FILE_BYTES,
    whole: view.history.tracked,
    // Set for a worktree, where even very large new files have to be stored, or they could not land.
    copyOf: tree.top === view.repo.top ? undefined : view.repo.top,
  };
}

export function snapshotOf(view: RepoJobView, tree: Tree, owns: string[] = []): Promise<Snapshot> {
  return snapshot(tree, snapshotRulesFor(view, tree, owns));
}

/** Lists the checkout's files that its snapshot `tree` cannot give back as they are. */
export function listingOf({ repo }: RepoJobView, tree: string): Promise<Listing> {
  const isGenerated = generatedFile(projectFilesAt(repo.top).list);
  return listCheckout(repo, tree, (path) => inRecord(fromTop(repo, path)) || isGenerated(path));
}
