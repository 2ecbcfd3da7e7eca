// Sentences that sum up a job, a review's verdict and a run.
import {
  allThatNeedsYou,
  doneAmong,
  finalReview,
  holdsJob,
  isAnyBusy,
  isFinished,
  openOwnDefects,
  piecesOf,
  tasksOf,
  wantsFix,
} from '../queries';
import { isLive, type Run } from '../run';
import { hasPassed, type ReviewState, type State } from '../state';
import { proofWords } from './check-summary';
import { checklistTally } from './checklist';
import { clock, count, dollars, duration } from './format';
import type { Tone } from './status-style';

/** Sums up the job in three lines: the work, the review and proof, and what is left for the person. */
export function outcomeOf(state: State, finished: boolean): string[] {
  const pieces = piecesOf(state);
  const { run, cost } = state;
  const verified = pieces.filter(({ status }) => status === 'verified').length;
  const changes = tasksOf(state).filter(({ hasChange }) => hasChange);
  const unproven = tasksOf(state).filter(({ status }) => status === 'unproven').length;
  const committed =
    pieces.some(({ status }) => hasPassed(status)) &&
    changes.every(({ committed }) => committed === 'yes') &&
    !tasksOf(state).some(({ refusedByHook }) => refusedByHook);
  const [whole] = state.waves;
  const inPart = changes.some(({ commit }) => commit);
  const where =
    run && (committed || inPart) ? `, ${committed ? '' : 'partly '}committed on ${run.branch}` : '';
  const work =
    state.kind === 'unsplit'
      ? `done in one session, and its checks ${whole?.together !== 'passed' ? 'have not passed' : whole.doubts.length > 0 ? 'pass, but leave it unproven' : 'pass'}`
      : state.kind === 'none'
        ? 'no plan was written'
        : `${verified} of ${count(pieces.length, 'piece')} verified${unproven > 0 ? `, ${unproven} unproven` : ''}${where}`;
  const { amount } = allThatNeedsYou(state);
  const rest = [
    amount > 0 ? `${amount} ${amount === 1 ? 'thing waits' : 'things wait'} on you` : 'Nothing waits on you',
    state.decisions.length > 0 && `${state.decisions.length} decided on your behalf`,
    run?.endedAt && `the run took ${duration(run.endedAt - run.startedAt)}`,
    cost === null
      ? 'cost unknown'
      : `${dollars(cost)} at list price${run?.costBefore ? ' for the whole job' : ''}`,
  ];
  const final = finalReview(state);
  const tally = final?.answer && !final.outdated && checklistTally(final.answer.checklist);
  const why = run?.status === 'dead' ? ' The run was killed.' : run?.reason ? ` ${run.reason}` : '';
  return [
    `${finished ? 'Finished' : isLive(run) ? 'Under way' : 'Not finished'}: ${work}.${finished ? '' : why}`,
    `Final review: ${verdictOf(final)}. ${[tally && `Requirements: ${tally}.`, proofWords(state)].filter(Boolean).join(' ')}`.trim(),
    `${rest.filter(Boolean).join(' · ')}.`,
  ];
}

export function verdictOf(review: ReviewState | undefined): string {
  if (!review?.answer) return 'not done yet';
  const { answer, fix } = review;
  if (review.outdated) return 'out of date, since the work has changed';
  if (!answer.verdict) return 'no verdict, so the work counts as not reviewed';
  if (fix)
    return `${answer.verdict}, ${fix.status === 'verified' ? 'fixed, not re-reviewed' : `and its fix is ${fix.status}`}`;
  if (answer.verdict === 'DEFECTS') return wantsFix(review) ? 'DEFECTS' : 'DEFECTS, all dismissed';
  return wantsFix(review)
    ? `CLEAN, but for ${count(openOwnDefects(review).length, 'defect')} of yours`
    : 'CLEAN';
}

/** The heading of a review's answer, as it stands after the person's dismissals and additions, and its fix. */
export function verdictHeading(review: ReviewState): { icon: string; tone: Tone; words: string } {
  const verdict = review.answer?.verdict;
  if (!verdict)
    return { icon: 'question', tone: 'warn', words: review.outdated ? 'Out of date' : 'No verdict' };
  const words = `VERDICT: ${verdict}`;
  if (review.fix?.status === 'verified')
    return {
      icon: 'pass',
      tone: 'quiet',
      words: verdict === 'CLEAN' ? 'Your defects are fixed' : `${words}, since fixed`,
    };
  const own = `${count(openOwnDefects(review).length, 'defect')} of yours to fix`;
  if (wantsFix(review)) return { icon: 'error', tone: 'bad', words: verdict === 'CLEAN' ? own : words };
  if (verdict === 'CLEAN') return { icon: 'pass-filled', tone: 'good', words };
  return { icon: 'circle-slash', tone: 'quiet', words: 'All defects dismissed' };
}

/** What a run is doing, in a few words. */
export function runWords(run: Run, now: number): string {
  const wait = run.waits.at(-1);
  if (run.status === 'paused') return 'Paused: running pieces finish, and nothing new starts';
  if (run.status !== 'running')
    return { stopping: 'Stopping', ended: 'The run has ended', dead: 'The run was killed' }[run.status];
  if (run.queuedAt !== null)
    return `Running unattended on ${run.branch}. More starts once another job frees a worker`;
  return wait && wait.until > now
    ? `Waiting until ${clock(wait.until, now)}. ${wait.reason}`
    : `Running unattended on ${run.branch}`;
}

export const beforeGoingOn = (state: State): string =>
  !state.awaitsRun && allThatNeedsYou(state).amount > 0 ? 'Settle what waits on you first. ' : '';

/** How far a job has come, in a few words: "2 of 5 pieces · running". */
export function progressWords(state: State): string {
  if (!holdsJob(state)) return 'finished, and its folder is kept';
  const pieces = piecesOf(state);
  const built = pieces.length > 0 && `${doneAmong(pieces)} of ${count(pieces.length, 'piece')}`;
  return [built || (state.awaitsPlan && 'no plan yet'), doingWords(state)].filter(Boolean).join(' · ');
}

function doingWords(state: State): string {
  const { run } = state;
  if (run?.status === 'running' && run.queuedAt !== null && !isAnyBusy(state)) return 'waiting for a worker';
  if (run && isLive(run)) return run.status;
  if (isFinished(state)) return 'done';
  if (isAnyBusy(state)) return 'running';
  return run?.status === 'dead' ? 'killed' : 'not running';
}
