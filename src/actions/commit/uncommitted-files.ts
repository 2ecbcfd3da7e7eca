// Tells the user's uncommitted changes from a task's work, so that a commit leaves them out.
import { isLockFile } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { isAncestor } from '../../io/git/commit';
import { emptyTree, pathsBetween, sourcesBetween, withPathsFrom } from '../../io/git/trees';
import type { Change } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';

const between = async ({ repo }: RepoJobView, from: string, to: string): Promise<Set<string>> =>
  new Set(await pathsBetween(repo, from, to));

/**
 * The tree that a task's commit builds on. It is HEAD's, except for files that differ only through an Undo,
 * a hook's formatting, or a commit of the task's half-done work. Those are taken as the task found them.
 */
export async function commitBase(
  view: RepoJobView,
  id: TaskId,
  change: Change,
  head: string,
): Promise<string> {
  const base = await withUndos(view, id, change, head);
  const halfWay = await committedHalfWay(view, id, change, head);
  return withPathsFrom(view.repo, base, change.before, (path) => halfWay.includes(path));
}

/** A commit's tree, with what an Undo or a hook's formatting has since done to the task's files. */
async function withUndos(view: RepoJobView, id: TaskId, change: Change, commit: string): Promise<string> {
  const changed = await between(view, change.before, change.after);
  let base = commit;
  for (const undo of view.history.undos) {
    const [editedBefore, editedAfter] = await Promise.all([
      between(view, base, undo.before),
      between(view, undo.after, change.before),
    ]);
    base = await withPathsFrom(
      view.repo,
      base,
      undo.after,
      (path) => (undo.task === id || changed.has(path)) && !editedBefore.has(path) && !editedAfter.has(path),
    );
  }
  return base;
}

/**
 * The files of which the person has committed a half-done state while the task was under way. If such a file
 * was clean when the task began, and is as the task left it, all its difference from HEAD is the task's.
 */
async function committedHalfWay(
  view: RepoJobView,
  id: TaskId,
  change: Change,
  head: string,
): Promise<string[]> {
  const pinnedHead = taskHistory(view, id).pin?.head;
  if (!pinnedHead) return [];
  const [changed, committed] = await Promise.all([
    pathsBetween(view.repo, change.before, change.after),
    between(view, pinnedHead, head),
  ]);
  const both = changed.filter((path) => committed.has(path));
  if (both.length === 0 || !(await isAncestor(view.repo, pinnedHead))) return [];
  const [dirtyThen, editedSince, missing] = await Promise.all([
    withUndos(view, id, change, pinnedHead).then((clean) => between(view, clean, change.before)),
    snapshotOf(view, view.repo).then(({ tree }) => between(view, change.after, tree)),
    between(view, head, change.after),
  ]);
  return both.filter((path) => missing.has(path) && !dirtyThen.has(path) && !editedSince.has(path));
}

/** Those of a task's files that hold uncommitted changes of the user's. */
export async function usersFilesIn(
  view: RepoJobView,
  id: TaskId,
  change: Change,
  base: string,
  staged: string[],
): Promise<string[]> {
  const { pin, pinnedTree } = taskHistory(view, id);
  const pinnedHead = pin?.head ?? (await emptyTree(view.repo));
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
  const dirty = (path: string): boolean =>
    staged.includes(path) || (isLockFile(path) ? locks : files).has(path);
  // A file that the task moved or copied takes the user's changes with it.
  return [...changed].filter((path) => dirty(path) || dirty(sources.get(path) ?? path));
}
