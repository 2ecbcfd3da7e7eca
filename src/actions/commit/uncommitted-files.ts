// Tells the user's uncommitted changes from a task's work, so that a commit leaves them out.
import { isLockFile } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { emptyTree, filesInTree, pathsBetween, sourcesBetween } from '../../io/git/trees';
import type { Change } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { pinnedHeadOf } from './tree-to-commit';

const between = async ({ repo }: RepoJobView, from: string, to: string): Promise<Set<string>> =>
  new Set(await pathsBetween(repo, from, to));

/** Those of a task's files that hold uncommitted changes of the user's. */
export async function usersFilesIn(
  view: RepoJobView,
  id: TaskId,
  change: Change,
  base: string,
): Promise<string[]> {
  const { pinnedTree } = taskHistory(view, id);
  const pinnedHead = (await pinnedHeadOf(view, id)) ?? (await emptyTree(view.repo));
  const uncommittedIn = async (tree: string): Promise<Set<string>> => {
    const [sinceHead, sincePin] = await Promise.all([
      between(view, base, tree),
      between(view, pinnedHead, tree),
    ]);
    // Keep the paths that were uncommitted when the task began, and that no commit has taken in since.
    return new Set([...sinceHead].filter((path) => sincePin.has(path)));
  };
  const [changed, sources, files, locks] = await Promise.all([
    between(view, change.before, change.after),
    sourcesBetween(view.repo, change.before, change.after),
    uncommittedIn(change.before),
    // In a worktree, setup may have changed a lock file before the worker began.
    uncommittedIn(pinnedTree ?? change.before),
  ]);
  const dirty = (path: string): boolean => (isLockFile(path) ? locks : files).has(path);
  // A file that the task moved or copied takes the user's changes with it.
  return [...changed].filter((path) => dirty(path) || dirty(sources.get(path) ?? path));
}

/** The files that a task has made by moving or copying one which no commit holds, with those. */
export async function movedFromUntracked(
  { repo }: RepoJobView,
  change: Change,
  base: string,
): Promise<string[]> {
  const [sources, tracked] = await Promise.all([
    sourcesBetween(repo, change.before, change.after),
    filesInTree(repo, base),
  ]);
  return [...sources].filter(([, source]) => !tracked.has(source)).flat();
}
