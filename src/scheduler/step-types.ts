// The scheduler's input, and the types of the steps that it gives an unattended run.
import { type History, parkingSince } from '../history/job-history';
import type { Config } from '../model/config';
import type { Parking } from '../model/events';
import type { Cause } from '../model/failure';
import type { Intent } from '../model/intent';
import type { Job } from '../model/job';
import type { Run } from '../model/run';
import type { State } from '../model/state';
import { PLANNER, type TaskId } from '../model/task-id';

export interface SchedulerInput {
  job: Job;
  history: History;
  state: State;
  config: Config;
  run: Run;
}

/** Why the planner is called. */
export type PlannerReason =
  | { kind: 'next-wave' }
  /** The review of its plan has found defects. */
  | { kind: 'plan-defects' }
  | { kind: 'failed-pieces'; tasks: TaskId[] }
  /** A fix cannot make a check pass, perhaps because later work has outdated that check. */
  | { kind: 'stuck-fix'; task: TaskId };

/** The intents that a run asks for. */
export type RunIntent = Intent & {
  verb: 'start' | 'review' | 'fix' | 'fix-wave' | 'check' | 'check-wave' | 'commit';
};

/** `task` is what the step works on: the task that is parked if the step fails. */
export type RunStep = { task: TaskId } &
  /** The same intent that a button would send. */
  (
    | { kind: 'intent'; intent: RunIntent }
    | { kind: 'baseline' }
    | { kind: 'commit-undo' }
    | { kind: 'advise'; about: TaskId }
    | { kind: 'plan'; reason: PlannerReason }
    | { kind: 'park'; parking: Parking }
    | { kind: 'close'; cause: Cause; reason: string }
  );

/** Whether the task was parked during this run. A new run retries whatever an earlier one parked. */
export const isParked = (input: SchedulerInput, id: TaskId): boolean =>
  parkingSince(input.history, id, input.run.startedAt) !== null;

/** Builds the step for an intent. Pass `named` if the intent names another task, or a wave. */
export function intentStep(
  { state }: SchedulerInput,
  verb: RunIntent['verb'],
  task: TaskId,
  named: Pick<Intent, 'task' | 'wave'> = { task },
): RunStep {
  return { kind: 'intent', task, intent: { verb, ...named, isolate: state.worktrees, byRun: true } };
}

export const plannerStep = (reason: PlannerReason): RunStep => ({ kind: 'plan', task: PLANNER, reason });
