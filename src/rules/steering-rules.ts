// Rules for steering a job while it is under way, and for what becomes of a job in a folder of its own.
import { taskSubject, listed } from '../model/display/format';
import type { Intent } from '../model/intent';
import { tasksOf, worksOnFiles, awaitsCommit, isReadyForProof } from '../model/queries';
import { isBusy, isDone, isUnderWay, type State, type Task } from '../model/state';
import { MOST_STEERING_CHARACTERS } from '../model/steering';
import {
  type IndexedState,
  needsJob,
  needsNoRun,
  notNow,
  type Objection,
  stillAtWork,
  wrongRequest,
} from './ruling';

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

export const needsNoConflicts = ({ conflicts }: State): Objection =>
  conflicts.length > 0
    ? notNow(
        `The update has left conflicts in ${listed(conflicts)}. "brigade run" has them fixed. Or resolve and commit them in the job's folder, and run "brigade prove".`,
      )
    : null;

export const stillChecking = ({ activeChecks: [id] }: State): Objection =>
  id ? notNow(`${taskSubject(id)} is still running. Let it finish, or stop it.`) : null;

/** The job has a folder of its own, and nothing is going on there. */
export function needsIdleFolder(state: IndexedState): Objection {
  if (!state.hasOwnFolder) return notNow('This job is in your checkout, and has no folder of its own.');
  return needsNoRun(state) ?? stillAtWork(state.busy) ?? stillChecking(state);
}

/** All that the job has begun is finished and on its branch. */
function needsSettledWork(state: IndexedState): Objection {
  const loose = tasksOf(state).find(
    (task) => worksOnFiles(task) && ((isUnderWay(task.status) && !isDone(task.status)) || awaitsCommit(task)),
  );
  return (
    needsNoConflicts(state) ??
    (loose
      ? notNow(
          `${taskSubject(loose.id)} has work that is not on the branch yet. Let the job go on, or undo that.`,
        )
      : null)
  );
}

export const mayCheckOut = (state: IndexedState): Objection =>
  needsIdleFolder(state) ?? needsSettledWork(state);

export function mayUpdate(state: IndexedState): Objection {
  return (
    needsJob(state) ??
    mayCheckOut(state) ??
    (isReadyForProof(state)
      ? null
      : notNow('A job is updated once it is built. "brigade status" shows what is left.'))
  );
}
