import { grantStep } from '../model/display/shared-steps';
import type { Step } from '../model/intent';
import { PLAN } from '../model/job';
import {
  finalReview,
  isAnyBusy,
  isOvertaken,
  isUnfinished,
  needsYou,
  piecesOf,
  tasksOf,
  wantsFix,
  wavesAndProof,
  worksOnFiles,
} from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isDone, isStuck, type ReviewState, type State, type Task } from '../model/state';
import { NEXT_WAVE } from '../rules/task-steps';
import { approveStep, heldNote } from '../state/approvals';

/** A task that is at work or done can need a person only for files outside its own. */
export function pressingStep(task: Task): Step[] {
  const [[refused], [stray]] = [task.refused, task.strays];
  if (isStuck(task.status) && !stray) return task.steps.slice(0, 1);
  if (stray) return [{ verb: 'show-diff', task: task.id, paths: [stray.path], label: 'Show stray' }];
  return refused ? [grantStep(task, refused.path)] : [];
}

/** What would move the job on, the most pressing first. Empty only while it is busy or when it is finished. */
export function nextSteps(state: State): Step[] {
  const tasks = tasksOf(state);
  if (isLive(state.run) || (state.planner && isBusy(state.planner.status))) return [];
  if (state.kind === 'none')
    return [...(state.planner?.steps.slice(0, 1) ?? []), { verb: 'new-job', label: 'New job' }];

  const pieces = piecesOf(state);
  // The checkout has room for one worker.
  const hasRoom = (task: Task): boolean =>
    task.worktree !== null ||
    !worksOnFiles(task) ||
    !tasks.some((other) => worksOnFiles(other) && isBusy(other.status) && !other.worktree);
  const reviewing = (review: ReviewState): Step[] => {
    const { task, answer, fix } = review;
    if (isOvertaken(review, state) || fix || isBusy(task.status) || isStuck(task.status)) return [];
    const wanted = wantsFix(review)
      ? 'fix'
      : task.status === 'ready' || answer?.verdict === null
        ? 'review'
        : null;
    return task.steps.filter(({ verb }) => verb === wanted);
  };
  const steps = [
    ...tasks
      .filter(needsYou)
      .flatMap((task) =>
        pressingStep(task).filter(({ verb }) => hasRoom(task) || (verb !== 'resume' && verb !== 'retry')),
      ),
    ...wavesAndProof(state).flatMap((wave) =>
      wave.steps.filter(({ verb }) => verb !== 'start-wave').slice(0, 1),
    ),
    ...lapsedToVerify(state).flatMap(({ steps }) => steps),
    ...state.reviews.flatMap(reviewing),
    ...pieces.flatMap((piece) => (piece.status === 'ready' ? piece.steps : [])),
  ];

  if (steps.length > 0 || isAnyBusy(state)) return steps;

  const unfinished = pieces.find(({ status }) => !isDone(status));
  const gate = state.gates.find((gate) => unfinished?.note === heldNote(gate));
  if (gate) return [approveStep(gate.approval)];
  const error = state.problems.find(
    ({ severity, pieces }) =>
      severity === 'error' && (unfinished ? pieces.includes(unfinished.id) : !pieces.length),
  );
  if (error)
    return [
      { verb: 'show-file', label: 'Correct the plan', paths: [error.file], line: error.line },
      NEXT_WAVE,
    ];
  if (unfinished || state.outline.length > 0) return [NEXT_WAVE];
  return state.kind === 'planned' && pieces.length === 0
    ? [{ verb: 'show-file', label: 'Open the plan', paths: [PLAN] }, NEXT_WAVE]
    : [];
}

/** A changed check may be meant for work that is still to come, so it waits until nothing can start or runs. */
export function lapsedToVerify(state: State): Task[] {
  const pieces = piecesOf(state);
  const building = pieces.some(({ status, prompt }) => !isDone(status) && (status !== 'waiting' || prompt));
  return building ? [] : pieces.filter(({ lapsed }) => lapsed);
}

/** It is built and reviewed, and its final commit passes every check where that is due. */
export function isFinished(state: State): boolean {
  return isBuiltAndReviewed(state) && (state.proof === null || state.proof.together === 'passed');
}

/** Every piece is done, and the final review is clean or its fix passed. */
export function isBuiltAndReviewed(state: State): boolean {
  if (piecesOf(state).some(({ lapsed }) => lapsed)) return false;
  const final = finalReview(state);
  const reviewed = final?.fix
    ? isDone(final.fix.status)
    : Boolean(final?.answer?.verdict) && final !== undefined && !wantsFix(final);
  // A row that could not be read may be a piece that nobody has built.
  const readable = state.problems.every(
    ({ severity, pieces }) =>
      severity !== 'error' || pieces.some((id) => piecesOf(state).some((piece) => piece.id === id)),
  );
  return reviewed && readable && state.outline.length === 0 && !state.waves.some(isUnfinished);
}
