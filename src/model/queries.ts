// Questions that every door asks of the state.
import type { CheckRun, Role } from './events';
import {
  type Attempt,
  isBusy,
  isDone,
  isStuck,
  isUnderWay,
  type ReviewState,
  type ShownDefect,
  type State,
  type Task,
  type Waiting,
  type Wave,
} from './state';

export function piecesOf(state: State): Task[] {
  return state.waves.flatMap((wave) => wave.pieces);
}

export function tasksOf(state: State): Task[] {
  return [
    ...state.waves.flatMap((wave) => [...wave.pieces, wave.fix]),
    ...state.reviews.flatMap((review) => [review.task, review.fix]),
    ...state.earlierFixes,
    state.proof?.fix ?? null,
    state.planner,
    ...state.advisers,
  ].filter((task) => task !== null);
}

export function needsYou(task: Task): boolean {
  return !task.handled && (isStuck(task.status) || task.strays.length > 0 || task.refused.length > 0);
}

/** The tasks that need the person, and what waits on them besides. A task counts once. */
export function allThatNeedsYou(state: State): { tasks: Task[]; others: Waiting[]; amount: number } {
  const tasks = tasksOf(state).filter(needsYou);
  const others = state.waiting.filter(({ task }) => !tasks.some(({ id }) => id === task));
  return { tasks, others, amount: tasks.length + others.length };
}

export const keptDefects = ({ answer }: ReviewState): ShownDefect[] =>
  answer?.defects.filter(({ dismissed }) => !dismissed) ?? [];

/** It has findings that the person has not waved off. DEFECTS with no list still has its text. */
export function wantsFix(review: ReviewState): boolean {
  const { answer } = review;
  if (answer?.verdict === 'DEFECTS') return answer.defects.length === 0 || keptDefects(review).length > 0;
  return keptDefects(review).some(({ own }) => own);
}

export const worksOnFiles = ({ role }: { role: Role }): boolean => role === 'piece' || role === 'fix';

/** Null where no attempt has told its cost. */
export function costOf(spenders: { cost: number | null }[]): number | null {
  const known = spenders.flatMap(({ cost }) => cost ?? []);
  return known.length > 0 ? known.reduce((sum, cost) => sum + cost) : null;
}

/** The time spent working and checking, not waiting. */
export function timeOf({ spans }: Task, now?: number): number {
  return spans.reduce(
    (sum, { kind, from, to }) => sum + (kind === 'work' ? (to ?? now ?? from) - from : 0),
    0,
  );
}

export function isUnfinished(wave: Wave): boolean {
  const together = wave.together === null || wave.together === 'passed' || wave.fix?.status === 'accepted';
  return !together || wave.pieces.some(({ status }) => !isDone(status));
}

/** A job done in one session has no pieces. Its checks stand as this wave. */
export const WHOLE_JOB = 0;
/** The checks of the final commit are run, shown and fixed like those of a wave with this number. */
export const PROOF = -1;

export const fixOfWave = (number: number): string => (number === PROOF ? 'fix-proof' : `fix-wave-${number}`);

export const wavesAndProof = ({ waves, proof }: State): Wave[] => (proof ? [...waves, proof] : waves);

/** It failed, and the job is to blame. */
export const isBlockingFailure = (run: CheckRun): boolean => run.exit !== 0 && !run.alreadyRed;

/** It has stopped on a question. An open chat is simply talked to, and a run asks its adviser. */
export const isAsking = ({ status, handled, session }: Task): boolean =>
  status === 'blocked' && !handled && !session;

/** Words of the person's would let it go on. */
export function takesAnswer(task: Task, { waiting }: State): boolean {
  return isAsking(task) || waiting.some(({ item, answerable }) => answerable && item === task.id);
}

export const awaitsCommit = ({ hasChange, committed }: Task): boolean => hasChange && committed === 'no';

/** Once a later wave is under way, the moment for an earlier wave's review has passed. */
export function isOvertaken(review: ReviewState, state: State): boolean {
  return piecesOf(state).some(
    ({ wave, status }) => (wave ?? 0) > (review.wave ?? Infinity) && isUnderWay(status),
  );
}

const isCheckingJob = (state: State): boolean =>
  state.project.checking || wavesAndProof(state).some(({ together }) => together === 'checking');

/** A check or a setup command may be running in the user's checkout, not in a worktree. */
export function isCheckingCheckout(state: State): boolean {
  return (
    isCheckingJob(state) ||
    tasksOf(state).some(
      ({ status, worktree, hasChange }) => status === 'checking' && (!worktree || hasChange),
    )
  );
}

/** A session or a check is running. */
export const isAnyBusy = (state: State): boolean =>
  isCheckingJob(state) || tasksOf(state).some(({ status }) => isBusy(status));

export const doneAmong = (tasks: Task[]): number => tasks.filter(({ status }) => isDone(status)).length;

export const finalReview = (state: State): ReviewState | undefined =>
  state.reviews.find(({ id }) => id === 'final');

/** The model that really ran, where Claude Code, or a run, has put another in place of the attempt's own. */
export const standInOf = ({ model, ranOn }: Attempt): string | null =>
  ranOn && !ranOn.includes(model) ? ranOn : null;
