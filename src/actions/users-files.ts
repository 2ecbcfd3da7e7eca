import type { Change } from '../model/events';
import { emptyTree, graft, pathsBetween, sourcesBetween } from '../repo/trees';
import { type Desk, historyOf } from './view';

/**
 * Which of a task's files hold uncommitted changes of the user's (`theirs`), and the tree that its commit builds
 * on (`base`): HEAD's, less any committed work in those files that was undone since.
 */
export async function sortOutUsers(
  desk: Desk,
  id: string,
  change: Change,
  head: string,
  staged: string[],
): Promise<{ base: string; theirs: string[] }> {
  const { repo } = desk;
  const between = async (from: string, to: string): Promise<Set<string>> =>
    new Set(await pathsBetween(repo, from, to));
  const changed = await between(change.before, change.after);
  let base = head;
  for (const undo of desk.history.undos) {
    const [editedBefore, editedAfter] = await Promise.all([
      between(base, undo.before),
      between(undo.after, change.before),
    ]);
    base = await graft(
      repo,
      base,
      undo.after,
      (path) => (undo.task === id || changed.has(path)) && !editedBefore.has(path) && !editedAfter.has(path),
    );
  }
  const [sinceHead, sincePin, sources] = await Promise.all([
    between(base, change.before),
    between(historyOf(desk, id).pin?.head ?? (await emptyTree(repo)), change.before),
    sourcesBetween(repo, change.before, change.after),
  ]);
  // It was uncommitted when the task began, and no commit since has taken it in.
  const dirty = (path: string): boolean =>
    staged.includes(path) || (sinceHead.has(path) && sincePin.has(path));
  // A file that the task moved or copied takes the user's changes with it.
  return { base, theirs: [...changed].filter((path) => dirty(path) || dirty(sources.get(path) ?? path)) };
}
