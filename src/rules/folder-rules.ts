// Rules for what becomes of a job in a folder of its own.
import { listed, taskSubject } from '../model/display/format';
import { tasksOf, worksOnFiles, awaitsCommit, isReadyForProof } from '../model/queries';
import { isDone, isUnderWay, type State } from '../model/state';
import { type IndexedState, needsJob, needsNoRun, notNow, type Objection, stillAtWork } from './ruling';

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
    (state.hasOwnFolder
      ? null
      : notNow('This job is in your checkout. Merge the other branch with git, and run "brigade prove".')) ??
    mayCheckOut(state) ??
    (isReadyForProof(state)
      ? null
      : notNow('A job is updated once it is built. "brigade status" shows what is left.'))
  );
}
