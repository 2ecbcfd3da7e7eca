import { isDeepStrictEqual } from 'node:util';
import { humanOnlyTopicIn } from '../guards/human-only-topics';
import { UNCHECKED } from '../history/check-history';
import type { History } from '../history/job-history';
import { emptyTaskHistory, type TaskHistory } from '../history/task-history';
import type { Config } from '../model/config';
import type { Cause } from '../model/failure';
import type { Job } from '../model/job';
import {
  awaitsCommit,
  finalReview,
  fixOfWave,
  isAnyBusy,
  isCheckingCheckout,
  isUnfinished,
  piecesOf,
  PROOF,
  tasksOf,
  wantsFix,
  wavesAndProof,
  WHOLE_JOB,
  worksOnFiles,
} from '../model/queries';
import type { Run } from '../model/run';
import {
  isBusy,
  isDone,
  isStuck,
  isUnderWay,
  type ReviewState,
  type State,
  type Task,
  type Wave,
} from '../model/state';
import { isRisky } from '../state/route-coverage';
import { lapsedToVerify, nextSteps } from './next-steps';

/** What an unattended run would do next, if nothing limited it. */
export type DueWork =
  | { do: 'work' | 'review' | 'fix' | 'check' | 'commit' | 'baseline'; task: string }
  | { do: 'advise'; task: string; about: string }
  /** `why` is what the planner must deal with, beyond writing the next wave. */
  | { do: 'plan'; task: 'plan'; why: 'next' | 'findings' | { replan: string[] } | { outdated: string } }
  | { do: 'check-wave' | 'fix-wave'; task: string; wave: number }
  | { do: 'park'; task: string; reason: string }
  | { do: 'close'; task: string; cause: Cause; reason: string };

export interface SchedulerInput {
  job: Job;
  history: History;
  state: State;
  config: Config;
  run: Run;
}

export const PLAN_REVIEW = 'advice-plan';
export const adviserOf = (task: string): string => `advice-${task}`;
const MOST_QUESTIONS = 3;
const MOST_REDOS = 2;
/** How many fixes one run gives to the checks of one wave, or of the final commit. */
const MOST_CHECK_FIXES = 2;
/** The first plan, its revision, and one more go at what is still wrong with it. */
const MOST_PLANNERS_IN_A_ROW = 3;

const own = ({ history }: SchedulerInput, id: string): TaskHistory =>
  history.tasks.get(id) ?? emptyTaskHistory();
const isParked = (sight: SchedulerInput, id: string): boolean =>
  (own(sight, id).parked?.at ?? 0) >= sight.run.startedAt;

export function dueWork(sight: SchedulerInput): DueWork[] {
  const { state, history } = sight;
  if (state.planner && isBusy(state.planner.status)) return [];
  const wants: DueWork[] = needsBaseline(sight)
    ? [{ do: 'baseline', task: 'baseline' }]
    : state.planner || history.brief?.pending
      ? [{ do: 'plan', task: 'plan', why: 'next' }]
      : jobWants(sight);
  return wants.filter(({ task }) => !isParked(sight, task));
}

/** Each run pins the project checks as it starts. Its planner may name others until work begins, or when a fix is stuck. */
function needsBaseline({ history: { baseline, tasks }, run, job, config, state }: SchedulerInput): boolean {
  if (!baseline || baseline.at < run.startedAt) return true;
  if (isDeepStrictEqual(config.projectChecks ?? job.projectChecks, baseline.declared)) return false;
  const wasAsked = [...tasks].some(
    ([id, { replanAskedAt }]) => id.startsWith('fix-') && replanAskedAt > baseline.at,
  );
  return wasAsked || !piecesOf(state).some(({ status }) => isUnderWay(status));
}

/** The checks failed before this run, and no fix is on its way. The person may have mended the cause by hand. */
function mayBeMended(sight: SchedulerInput, { number, together, fix }: Wave): boolean {
  const isIdle = ({ id, status, session, refusedByHook }: Task): boolean =>
    isStuck(status) &&
    status !== 'interrupted' &&
    !session &&
    !refusedByHook &&
    !own(sight, id).answers.at(-1)?.fresh;
  const lastTried = Math.max(
    sight.history.waves.get(number)?.checkedAt ?? 0,
    fix ? own(sight, fix.id).resultAt : 0,
  );
  return together === 'failed' && lastTried < sight.run.startedAt && (!fix || isIdle(fix));
}

function checkWants(sight: SchedulerInput, checked: Wave): DueWork[] {
  const { number: wave, together, fix, uncommitted } = checked;
  const { state, history, run } = sight;
  const { failedAt } = history.waves.get(wave) ?? UNCHECKED;
  const loose =
    tasksOf(state).some(awaitsCommit) || (state.kind === 'unsplit' && !own(sight, 'plan').committed);
  const check: DueWork[] =
    wave === PROOF && loose
      ? []
      : [{ do: 'check-wave', task: wave === PROOF ? 'proof' : `wave-${wave}`, wave }];
  if (together === 'due' || mayBeMended(sight, checked)) return check;
  if (together !== 'failed' || fix) return [];
  const mayFix =
    uncommitted.length === 0 && failedAt.filter((at) => at > run.startedAt).length <= MOST_CHECK_FIXES;
  return mayFix ? [{ do: 'fix-wave', task: fixOfWave(wave), wave }] : [];
}

function jobWants(sight: SchedulerInput): DueWork[] {
  const { state } = sight;
  const tasks = tasksOf(state).filter(({ role }) => role !== 'adviser');
  const toRecheck = wavesAndProof(state).filter((wave) => mayBeMended(sight, wave));
  const mending = tasks
    .filter((task) => !toRecheck.some(({ fix }) => fix === task))
    .filter((task) => isStuck(task.status) && !isParked(sight, task.id))
    .flatMap((task) => mend(sight, task));
  const unchecked = [
    ...tasks.filter((task) => worksOnFiles(task) && task.status === 'reported' && !task.lapsed),
    ...lapsedToVerify(state),
  ].map(({ id }): DueWork => ({ do: 'check', task: id }));
  // Work is checked together once it is verified and committed, since a commit hook may still change it.
  const first = [
    [...commitWants(sight, tasks), ...unchecked],
    wavesAndProof(state).flatMap((wave) => checkWants(sight, wave)),
  ].find((wants) => wants.some(({ task }) => !isParked(sight, task)));
  if (first) return [...mending, ...first];

  const busy = isAnyBusy(state);
  const before = planReview(sight) ?? waveReview(sight);
  if (before) return [...mending, ...(busy ? [] : before)];
  const ready = piecesOf(state).filter(({ id, status }) => status === 'ready' && !isParked(sight, id));
  const going = [...mending, ...ready.map(({ id }): DueWork => ({ do: 'work', task: id }))];
  return going.length > 0 || busy ? going : whenQuiet(sight);
}

/** One at a time and oldest first, since a later piece may build on an earlier one's lines. */
function commitWants(sight: SchedulerInput, tasks: Task[]): DueWork[] {
  const { state, run, history } = sight;
  // A commit that failed may have been waiting for another one.
  const due = (id: string): boolean =>
    !own(sight, id).committed &&
    (own(sight, id).commitFailed?.at ?? 0) < Math.max(run.startedAt, history.lastCommitAt);
  const whole = state.waves.find(({ number }) => number === WHOLE_JOB);
  if (state.kind === 'unsplit' && !whole && !isParked(sight, `wave-${WHOLE_JOB}`))
    return [{ do: 'check-wave', task: `wave-${WHOLE_JOB}`, wave: WHOLE_JOB }];
  if (state.kind === 'unsplit' && (!whole || isUnfinished(whole))) return [];
  if (isCheckingCheckout(state)) return [];
  if (whole && due('plan')) return [{ do: 'commit', task: 'plan' }];
  const [oldest] = tasks
    .filter(({ id, status, hasChange }) => isDone(status) && status !== 'reported' && hasChange && due(id))
    .sort((a, b) => own(sight, a.id).pinnedAt - own(sight, b.id).pinnedAt);
  return oldest ? [{ do: 'commit', task: oldest.id }] : [];
}

function mend(sight: SchedulerInput, task: Task): DueWork[] {
  const { id, status, note, session } = task;
  const history = own(sight, id);
  const last = history.sessions.at(-1);
  // The person has taken it over, or its worker has yet to be ended.
  if (
    session &&
    (session.unattended || (last?.heardAt ?? 0) > sight.run.startedAt) &&
    !history.answers.at(-1)?.fresh
  )
    return [];
  if (session && status === 'needs-you')
    return [{ do: 'close', task: id, cause: 'ended', reason: 'An unattended run has taken over.' }];
  const park = (reason: string): DueWork[] => [{ do: 'park', task: id, reason }];
  const go: DueWork[] = [{ do: task.role === 'reviewer' ? 'review' : 'work', task: id }];
  const toldSince =
    (history.answers.at(-1)?.fresh ?? false) ||
    (history.amendedAt > history.resultAt && history.resultAt > 0);
  // The person may have mended the line by hand since the last run.
  if (task.refusedByHook && history.resultAt < sight.run.startedAt) return [{ do: 'check', task: id }];
  if (mayBeOutdated(sight, task) && !toldSince)
    return isAnyBusy(sight.state) ? [] : [{ do: 'plan', task: 'plan', why: { outdated: id } }];
  switch (status) {
    case 'interrupted':
      return go;
    case 'failed':
      if (task.nextModel) return go;
      return mayReplan(sight, task) ? [] : park(`It failed on every model${afterReplan(history)}. ${note}`);
    case 'conflict':
      return history.conflicts <= MOST_REDOS ? go : park(note);
    case 'check-broken':
      if (!toldSince || !last) return park(note);
      return history.amendedAt > history.resultAt ? [{ do: 'check', task: id }] : go;
    case 'blocked': {
      if (toldSince) return go;
      const reserved = humanOnlyTopicIn(history.question);
      if (reserved) return park(`${note} (This is about ${reserved}, which is never decided for you.)`);
      const asked = history.parked !== null || history.answers.length >= MOST_QUESTIONS;
      if (asked || last?.denied) return park(history.parked?.reason ?? note);
      return own(sight, adviserOf(id)).parked
        ? park(note)
        : [{ do: 'advise', task: adviserOf(id), about: id }];
    }
    default:
      return park(note);
  }
}

/** A fix that cannot make a check pass may have met one that later work has outdated. The planner looks once. */
function mayBeOutdated(sight: SchedulerInput, task: Task): boolean {
  return (
    (task.status === 'blocked' || (task.status === 'failed' && !task.nextModel)) &&
    !own(sight, task.id).replanAskedAt &&
    !isParked(sight, 'plan') &&
    !task.refusedByHook &&
    wavesAndProof(sight.state).some(({ fix }) => fix === task)
  );
}

function afterReplan({ replanAskedAt, sessions }: TaskHistory): string {
  if (!replanAskedAt) return '';
  return (sessions.at(-1)?.startedAt ?? 0) > replanAskedAt
    ? ', and again after it was planned anew'
    : ', and the planner left it as it was';
}

/** A plan that no person has seen is read once by a fresh session. Null once that is behind. */
function planReview(sight: SchedulerInput): DueWork[] | null {
  const { state, history } = sight;
  if (
    state.kind !== 'planned' ||
    !history.brief?.unattended ||
    piecesOf(state).some(({ status }) => isUnderWay(status))
  )
    return null;
  const review = own(sight, PLAN_REVIEW).sessions.at(-1);
  if (own(sight, PLAN_REVIEW).parked) return null;
  if (!review || review.awaitsResult) return [{ do: 'advise', task: PLAN_REVIEW, about: 'plan' }];
  const revised = (own(sight, 'plan').sessions.at(-1)?.startedAt ?? 0) > review.startedAt;
  return review.message === 'DEFECTS' && !revised ? [{ do: 'plan', task: 'plan', why: 'findings' }] : null;
}

/** What must happen between the last finished wave and the next. Null if nothing. */
function waveReview(sight: SchedulerInput): DueWork[] | null {
  const { state, config } = sight;
  const next = state.waves.findIndex(isUnfinished);
  const wave = state.waves.at(next < 0 ? -1 : next - 1);
  if (!wave || next === 0 || state.waves[next]?.pieces.some(({ status }) => isUnderWay(status))) return null;
  const planned = state.reviews.find((review) => review.wave === wave.number);
  if (planned) return reviewWants(sight, planned);
  // The final review covers the last wave.
  const isLast = next < 0 && state.outline.length === 0;
  const wanted =
    !isLast &&
    (config.review === 'every-wave' || isRisky(wave)) &&
    wave.pieces.some(({ files }) => files.length > 0);
  return wanted ? [{ do: 'review', task: `review-w${wave.number}` }] : null;
}

/** Null once the review is behind. */
function reviewWants(sight: SchedulerInput, review: ReviewState): DueWork[] | null {
  const { id, task, answer, fix } = review;
  if (isStuck(task.status) || isBusy(task.status) || (fix && !isDone(fix.status))) return [];
  const last = own(sight, task.id).sessions.at(-1);
  const inThisRun = (last?.startedAt ?? 0) > sight.run.startedAt;
  const builtSince =
    review.wave === null &&
    piecesOf(sight.state).some((piece) => last && own(sight, piece.id).pinnedAt > last.startedAt);
  const unanswered = task.status === 'ready' || (review.wave === null && !answer?.verdict && !inThisRun);
  if (unanswered || builtSince) return [{ do: 'review', task: task.id }];
  return wantsFix(review) && !fix ? [{ do: 'fix', task: `fix-${id}` }] : null;
}

/** A planner may hand the impossible part on to one new piece after another, so the whole job has a limit too. */
function mayReplan(sight: SchedulerInput, { id, role }: Task): boolean {
  const replans = [...sight.history.tasks.values()].filter(({ replanAskedAt }) => replanAskedAt).length;
  return (
    role === 'piece' &&
    !own(sight, id).replanAskedAt &&
    replans < 3 + Math.floor(sight.job.pieces.length / 10)
  );
}

/** The planner and the final review need the checkout to themselves. */
function whenQuiet(sight: SchedulerInput): DueWork[] {
  const { state, history } = sight;
  const replan = piecesOf(state).filter(
    (task) => task.status === 'failed' && !task.nextModel && mayReplan(sight, task),
  );
  if (replan.length > 0 && !isParked(sight, 'plan'))
    return [{ do: 'plan', task: 'plan', why: { replan: replan.map(({ id }) => id) } }];
  const final = finalReview(state);
  const built = !state.waves.some(isUnfinished) && state.outline.length === 0;
  if (final && built && final.task.status !== 'waiting') return reviewWants(sight, final) ?? [];
  if (
    tasksOf(state).some(({ status }) => isStuck(status)) ||
    !nextSteps({ ...state, run: null }).some(({ verb }) => verb === 'next-wave')
  )
    return [];
  const sessions = [...history.sessions.values()].filter(
    ({ role, startedAt, continues }) => role !== 'adviser' && !continues && startedAt > sight.run.startedAt,
  );
  const inARow = sessions.length - 1 - sessions.findLastIndex(({ role }) => role !== 'planner');
  if (inARow < MOST_PLANNERS_IN_A_ROW) return [{ do: 'plan', task: 'plan', why: 'next' }];
  const error = state.problems.find(({ severity }) => severity === 'error');
  return [
    {
      do: 'park',
      task: 'plan',
      reason: `The planner left nothing that can start.${error ? ` ${error.file}:${error.line}: ${error.message}` : ''}`,
    },
  ];
}
