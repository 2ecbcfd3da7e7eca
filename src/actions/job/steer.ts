// The person's steering of a job that is under way: tell, change and redo.
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import { ANY_JOB } from '../../model/events';
import type { Intent } from '../../model/intent';
import { isLive } from '../../model/run';
import { isBusy } from '../../model/state';
import type { Steering } from '../../model/steering';
import { PLANNER, type TaskId } from '../../model/task-id';
import { routeOf } from '../../route/route';
import { rule } from '../../rules/rulebook';
import { remarkText } from '../../text/briefings';
import { changeAmendment, revisionBriefing } from '../../text/steering-briefings';
import { findTask, journalFor, loadRepoJob, type RepoJobView } from '../base/job-view';
import { whenAllowed } from '../lock/job-lock';
import { outlineOf, writeAmendments } from '../roles/revision';
import { tellSession } from '../session/news';
import { reopenPiece } from '../task/reopen';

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

export function thenByHand(view: RepoJobView, message: string, next: NonNullable<Steers['next']>): Steers {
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
    return `${taskSubject(id)} hears it when it ${isOpen ? 'goes on, such as after your next message in its chat' : 'starts'}.`;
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
export function amendGoal(view: RepoJobView, steering: Steering & { amendment: string }): void {
  noteSteering(view, steering);
  // A run may have given up on the planner earlier.
  if (steering.before) journalFor(view, PLANNER, { type: 'unparked', task: PLANNER });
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
