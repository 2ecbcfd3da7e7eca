// The person's steering of a job that is under way: tell, change, redo and drop.
import { posix } from 'node:path';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { taskSubject, listed } from '../../model/display/format';
import { workToDrop } from '../../model/display/steering';
import { ANY_JOB } from '../../model/events';
import type { Intent } from '../../model/intent';
import { JOB_DIR } from '../../model/job';
import { piecesOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { isBusy, isDone } from '../../model/state';
import type { Steering } from '../../model/steering';
import { PLANNER, type TaskId, taskName } from '../../model/task-id';
import { withoutRow } from '../../plan/edit/edit-goal';
import { routeOf } from '../../route/route';
import { piecesNeeding } from '../../rules/dependents';
import { rule } from '../../rules/rulebook';
import { remarkText } from '../../text/briefings';
import { changeAmendment, revisionBriefing, dropAmendment } from '../../text/steering-briefings';
import { findTask, loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord, moveRecord } from '../base/write-record';
import { whenAllowed } from '../lock/job-lock';
import { outlineOf, writeAmendments } from '../roles/revision';
import { tellSession } from '../session/news';
import { stop } from '../session/stop';
import { accept } from '../task/accept';
import { reopenPiece } from '../task/reopen';
import { type TakenOut, takeAllWorkOut, takeWorkOut } from '../task/undo';
import { setUpCheckout } from '../worktrees/install-dependencies';

type OnTask = Intent & { task: TaskId };

/** `next` is the intent that carries the steering on, where no run does and the rulebook allows it now. */
export interface Steers {
  message: string;
  next: (Intent & { verb: 'start' | 'next-wave' }) | null;
}

export function noteSteering(view: RepoJobView, steering: Steering): void {
  const route = steering.kind === 'change' ? routeOf({ task: steering.text }) : undefined;
  // Until it is planned, a job has no id.
  appendEvents(view.repo.state, view.state.awaitsPlan ? ANY_JOB : view.history.job, {
    type: 'steered',
    steering,
    route,
  });
}

function thenByHand(view: RepoJobView, message: string, next: NonNullable<Steers['next']>): Steers {
  const { state } = loadRepoJob(view);
  return { message, next: !isLive(state.run) && rule(state, next).kind === 'allowed' ? next : null };
}

export function tell(workspace: Workspace, intent: OnTask): Promise<string> {
  return whenAllowed(workspace, intent, (view) => {
    const [{ task: id }, text] = [intent, intent.text?.trim() ?? ''];
    noteSteering(view, { kind: 'tell', task: id, text });
    const isOpen = tellSession(view, id, remarkText(text));
    if (isOpen && isBusy(findTask(view, id).status))
      return `${taskSubject(id)} hears it at its next tool call, or before it stops.`;
    return `${taskSubject(id)} hears it when it ${isOpen ? 'goes on' : 'starts'}.`;
  });
}

export function changeGoal(workspace: Workspace, intent: Intent): Promise<Steers> {
  return whenAllowed(workspace, intent, (view) => {
    const text = intent.text?.trim() ?? '';
    amendGoal(view, {
      kind: 'change',
      task: null,
      text,
      amendment: changeAmendment(text),
      before: outlineOf(view),
    });
    return thenByHand(view, 'The goal is amended, and the planner revises the plan next.', {
      verb: 'next-wave',
    });
  });
}

/** A planner that is at work is told, and the record is left to it until it is done. */
function amendGoal(view: RepoJobView, steering: Steering & { amendment: string }): void {
  noteSteering(view, steering);
  const kind = view.state.awaitsPlan ? 'none' : view.job.kind;
  const isTold = steering.before && tellSession(view, PLANNER, revisionBriefing([steering.amendment], kind));
  if (!isTold || !isBusy(findTask(view, PLANNER).status)) writeAmendments(loadRepoJob(view));
}

export function redo(workspace: Workspace, intent: OnTask): Promise<Steers> {
  return whenAllowed(workspace, intent, async (view) => {
    const { task: id } = intent;
    const model = findTask(view, id).attempts.at(-1)?.model;
    noteSteering(view, { kind: 'redo', task: id, text: intent.text?.trim() ?? '' });
    await reopenPiece(view, id, model);
    return thenByHand(view, `${taskSubject(id)} is reopened${model ? `, on ${model}` : ''}.`, {
      verb: 'start',
      task: id,
    });
  });
}

/** Takes a piece out of the plan. Its prompt moves to `.brigade/dropped/`. */
export async function drop(workspace: Workspace, intent: OnTask): Promise<Steers> {
  const { task: id, drop: choice = { work: 'keep', dependents: 'keep' } } = intent;
  const first = findTask(loadRepoJob(workspace), id);
  // Unfinished work is kept by accepting it, which lands it and lets it be committed.
  if (choice.work === 'keep' && !isDone(first.status) && first.files.length > 0) {
    await stop(workspace, { verb: 'stop', task: id });
    await accept(workspace, id);
  }
  const { taken, steers } = await whenAllowed(workspace, intent, async (view) => {
    const task = findTask(view, id);
    const needing = piecesNeeding(view.state, view.files, task);
    const dropped = [...(choice.dependents === 'drop' ? needing.reverse() : []), task];
    if (dropped.length === piecesOf(view.state).length)
      throw new Refusal('That would leave nothing of the job. Change the goal, or finish the job.');
    // First, so that nothing has happened if a row cannot be taken out.
    const plan = dropped.reduce((files, each) => withoutRow(files, each.id), view.files);
    const taken: TakenOut[] = [];
    for (const each of dropped) {
      const keeps = each === task && choice.work === 'keep';
      // A piece that has just begun has no work to keep, but a worker to end.
      const undoing = { ...intent, task: each.id };
      if (!keeps) taken.push(...(await takeAllWorkOut(loadRepoJob(view), undoing, each.wave)));
      else if (!isDone(each.status) && each.pinnedAt > 0)
        await takeWorkOut(loadRepoJob(view), undoing, each.wave);
    }
    writeRecord(view, plan);
    for (const { prompt } of dropped)
      if (prompt) moveRecord(view, prompt, `${JOB_DIR}/dropped/${posix.basename(prompt)}`);
    const replans = choice.dependents === 'replan' && needing.length > 0;
    for (const each of dropped.toReversed()) {
      const now = loadRepoJob(view);
      amendGoal(now, {
        kind: 'drop',
        task: each.id,
        text: `${each.title}. ${each !== task ? `It needed ${taskName(id)}.` : taken.length > 0 ? 'Its work was taken out.' : workToDrop(view.state, task) ? 'Its work stays.' : 'It had built nothing.'}`,
        amendment: dropAmendment(`${taskName(each.id)} (${each.title})`),
        before: replans ? outlineOf(now) : undefined,
      });
    }
    const message = [
      `Dropped ${listed(dropped.map((each) => taskName(each.id)).reverse(), 10)}.`,
      ...taken.map(({ back }) => back),
    ]
      .join(' ')
      .trim();
    return {
      taken,
      steers: replans ? thenByHand(view, message, { verb: 'next-wave' }) : { message, next: null },
    };
  });
  if (taken.some(({ needsSetup }) => needsSetup)) await setUpCheckout(loadRepoJob(workspace), id);
  return steers;
}
