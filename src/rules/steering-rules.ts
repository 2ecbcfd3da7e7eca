// Rules for steering a job while it is under way.
import { taskSubject } from '../model/display/format';
import type { Intent } from '../model/intent';
import { isBusy, isDone, type State, type Task } from '../model/state';
import { MOST_STEERING_CHARACTERS } from '../model/steering';
import { needsNoConflicts } from './folder-rules';
import { type IndexedState, needsJob, notNow, type Objection, stillAtWork, wrongRequest } from './ruling';

/** Without `text`, as for a button that has yet to ask for it, there is no objection. */
function needsWords({ text }: Intent): Objection {
  if (text === undefined || (text.trim() && text.trim().length <= MOST_STEERING_CHARACTERS)) return null;
  return wrongRequest(
    text.trim()
      ? `That is over ${MOST_STEERING_CHARACTERS} characters. Put it in a file, and name that.`
      : 'There is nothing to say: the text is empty.',
  );
}

export function mayTell(task: Task, intent: Intent): Objection {
  const { id, role, status, worktreeStage } = task;
  const isOver = isDone(status) || (status === 'checking' && worktreeStage === 'landed');
  // A review can be started again.
  if (!isOver || role === 'reviewer') return needsWords(intent);
  const next = role === 'piece' ? ` "brigade redo ${id}" reopens it with a remark.` : '';
  return notNow(`${taskSubject(id)} is finished, so it would not hear of it.${next}`);
}

export function mayChangeGoal(state: IndexedState, intent: Intent): Objection {
  return (state.awaitsPlan ? null : needsJob(state)) ?? needsNoConflicts(state) ?? needsWords(intent);
}

const needsPiece = (state: State, { id, role }: Task): Objection =>
  role === 'piece' && !state.removed.some((task) => task.id === id)
    ? null
    : wrongRequest(`${taskSubject(id)} is not a piece of the plan.`);

const needsIdlePlanner = ({ planner }: State): Objection =>
  stillAtWork(planner && isBusy(planner.status) ? planner : null);

export function mayDrop(state: IndexedState, task: Task): Objection {
  const isLast = state.waves.length === 1 && state.waves[0]?.pieces.length === 1;
  return (
    needsPiece(state, task) ??
    needsIdlePlanner(state) ??
    (isLast
      ? notNow(`${taskSubject(task.id)} is all that is left of the job. Change the goal, or finish the job.`)
      : null)
  );
}

export function mayReopen(state: IndexedState, task: Task, intent: Intent): Objection {
  const { id, status } = task;
  const unfinished = notNow(
    `${taskSubject(id)} is not finished: it is ${status}. "brigade tell ${id}" gives it a remark.`,
  );
  return (
    needsPiece(state, task) ??
    (isDone(status) ? null : unfinished) ??
    needsNoConflicts(state) ??
    needsWords(intent)
  );
}
