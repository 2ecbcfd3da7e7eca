// The reviews that an unattended run waits for: of a plan that no person has seen, of a wave, and at the end.
import { taskHistory } from '../history/job-history';
import { finalReview, isBuilt, isUnfinished, piecesOf } from '../model/queries';
import { isUnderWay, type ReviewState, type Wave } from '../model/state';
import { amendedAt } from '../model/steering';
import { fixOfReview, PLAN_REVIEW, PLANNER, reviewOfWave } from '../model/task-id';
import { isRisky } from '../state/route-coverage';
import { dueForReview, type DueWork, isTurnOfReview } from './due-work';
import { intentStep, plannerStep, type RunStep, type SchedulerInput } from './step-types';

/** Whether a review holds the job up. With `holds-job` no piece starts, and empty `steps` mean "wait". */
export type ReviewPhase = { kind: 'holds-job'; steps: RunStep[] } | { kind: 'clear' };

export function reviewPhase(input: SchedulerInput): ReviewPhase {
  const { reviews } = input.state;
  const phaseOf = (review: ReviewState): ReviewPhase =>
    ofReview(input, review, dueForReview(input.state, review)[0]?.kind);
  const phases = [
    ofPlan(input),
    ...reviews.filter(({ wave }) => wave !== null).map(phaseOf),
    ofUnplannedReview(input),
    ...reviews.filter(({ wave }) => wave === null).map(phaseOf),
  ];
  return phases.find(({ kind }) => kind === 'holds-job') ?? CLEAR;
}

const CLEAR: ReviewPhase = { kind: 'clear' };
const holdsJob = (...steps: RunStep[]): ReviewPhase => ({ kind: 'holds-job', steps });

/** The review of a plan that a run has made. A fresh session reads it once, and it is corrected once. */
function ofPlan(input: SchedulerInput): ReviewPhase {
  const { state, history } = input;
  const { parked, sessions } = taskHistory(input, PLAN_REVIEW);
  const hasBegun = piecesOf(state).some(({ status }) => isUnderWay(status));
  if (state.kind !== 'planned' || !history.brief?.unattended || hasBegun || parked) return CLEAR;
  const review = sessions.at(-1);
  if (!review || review.awaitsResult) return holdsJob({ kind: 'advise', task: PLAN_REVIEW, about: PLANNER });
  const planner = taskHistory(input, PLANNER).sessions.at(-1);
  const isRevised = planner && planner.startedAt > review.startedAt && !planner.awaitsResult;
  return review.verdict === 'DEFECTS' && !isRevised ? holdsJob(plannerStep({ kind: 'plan-defects' })) : CLEAR;
}

function ofReview(
  input: SchedulerInput,
  { wave, task }: ReviewState,
  due: DueWork['kind'] | undefined,
): ReviewPhase {
  if (due === 'await-review') return holdsJob();
  const reviewedAt = taskHistory(input, task.id).sessions.at(-1)?.startedAt;
  // Each run asks once more for a missing or outdated final verdict, and again if a piece was built or the goal was changed after it.
  const lastBuiltAt = Math.max(
    input.run.startedAt,
    amendedAt(input.state.steering),
    ...piecesOf(input.state).map(({ pinnedAt }) => pinnedAt),
  );
  if (due === 'review' || (due === 'review-again' && wave === null && (reviewedAt ?? 0) <= lastBuiltAt))
    return holdsJob(intentStep(input, 'review', task.id));
  return due === 'fix' ? holdsJob(intentStep(input, 'fix', fixOfReview(wave), { task: task.id })) : CLEAR;
}

/** Starts a review of a risky wave, or of the one before shipping, that has none in the plan. The final review covers the last wave. */
function ofUnplannedReview(input: SchedulerInput): ReviewPhase {
  const { state, config } = input;
  const next = state.waves.findIndex(isUnfinished);
  if (isBuilt(state)) return CLEAR;
  const finished = next < 0 ? state.waves : state.waves.slice(0, next);
  const shipsUnreviewed =
    state.waves[next]?.pieces.some(({ covers }) => covers.includes('ship')) && !finalReview(state)?.answer;
  const isWanted = (wave: Wave): boolean =>
    (config.review === 'every-wave' ||
      isRisky(wave) ||
      (Boolean(shipsUnreviewed) && wave === finished.at(-1))) &&
    wave.pieces.some(({ files }) => files.length > 0) &&
    !state.reviews.some((review) => review.wave === wave.number) &&
    isTurnOfReview(state, wave.number);
  // Where pieces start by their needs, several waves may finish at once.
  const wave = finished.findLast(isWanted);
  return wave ? holdsJob(intentStep(input, 'review', reviewOfWave(wave.number))) : CLEAR;
}
