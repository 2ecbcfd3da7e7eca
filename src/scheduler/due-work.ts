// What the job calls for next, in order. The blue button and an unattended run both start from this one list:
// next-steps.ts turns it into buttons, and run-steps.ts into what a run does.
import { PLAN } from '../model/job';
import {
  awaitsCommit,
  commitQueue,
  configError,
  hasLeftItsFiles,
  isAnyBusy,
  isBuilt,
  isOvertaken,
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
    /** `review-again`: it gave no verdict. `await-review`: the review, or its fix, has begun and is not done. */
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
  const due = [
    ...tasksOf(state)
      .filter((task) => (isStuck(task.status) && !task.hold) || hasLeftItsFiles(task))
      .map((task): DueWork => ({ kind: 'attend', task })),
    ...dueCommitsAndChecks(state),
    ...wavesAndProof(state).flatMap((wave) => dueForWave(state, wave)),
    ...state.reviews.flatMap((review) => dueForReview(state, review)),
    ...piecesOf(state)
      .filter(({ status }) => status === 'ready')
      .map((task): DueWork => ({ kind: 'start', task })),
  ];
  const isQuiet = due.every(({ optional }) => optional) && !isAnyBusy(state);
  return isQuiet && state.kind !== 'none' ? [...due, ...dueForPlan(state)] : due;
}

function dueCommitsAndChecks(state: State): DueWork[] {
  // Only a commit can be proven. Until then, committing and verifying reported work is up to the person.
  const isProofDue = state.proof?.together === 'due';
  // A changed check may be meant for work that is still to come, so it waits until nothing can start or runs.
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

/** A wave's review has its turn between that wave's end and the next one's start. The final review's is at the end. */
export function isTurnOfReview(state: State, wave: number | null): boolean {
  if (wave === null) return isBuilt(state);
  const soFar = state.waves.filter(({ number }) => number <= wave);
  return soFar.at(-1)?.number === wave && !soFar.some(isUnfinished) && !isOvertaken({ wave }, state);
}

function dueForReview(state: State, review: ReviewState): DueWork[] {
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

/** Nothing can start, so the job waits for an approval, a correction or the planner. Empty once it is all planned. */
function dueForPlan(state: State): DueWork[] {
  const pieces = piecesOf(state);
  const unfinished = pieces.find(({ status }) => !isDone(status));
  if (unfinished?.hold?.kind === 'approval') return [{ kind: 'approve', approval: unfinished.hold.approval }];
  const error = state.problems.find(
    ({ severity, pieces }) =>
      severity === 'error' && (unfinished ? pieces.includes(unfinished.id) : !pieces.length),
  );
  if (error) return [{ kind: 'correct', file: error.file, line: error.line }, { kind: 'plan' }];
  if (unfinished || state.outline.length > 0) return [{ kind: 'plan' }];
  return state.kind === 'planned' && pieces.length === 0
    ? [{ kind: 'correct', file: PLAN }, { kind: 'plan' }]
    : [];
}

/** Whether the planner could do anything now. A person may call it before that is due, such as before a wave's review. */
export function hasWorkForPlanner(state: State): boolean {
  if (dueWork(state).some(({ kind }) => kind === 'plan')) return true;
  const pieces = piecesOf(state);
  if (pieces.some(({ status, nextModel }) => status === 'failed' && !nextModel)) return true;
  if (pieces.some(({ status }) => status === 'ready')) return false;
  const stuck = pieces.filter(({ status }) => isStuck(status));
  if (stuck.length > 0) return stuck.some(({ status }) => status === 'failed' || status === 'blocked');
  return state.outline.length > 0 || pieces.some(({ prompt, status }) => !prompt && status === 'waiting');
}
