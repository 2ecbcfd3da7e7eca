// Lists what the job needs next, in order. next-steps.ts turns the list into buttons, and run-steps.ts turns
// it into the steps of an unattended run.
import { PLAN } from '../model/job';
import {
  awaitingPrompts,
  awaitsCommit,
  commitQueue,
  configError,
  hasLeftItsFiles,
  isAnyBusy,
  isBuilt,
  isOvertaken,
  isShippingToPlan,
  isUnfinished,
  piecesOf,
  tasksOf,
  wantsFix,
  wavesAndProof,
  worksOnFiles,
} from '../model/queries';
import type { Approval } from '../model/route';
import { isBusy, isDone, isStuck, type ReviewState, type State, type Task, type Wave } from '../model/state';
import { PROOF } from '../model/task-id';

export type DueWork =
  /** The task is stuck, or has touched files that it does not own. */
  (
    | { kind: 'attend'; task: Task }
    | { kind: 'commit' | 'verify' | 'start'; task: Task }
    /** `recheck-wave`: its checks fail, and only a person can mend the cause. */
    | { kind: 'check-wave' | 'fix-wave' | 'recheck-wave'; wave: Wave }
    /** `review-again`: there was no verdict. `await-review`: the review or its fix is not done yet. */
    | { kind: 'review' | 'review-again' | 'fix' | 'await-review'; review: ReviewState }
    | { kind: 'approve'; approval: Approval }
    | { kind: 'correct'; file: string; line?: number }
    | { kind: 'plan' }
  ) & {
    /** The job can go on without it. */
    optional?: boolean;
  };

export function dueWork(state: State): DueWork[] {
  if (state.planner && isBusy(state.planner.status)) return [];
  const badConfig = configError(state);
  if (badConfig) return [{ kind: 'correct', file: badConfig.file, line: badConfig.line }];
  // Nothing new starts until it is known which pieces a change affects.
  if (state.awaitsRevision) return [{ kind: 'plan' }];
  const due = [
    ...tasksOf(state)
      .filter((task) => (isStuck(task.status) && (!task.hold || task.session)) || hasLeftItsFiles(task))
      .map((task): DueWork => ({
        kind: 'attend',
        task,
        optional: state.removed.includes(task) && !task.session,
      })),
    ...dueCommitsAndChecks(state),
    ...wavesAndProof(state).flatMap((wave) => dueForWave(state, wave)),
    ...state.reviews.flatMap((review) => dueForReview(state, review)),
    ...piecesOf(state)
      .filter(({ status }) => status === 'ready')
      .map((task): DueWork => ({ kind: 'start', task })),
  ];
  const isQuiet = due.every(({ optional }) => optional) && !isAnyBusy(state);
  if (isQuiet && state.kind !== 'none') return [...due, ...dueForPlan(state)];
  return awaitingPrompts(state).length > 0 ? [...due, { kind: 'plan' }] : due;
}

function dueCommitsAndChecks(state: State): DueWork[] {
  // Committing and verifying reported work are optional until the proof is due, which needs a commit.
  const isProofDue = state.proof?.together === 'due';
  // A changed check may be meant for work still to come, so it waits until no piece can start or is at work.
  const isBuilding = piecesOf(state).some(
    ({ status, prompt }) => !isDone(status) && (status !== 'waiting' || prompt),
  );
  const commits = commitQueue(state)
    .filter(({ status }) => status !== 'reported' && isDone(status))
    .map((task): DueWork => ({ kind: 'commit', task, optional: !isProofDue }));
  const checks = tasksOf(state)
    .filter((task) => worksOnFiles(task) && task.status === 'reported' && !(task.lapsed && isBuilding))
    .map((task): DueWork => ({
      kind: 'verify',
      task,
      optional: !task.lapsed && !(isProofDue && awaitsCommit(task)),
    }));
  return [...commits, ...checks];
}

function dueForWave(state: State, wave: Wave): DueWork[] {
  const { number, together, fix, uncommitted } = wave;
  if (together === 'due')
    return number === PROOF && tasksOf(state).some(awaitsCommit) ? [] : [{ kind: 'check-wave', wave }];
  if (together !== 'failed' || (fix && !isStuck(fix.status))) return [];
  return [{ kind: fix || uncommitted.length > 0 ? 'recheck-wave' : 'fix-wave', wave }];
}

/** Whether a review's turn has come: after its wave and before the next, or at the end for the final one. */
export function isTurnOfReview(state: State, wave: number | null): boolean {
  if (wave === null) return isBuilt(state);
  const soFar = state.waves.filter(({ number }) => number <= wave);
  return soFar.at(-1)?.number === wave && !soFar.some(isUnfinished) && !isOvertaken({ wave }, state);
}

export function dueForReview(state: State, review: ReviewState): DueWork[] {
  const { wave, task, answer, fix } = review;
  if (!isTurnOfReview(state, wave)) return [];
  if (isStuck(task.status) || isBusy(task.status) || (fix && !isDone(fix.status)))
    return [{ kind: 'await-review', review }];
  if (fix) return [];
  if (task.status === 'ready') return [{ kind: 'review', review }];
  if (wantsFix(review)) return [{ kind: 'fix', review }];
  const lacksVerdict = wave === null ? !answer?.verdict : answer?.verdict === null;
  return lacksVerdict ? [{ kind: 'review-again', review, optional: wave !== null }] : [];
}

/** What an idle job waits for: an approval, a correction or the planner. Empty once it is all planned. */
function dueForPlan(state: State): DueWork[] {
  const pieces = piecesOf(state);
  const unfinished =
    pieces.find(({ status, hold }) => !isDone(status) && hold?.kind !== 'needs') ??
    pieces.find(({ status }) => !isDone(status));
  if (unfinished?.hold?.kind === 'approval') return [{ kind: 'approve', approval: unfinished.hold.approval }];
  const error = state.problems.find(
    ({ severity, pieces }) =>
      severity === 'error' && (unfinished ? pieces.includes(unfinished.id) : !pieces.length),
  );
  if (error) return [{ kind: 'correct', file: error.file, line: error.line }, { kind: 'plan' }];
  if (unfinished || state.outline.length > 0 || isShippingToPlan(state)) return [{ kind: 'plan' }];
  return state.kind === 'planned' && pieces.length === 0
    ? [{ kind: 'correct', file: PLAN }, { kind: 'plan' }]
    : [];
}

/** Whether the planner has anything to do. A person may call it early, such as before a wave's review. */
export function hasWorkForPlanner(state: State): boolean {
  if (dueWork(state).some(({ kind }) => kind === 'plan')) return true;
  const pieces = piecesOf(state);
  if (pieces.some(({ status, nextModel }) => status === 'failed' && !nextModel)) return true;
  if (pieces.some(({ status }) => status === 'ready')) return false;
  const stuck = pieces.filter(({ status }) => isStuck(status));
  if (stuck.length > 0) return stuck.some(({ status }) => status === 'failed' || status === 'blocked');
  return state.outline.length > 0 || pieces.some(({ prompt, status }) => !prompt && status === 'waiting');
}
