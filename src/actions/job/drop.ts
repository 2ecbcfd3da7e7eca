// Takes a piece out of the job. Its prompt moves to `.brigade/dropped/`.
import { posix } from 'node:path';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { workToDrop } from '../../model/display/steering';
import type { Intent } from '../../model/intent';
import { JOB_DIR, type JobFiles } from '../../model/job';
import { piecesOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isDone, type Task } from '../../model/state';
import type { DropChoice } from '../../model/steering';
import { type TaskId, taskName } from '../../model/task-id';
import { withoutRow } from '../../plan/edit/edit-goal';
import { piecesNeeding } from '../../rules/dependents';
import { dropAmendment } from '../../text/steering-briefings';
import { type JobView, loadRepoJob, type RepoJobView, findTask } from '../base/job-view';
import { writeRecord, moveRecord } from '../base/write-record';
import { auditIfPinned } from '../changes/audit-changes';
import { whenAllowed, withJobLock } from '../lock/job-lock';
import { outlineOf } from '../roles/revision';
import { stop } from '../session/stop';
import { accept } from '../task/accept';
import { type TakenOut, takeAllWorkOut, takeWorkOut } from '../task/undo';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { type Steers, amendGoal, thenByHand } from './steer';

export async function drop(workspace: Workspace, intent: Intent & { task: TaskId }): Promise<Steers> {
  const { task: id, drop: choice = { work: 'keep', dependents: 'keep' } } = intent;
  const { task: first } = planDrop(loadRepoJob(workspace), id, choice);
  // Unfinished work is kept by accepting it, which lands it and lets it be committed.
  if (choice.work === 'keep' && !isDone(first.status) && first.pinnedAt > 0) {
    await stop(workspace, { verb: 'stop', task: id });
    if (findTask(loadRepoJob(workspace), id).files.length > 0) await accept(workspace, id);
  }
  const { taken, steers } = await whenAllowed(workspace, intent, async (view) => {
    const { task, dropped, plan, replans } = planDrop(view, id, choice);
    const taken: TakenOut[] = [];
    for (const each of dropped.toReversed()) {
      const [now, undoing] = [loadRepoJob(view), { ...intent, task: each.id }];
      if (each !== task || choice.work === 'undo')
        taken.push(...(await takeAllWorkOut(now, undoing, each.wave)));
      // A piece that has just begun has no work to keep, but a worker to end.
      else if (!isDone(each.status) && each.pinnedAt > 0) await takeWorkOut(now, undoing, each.wave);
    }
    writeRecord(view, plan);
    const hasWork = workToDrop(view.state, task) !== null;
    const isKept = hasWork && choice.work === 'keep';
    const fate = isKept ? 'Its work stays.' : hasWork ? 'Its work was taken out.' : 'It had built nothing.';
    for (const each of dropped) {
      if (each.prompt) moveRecord(view, each.prompt, `${JOB_DIR}/dropped/${posix.basename(each.prompt)}`);
      const now = loadRepoJob(view);
      amendGoal(now, {
        kind: 'drop',
        task: each.id,
        text: `"${each.title}". ${each === task ? fate : `It may have needed ${taskName(id)}.`}`,
        amendment: dropAmendment(`${taskName(each.id)} (${each.title})`, isKept && each === task),
        before: replans ? outlineOf(now) : undefined,
      });
    }
    const names = listed(
      dropped.map((each) => taskName(each.id)),
      10,
    );
    const message = [`Dropped ${names}.`, ...taken.map(({ back }) => back)].filter(Boolean).join('\n');
    return {
      taken,
      steers: replans ? thenByHand(view, message, { verb: 'next-wave' }) : { message, next: null },
    };
  });
  if (taken.some(({ needsSetup }) => needsSetup)) await setUpCheckout(loadRepoJob(workspace), id);
  return steers;
}

/** The job with what the piece has written until now. A worker's edits are noted only from time to time. */
export function withLatestWork(workspace: Workspace, id: TaskId): Promise<RepoJobView> {
  return withJobLock(workspace, async (view) => {
    if (!isDone(findTask(view, id).status)) await auditIfPinned(view, id);
    return loadRepoJob(view);
  });
}

/** The pieces to ask the person about. Finished work that stays leaves none of them wanting. */
export function dependentsToAskAbout(
  { state, files }: JobView,
  task: Task,
  work: DropChoice['work'],
): Task[] {
  const stays = work === 'keep' && isDone(task.status) && workToDrop(state, task) !== null;
  return stays ? [] : piecesNeeding(state, files, task);
}

interface DropPlan {
  task: Task;
  /** The piece, and then those that go with it. */
  dropped: Task[];
  plan: JobFiles;
  replans: boolean;
}

/** Refuses what cannot be done, before anything is. */
function planDrop(view: RepoJobView, id: TaskId, { dependents }: DropChoice): DropPlan {
  const { state, files } = view;
  const task = findTask(view, id);
  const needing = piecesNeeding(state, files, task);
  const dropped = [task, ...(dependents === 'drop' ? needing : [])];
  if (dropped.length === piecesOf(state).length)
    throw new Refusal('That would leave nothing of the job. Change the goal, or finish the job.');
  const plan = dropped.reduce((left, each) => withoutRow(left, each.id), files);
  return { task, dropped, plan, replans: dependents === 'replan' && needing.length > 0 };
}
