import { bringsDependencies } from '../../guards/lock-files';
import type { Change } from '../../model/events';
import { piecesOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { hasPassed } from '../../model/state';
import { taskName, taskSubject } from '../../model/display/format';
import type { Workspace } from '../../io/workspace';
import { isClosed } from '../../state/history/task-history';
import { audit } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { applyChange, changeIn } from '../changes/land';
import { Conflict, replaceFiles } from '../changes/replace-files';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { closeSessions } from '../session/stop';
import { type Desk, historyOf, record, taskIn } from '../base/job-view';
import { dropWorktree } from '../worktrees/task-worktree';
import { stampProgress } from '../base/write-record';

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
    let taken: Change | undefined;
    if (change) {
      const back = { before: change.after, after: change.before };
      taken = await replaceFiles(desk, desk.repo, task.owns, async (now) => ({
        after: (await applyChange(desk, back, now)).tree,
        then: [],
      })).catch((error: unknown) => {
        throw error instanceof Conflict
          ? new Refusal(`Nothing was undone: ${error.message} Undo the later work first.`)
          : error;
      });
      kept = taken.before;
    }
    const { pin } = historyOf(desk, id);
    if (pin?.worktree) kept = (await dropWorktree(desk, id, pin)) ?? kept;
    const dependents = piecesOf(desk.state).filter(
      (other) => hasPassed(other.status) && (other.wave ?? 0) > (task.wave ?? 0),
    );
    stampProgress(desk, id, 'partial', ['Outcome: undone by the user. Its work is no longer in the files.']);
    record(desk, {
      type: 'undone',
      task: id,
      change: taken,
      dependents: change ? dependents.map((other) => other.id) : [],
    });
    return { desk, task, kept, inCheckout: change !== null };
  });
  if (inCheckout && task.files.some(({ path }) => bringsDependencies(path)))
    await setUpCheckout(desk, task.id);
  const back = kept ? ` To get a file back: git restore --source=${kept.slice(0, 12)} -- <file>` : '';
  return `${taskSubject(task.id)} is undone.${back}`;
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
