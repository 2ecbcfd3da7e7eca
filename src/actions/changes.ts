import { bringsDependencies } from '../guards/locks';
import type { Change } from '../model/events';
import { piecesOf, worksOnFiles } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isStuck } from '../model/state';
import { capitalised, taskName } from '../model/words';
import { keep } from '../repo/keep';
import { diffTrees, readFromTree, type TreeEntry } from '../repo/trees';
import type { Workspace } from '../repo/workspace';
import { isClosed } from '../run/task-history';
import { audit } from './audit';
import { exclusive } from './exclusive';
import { jobChange } from './job-change';
import { applyChange, carryEntries, changeIn, land } from './land';
import { Conflict, replaceFiles } from './replace';
import { closeSessions } from './stop';
import { type Desk, historyOf, record, taskIn } from './view';
import { afterLanding } from './wave';
import { dropWorktree, setUpCheckout } from './worktree';
import { stampProgress } from './write';

export interface Diff extends Change {
  entries: TreeEntry[];
}

/** A task's own diff, or for a review the whole job's. */
export function diffOf(workspace: Workspace, id: string): Promise<Diff> {
  return exclusive(workspace, async (desk) => {
    const task = historyOf(desk, id);
    let change = id.startsWith('review-') ? await jobChange(desk) : isClosed(task) ? task.change : null;
    if (!change && task.pin) change = await changeIn(desk, await audit(desk, id, task.pin));
    if (!change) throw new Refusal(`Brigade has not seen ${taskName(id)} change anything.`);
    return { ...change, entries: await diffTrees(desk.repo, change.before, change.after) };
  });
}

export async function readStored({ repo }: Workspace, tree: string, path: string): Promise<string> {
  return (repo && (await readFromTree(repo, tree, path)))?.toString() ?? '';
}

/** A person overrules the check. It is recorded as that, and never shown as verified. */
export async function accept(workspace: Workspace, name: string): Promise<void> {
  const { desk, id, landed } = await exclusive(workspace, async (before) => {
    const { id, role, status } = taskIn(before, name);
    if (!isStuck(status) || !worksOnFiles({ role })) {
      throw new Refusal(`${capitalised(taskName(id))} is ${status}, so there is nothing to overrule.`);
    }
    const desk = await closeSessions(before, id, 'You accepted it.');
    const { pin, sessions, prepared } = historyOf(desk, id);
    const found =
      pin && sessions.length > 0 && (!pin.worktree || prepared) ? await audit(desk, id, pin) : null;
    const change = found ? await changeIn(desk, found) : undefined;
    if (change) await keep(desk.repo, change.after);
    if (found && pin?.worktree) {
      await land(desk, id, pin, found);
      carryEntries(desk, id, pin);
    }
    const stamp = stampProgress(desk, id, 'done', ['Outcome: accepted by the user, without a passing check']);
    record(desk, { type: 'accepted', task: id, stamp, change });
    return { desk, id, landed: pin?.worktree ? (found?.own ?? []) : [] };
  });
  if (landed.some(bringsDependencies)) await setUpCheckout(desk, id);
  await afterLanding(workspace, id);
}

/** Takes a piece's work out of the checkout and makes it ready again. Says how to get the work back. */
export async function undo(workspace: Workspace, name: string): Promise<string> {
  const { desk, task, kept, inCheckout } = await exclusive(workspace, async (before) => {
    const task = taskIn(before, name);
    const { id } = task;
    if (task.role !== 'piece' || task.attempts.length === 0) {
      throw new Refusal(
        `Brigade has not seen ${taskName(id)} being built here, so it cannot tell what to undo.`,
      );
    }
    const desk = await closeSessions(before, id, 'You undid it.');
    const change = await changeToUndo(desk, id);
    let kept: string | null = null;
    if (change) {
      const back = { before: change.after, after: change.before };
      const replaced = await replaceFiles(desk, desk.repo, task.owns, async (now) => ({
        after: (await applyChange(desk, back, now)).tree,
        then: [],
      })).catch((error: unknown) => {
        throw error instanceof Conflict
          ? new Refusal(`Nothing was undone: ${error.message} Undo the later work first.`)
          : error;
      });
      kept = replaced.before;
    }
    const { pin } = historyOf(desk, id);
    if (pin?.worktree) kept = (await dropWorktree(desk, id, pin)) ?? kept;
    const dependents = piecesOf(desk.state).filter(
      (other) => other.status === 'verified' && (other.wave ?? 0) > (task.wave ?? 0),
    );
    stampProgress(desk, id, 'partial', ['Outcome: undone by the user. Its work is no longer in the files.']);
    record(desk, { type: 'undone', task: id, dependents: change ? dependents.map((other) => other.id) : [] });
    return { desk, task, kept, inCheckout: change !== null };
  });
  if (inCheckout && task.files.some(({ path }) => bringsDependencies(path)))
    await setUpCheckout(desk, task.id);
  const back = kept ? ` To get a file back: git restore --source=${kept.slice(0, 12)} -- <file>` : '';
  return `${capitalised(taskName(task.id))} is undone.${back}`;
}

/** What of the task is in the checkout. Its strays go with it, or a new start would take them for the user's. */
async function changeToUndo(desk: Desk, id: string): Promise<Change | null> {
  const task = historyOf(desk, id);
  if (!task.pin || task.pin.worktree || (isClosed(task) && task.strays.length === 0)) return task.change;
  const found = await audit(desk, id, task.pin);
  return changeIn(
    desk,
    found,
    found.strays.filter(({ by }) => by).map(({ path }) => path),
  );
}
