import { bringsDependencies } from '../../guards/lock-files';
import { isClosed } from '../../history/task-history';
import type { Workspace } from '../../io/workspace';
import { taskName, taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import { piecesOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { hasPassed } from '../../model/state';
import { findTask, journal, type RepoJobView, taskHistory } from '../base/job-view';
import { stampProgress } from '../base/write-record';
import { audit } from '../changes/audit-changes';
import { applyChange, changeIn } from '../changes/land';
import { Conflict, replaceFiles } from '../changes/replace-files';
import { withJobLock } from '../lock/job-lock';
import { closeSessions } from '../session/stop';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { dropWorktree } from '../worktrees/task-worktree';

/** Takes a piece's work out of the checkout and makes it ready again. Says how to get the work back. */
export async function undo(workspace: Workspace, name: string): Promise<string> {
  const { view, task, kept, inCheckout } = await withJobLock(workspace, async (before) => {
    const task = findTask(before, name);
    const { id } = task;
    if (task.role !== 'piece' || task.attempts.length === 0) {
      throw new Refusal(
        `Brigade has not seen ${taskName(id)} being built here, so it cannot tell what to undo.`,
      );
    }
    const view = await closeSessions(before, id, 'You undid it.');
    const change = await changeToUndo(view, id);
    let kept: string | null = null;
    let taken: Change | undefined;
    if (change) {
      const back = { before: change.after, after: change.before };
      taken = await replaceFiles(view, view.repo, task.owns, async (now) => ({
        after: (await applyChange(view, back, now)).tree,
        then: [],
      })).catch((error: unknown) => {
        throw error instanceof Conflict
          ? new Refusal(`Nothing was undone: ${error.message} Undo the later work first.`)
          : error;
      });
      kept = taken.before;
    }
    const { pin } = taskHistory(view, id);
    if (pin?.worktree) kept = (await dropWorktree(view, id, pin)) ?? kept;
    const dependents = piecesOf(view.state).filter(
      (other) => hasPassed(other.status) && (other.wave ?? 0) > (task.wave ?? 0),
    );
    stampProgress(view, id, 'partial', ['Outcome: undone by the user. Its work is no longer in the files.']);
    journal(view, {
      type: 'undone',
      task: id,
      change: taken,
      dependents: change ? dependents.map((other) => other.id) : [],
    });
    return { view, task, kept, inCheckout: change !== null };
  });
  if (inCheckout && task.files.some(({ path }) => bringsDependencies(path)))
    await setUpCheckout(view, task.id);
  const back = kept ? ` To get a file back: git restore --source=${kept.slice(0, 12)} -- <file>` : '';
  return `${taskSubject(task.id)} is undone.${back}`;
}

/** What of the task is in the checkout. Its strays go with it, or a new start would take them for the user's. */
async function changeToUndo(view: RepoJobView, id: string): Promise<Change | null> {
  const task = taskHistory(view, id);
  if (!task.pin || task.pin.worktree || (isClosed(task) && task.strays.length === 0)) return task.change;
  const found = await audit(view, id, task.pin);
  return changeIn(
    view,
    found,
    found.strays.filter(({ by }) => by).map(({ path }) => path),
  );
}
