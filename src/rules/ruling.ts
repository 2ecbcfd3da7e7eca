// The answers that the rulebook gives, and the small rules that many verbs share.
import { taskSubject } from '../model/display/format';
import type { Agreed } from '../model/intent';
import { waveWithNumber } from '../model/queries';
import { isLive } from '../model/run';
import type { State, Task, Wave } from '../model/state';
import { PROOF, type TaskId, taskName, WHOLE_JOB } from '../model/task-id';

export interface Refused {
  kind: 'refused';
  /** The cause and the next step, for the person. */
  reason: string;
  /** `job`: the job is in the wrong state. `setup`: the request is wrong. `no-job`: there is no job. */
  cause: 'job' | 'setup' | 'no-job';
  /** The same intent would be allowed if the person agreed to this. */
  offer?: keyof Agreed;
}

export type Ruling = { kind: 'allowed' } | Refused;

/** A rule's refusal, or null if it has none. So `a() ?? b()` gives the first objection of two rules. */
export type Objection = Refused | null;

export const notNow = (reason: string, offer?: Refused['offer']): Refused => ({
  kind: 'refused',
  reason,
  cause: 'job',
  offer,
});
export const wrongRequest = (reason: string): Refused => ({ kind: 'refused', reason, cause: 'setup' });

/** The state plus lookups that the rules share, since a large job needs thousands of rulings at once. */
export interface IndexedState extends State {
  tasks: Map<TaskId, Task>;
  /** The pieces and fixes that are at work. */
  workers: Task[];
  /** A task of any role that is running or being checked. */
  busy: Task | undefined;
  configTrouble: string | null;
}

export const needsJob = ({ kind }: State): Objection =>
  kind === 'none' ? { kind: 'refused', reason: 'There is no job here.', cause: 'no-job' } : null;

export const needsGoodConfig = ({ configTrouble }: IndexedState): Objection =>
  configTrouble ? wrongRequest(configTrouble) : null;

export const needsNoRun = ({ run }: State): Objection =>
  isLive(run)
    ? notNow('An unattended run is going on here. "brigade watch" follows it, and "brigade stop" ends it.')
    : null;

export const stillAtWork = (task: Task | null | undefined): Objection =>
  task ? notNow(`${taskSubject(task.id)} is still at work. Let it finish, or stop it.`) : null;

/** Applies a rule to the task with that id, or objects that there is none. */
export function withTask(
  state: IndexedState,
  id: TaskId | undefined,
  rule: (task: Task) => Objection,
): Objection {
  if (!id) return wrongRequest('Name a piece.');
  const task = state.tasks.get(id);
  if (task) return rule(task);
  return (
    needsJob(state) ?? wrongRequest(`The job has no ${taskName(id)}. "brigade status" lists what it has.`)
  );
}

export function withWave(
  state: State,
  number: number | undefined,
  rule: (wave: Wave) => Objection,
): Objection {
  const wave = waveWithNumber(state, number);
  if (wave) return rule(wave);
  if (number === PROOF) return notNow('The final commit has not been checked. "brigade prove" does that.');
  return needsJob(state) ?? wrongRequest(`The job has no wave ${number}.`);
}

/** Objects unless the job has that wave, or that number stands for its final commit or for all of it. */
export function needsCheckableWave(state: State, number: number | undefined): Objection {
  // These two can be checked before the board shows them.
  const isImplied = number === PROOF || (number === WHOLE_JOB && state.kind === 'unsplit');
  return needsJob(state) ?? (isImplied ? null : withWave(state, number, () => null));
}
