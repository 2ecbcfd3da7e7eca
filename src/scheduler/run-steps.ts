// Turns the due work into an unattended run's steps, one phase at a time. A run also commits each piece and
// has its plan and risky waves reviewed. schedule.ts then applies the run's limits.
import { isDeepStrictEqual } from 'node:util';
import { UNCHECKED } from '../history/check-history';
import { taskHistory } from '../history/job-history';
import {
  awaitingPrompts,
  declaredChecks,
  isAnyBusy,
  isCheckingCheckout,
  isUnfinished,
  piecesOf,
  taskWithId,
  wavesAndProof,
} from '../model/queries';
import { isBusy, isStuck, isUnderWay, type Task, type Wave } from '../model/state';
import {
  BASELINE,
  checksOfWave,
  fixOfWave,
  isFix,
  plainId,
  PLAN_REVIEW,
  PLANNER,
  PROOF,
  taskRef,
  WHOLE_JOB,
  type TaskId,
} from '../model/task-id';
import { dueWork, type DueWork } from './due-work';
import { reviewPhase } from './run-reviews';
import { intentStep, isParked, plannerStep, type RunStep, type SchedulerInput } from './step-types';
import { mayReplan, stepsForStuckTask } from './stuck-tasks';
import { dependentsOf } from '../rules/dependents';
import { closedAt } from '../history/task-history';

/** How many fixes one run gives to the checks of one wave, or of the final commit. */
const MOST_CHECK_FIXES = 2;
/** The limit on planner sessions in a row: the first plan, its revision, and one more try. */
const MOST_PLANNERS_IN_A_ROW = 3;
const MOST_ASKS_FOR_A_PROMPT = 2;

export function runSteps(input: SchedulerInput): RunStep[] {
  const { state } = input;
  if (state.planner && isBusy(state.planner.status)) return [];
  return stepsInTurn(input).filter(({ task }) => !isParked(input, task));
}

function stepsInTurn(input: SchedulerInput): RunStep[] {
  const { state, history } = input;
  if (needsBaseline(input)) return [{ kind: 'baseline', task: BASELINE }];
  const planning = [plannerStep({ kind: 'next-wave' })];
  if (history.brief?.pending || state.awaitsRevision) return planning;
  if (!state.planner) return stepsForDueWork(input, dueWork(state));
  // A planner that waits for a limit, or is parked, does not hold up the pieces that have their prompts.
  const mayWait = state.planner.interruption === 'plan-limit' || isParked(input, PLANNER);
  const others = mayWait ? stepsForDueWork(input, dueWork(state)).filter(({ task }) => task !== PLANNER) : [];
  return [...planning, ...others];
}

function stepsForDueWork(input: SchedulerInput, due: DueWork[]): RunStep[] {
  const unparked = (steps: RunStep[]): RunStep[] => steps.filter(({ task }) => !isParked(input, task));
  const mending = unparked(due.flatMap((work) => mendingSteps(input, work)));
  // Work is checked together only once it is verified and committed, since a commit hook may still change it.
  const verifying = due.flatMap((work) =>
    work.kind === 'verify' ? intentStep(input, 'check', work.task.id) : [],
  );
  for (const phase of [
    [...commitSteps(input, due), ...verifying],
    due.flatMap((work) => waveSteps(input, work)),
  ]) {
    if (unparked(phase).length > 0) return [...mending, ...phase];
  }

  const isQuiet = mending.length === 0 && !isAnyBusy(input.state);
  const review = reviewPhase(input);
  if (review.kind === 'holds-job') return isQuiet ? review.steps : mending;
  const starts = unparked(inStartingOrder(input, due).map((id) => intentStep(input, 'start', id)));
  if (isQuiet && starts.length === 0) return plannerSteps(input, due);
  return [...mending, ...starts, ...promptSteps(input)];
}

/** Calls the planner for the pieces that lack only a prompt. If it leaves them without, they are parked, not it. */
function promptSteps(input: SchedulerInput): RunStep[] {
  const { state, history, run } = input;
  const wanted = awaitingPrompts(state).filter(({ id }) => !isParked(input, id));
  if (wanted.length === 0) return [];
  const since = Math.max(
    run.startedAt,
    // The first plan was not asked for any one prompt.
    taskHistory(input, PLAN_REVIEW).sessions.at(-1)?.startedAt ?? 0,
    ...piecesOf(state).map(({ id }) => closedAt(history.tasks.get(id))),
  );
  const asked = taskHistory(input, PLANNER).sessions.filter(
    ({ startedAt, awaitsResult }) => startedAt > since && !awaitsResult,
  );
  if (asked.length < MOST_ASKS_FOR_A_PROMPT) return [plannerStep({ kind: 'next-wave' })];
  return wanted.map(({ id }) => ({
    kind: 'park',
    task: id,
    parking: { reason: 'The planner has not written its prompt.' },
  }));
}

/** The ready pieces. Where workers are short, those that most others wait for go first. */
function inStartingOrder({ state }: SchedulerInput, due: DueWork[]): TaskId[] {
  const dependents = dependentsOf(state);
  return due
    .flatMap((work) =>
      work.kind === 'start' ? { id: work.task.id, awaitedBy: dependents(work.task.id).size } : [],
    )
    .sort((a, b) => b.awaitedBy - a.awaitedBy)
    .map(({ id }) => id);
}

/**
 * Whether to take the baseline: at the start of each run, and when the project checks have changed. A change
 * counts only before work begins, or after the planner was asked about a stuck fix.
 */
function needsBaseline({ history: { baseline, tasks }, run, job, config, state }: SchedulerInput): boolean {
  if (!baseline || baseline.at < run.startedAt) return true;
  if (isDeepStrictEqual(declaredChecks(config, job), baseline.declared)) return false;
  const wasAsked = [...tasks].some(([id, { replanAskedAt }]) => isFix(id) && replanAskedAt > baseline.at);
  return wasAsked || !piecesOf(state).some(({ status }) => isUnderWay(status));
}

/** Whether to check a wave again that failed before this run: the person may have fixed it by hand. */
function mayBeMended(input: SchedulerInput, { number, together, fix }: Wave): boolean {
  const isIdle = ({ id, status, session, refusedByHook }: Task): boolean =>
    isStuck(status) &&
    status !== 'interrupted' &&
    !session &&
    !refusedByHook &&
    !taskHistory(input, id).answers.at(-1)?.fresh;
  const lastTried = Math.max(
    input.history.waves.get(number)?.checkedAt ?? 0,
    fix ? taskHistory(input, fix.id).resultAt : 0,
  );
  return together === 'failed' && lastTried < input.run.startedAt && (!fix || isIdle(fix));
}

function mendingSteps(input: SchedulerInput, work: DueWork): RunStep[] {
  if (work.kind !== 'attend') return [];
  const { task } = work;
  const isRechecked = wavesAndProof(input.state).some(
    (wave) => wave.fix === task && mayBeMended(input, wave),
  );
  if (!isStuck(task.status) || task.role === 'adviser' || isRechecked) return [];
  // A piece that may not go on can still have a chat in the way.
  const mayGoOn = !task.hold && !input.state.removed.includes(task);
  return stepsForStuckTask(input, task).filter(({ kind }) => mayGoOn || kind === 'close');
}

const checkWaveStep = (input: SchedulerInput, wave: number): RunStep =>
  intentStep(input, 'check-wave', checksOfWave(wave), { wave });

function waveSteps(input: SchedulerInput, work: DueWork): RunStep[] {
  if (work.kind !== 'check-wave' && work.kind !== 'fix-wave' && work.kind !== 'recheck-wave') return [];
  const { state, history, run } = input;
  const wave = work.wave.number;
  if (work.kind === 'check-wave' || mayBeMended(input, work.wave)) {
    const isUncommitted = state.kind === 'unsplit' && !taskHistory(input, PLANNER).committed;
    return wave === PROOF && isUncommitted ? [] : [checkWaveStep(input, wave)];
  }
  const failures = (history.waves.get(wave) ?? UNCHECKED).failedAt.filter((at) => at > run.startedAt);
  const mayFix = work.kind === 'fix-wave' && failures.length <= MOST_CHECK_FIXES;
  return mayFix ? [intentStep(input, 'fix-wave', fixOfWave(wave), { wave })] : [];
}

/** The next commit, one at a time. A job done in one session is checked, then committed as the planner's. */
function commitSteps(input: SchedulerInput, due: DueWork[]): RunStep[] {
  const { state, run, history } = input;
  const isUnsplit = state.kind === 'unsplit';
  const whole = isUnsplit ? state.waves[0] : undefined;
  if (isUnsplit && !whole) return [checkWaveStep(input, WHOLE_JOB)];
  if ((whole && isUnfinished(whole)) || isCheckingCheckout(state)) return [];
  const queue = [
    ...(whole ? [PLANNER] : []),
    ...due.flatMap((work) => (work.kind === 'commit' ? work.task.id : [])),
  ];
  const next = queue.find((id) => {
    const { committed, commitFailed } = taskHistory(input, id);
    // A commit that failed may have been waiting for another one, so it is tried again after each.
    return (
      !committed &&
      !isParked(input, id) &&
      (commitFailed?.at ?? 0) < Math.max(run.startedAt, history.lastCommitAt)
    );
  });
  if (next) return [intentStep(input, 'commit', next)];
  // Work that is built again takes its undoing along into its commit. That of a dropped piece has none.
  const dropped = history.undoneInFilesOnly.find(
    (id) => taskRef(id).kind === 'piece' && !taskWithId(state, plainId(id)) && !isParked(input, id),
  );
  return dropped ? [{ kind: 'commit-undo', task: dropped }] : [];
}

/** The step that calls the planner once nothing else is left to do. */
function plannerSteps(input: SchedulerInput, due: DueWork[]): RunStep[] {
  const { state, history, run } = input;
  const failed = piecesOf(state).filter(
    (task) => task.status === 'failed' && !task.nextModel && !task.parkedByUser && mayReplan(input, task),
  );
  if (failed.length > 0) return [plannerStep({ kind: 'failed-pieces', tasks: failed.map(({ id }) => id) })];
  if (awaitingPrompts(state).length > 0) return promptSteps(input);
  if (!due.some(({ kind }) => kind === 'plan')) return [];
  const sessions = [...history.sessions.values()].filter(
    ({ role, startedAt, continues }) => role !== 'adviser' && !continues && startedAt > run.startedAt,
  );
  const inARow = sessions.length - 1 - sessions.findLastIndex(({ role }) => role !== 'planner');
  if (inARow < MOST_PLANNERS_IN_A_ROW) return [plannerStep({ kind: 'next-wave' })];
  const error = state.problems.find(({ severity }) => severity === 'error');
  const reason = `The planner left nothing that can start.${error ? ` ${error.file}:${error.line}: ${error.message}` : ''}`;
  return [{ kind: 'park', task: PLANNER, parking: { reason } }];
}
