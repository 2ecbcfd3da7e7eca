import { bringsDependencies } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import type { Workspace } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import { piecesOf } from '../../model/queries';
import { hasPassed } from '../../model/state';
import type { TaskId } from '../../model/task-id';
import { UNDONE } from '../../plan/progress-entries';
import { findTask, journal, type RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { stampProgress } from '../base/write-record';
import { audit } from '../changes/audit-changes';
import { applyChange, changeIn } from '../changes/land';
import { Conflict, replaceFiles } from '../changes/replace-files';
import { whenAllowed } from '../lock/job-lock';
import { closeSessions } from '../session/stop';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { dropWorktree } from '../worktrees/task-worktree';

/** Takes a piece's work out of the checkout and makes it ready again. Says how to get the work back. */
export async function undo(workspace: Workspace, id: TaskId): Promise<string> {
  const { view, task, kept, inCheckout } = await whenAllowed(
    workspace,
    { verb: 'undo', task: id },
    async (before) => {
      const task = findTask(before, id);
      // Try the undo first, so that a conflict is found before any session is ended.
      const finished = isClosed(taskHistory(before, id)) ? taskHistory(before, id).change : null;
      if (finished)
        await withoutChange(before, finished, (await snapshotOf(before, before.repo, task.owns)).tree);
      const view = await closeSessions(before, id, 'You undid it.');
      const change = await changeToUndo(view, id);
      let kept: string | null = null;
      let taken: Change | undefined;
      if (change) {
        taken = await replaceFiles(view, view.repo, task.owns, async (now) => ({
          after: await withoutChange(view, change, now),
          then: [],
        }));
        kept = taken.before;
      }
      const { pin } = taskHistory(view, id);
      if (pin?.worktree) kept = (await dropWorktree(view, id, pin)) ?? kept;
      const dependents = piecesOf(view.state).filter(
        (other) => hasPassed(other.status) && (other.wave ?? 0) > (task.wave ?? 0),
      );
      stampProgress(view, id, 'partial', [
        `Outcome: ${UNDONE} by the user. Its work is no longer in the files.`,
      ]);
      journal(view, {
        type: 'undone',
        task: id,
        change: taken,
        dependents: change ? dependents.map((other) => other.id) : [],
      });
      return { view, task, kept, inCheckout: change !== null };
    },
  );
  if (inCheckout && task.files.some(({ path }) => bringsDependencies(path)))
    await setUpCheckout(view, task.id);
  const back = kept ? ` To get a file back: git restore --source=${kept.slice(0, 12)} -- <file>` : '';
  return `${taskSubject(task.id)} is undone.${back}`;
}

async function withoutChange(view: RepoJobView, { before, after }: Change, tree: string): Promise<string> {
  try {
    return (await applyChange(view, { before: after, after: before }, tree)).tree;
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    throw new Conflict(`Nothing was undone: ${error.message} Undo the later work first.`);
  }
}

/** The task's change in the checkout, with its strays. A new start would take leftovers for the user's. */
async function changeToUndo(view: RepoJobView, id: TaskId): Promise<Change | null> {
  const task = taskHistory(view, id);
  if (!task.pin || task.pin.worktree || (isClosed(task) && task.strays.length === 0)) return task.change;
  const found = await audit(view, id, task.pin);
  return changeIn(
    view,
    found,
    found.strays.filter(({ by }) => by).map(({ path }) => path),
  );
}
