import { passed } from '../guards/checks';
import { isLockFile } from '../guards/locks';
import { ownedBy } from '../guards/writes';
import type { Config } from '../model/config';
import type { UsageWindow } from '../model/failure';
import type { Job, Piece } from '../model/job';
import { matcher } from '../model/paths';
import { costOf, isUnfinished, tasksOf, WHOLE_JOB } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isDone, isUnderWay, type State, type Task, type Wave } from '../model/state';
import { taskHeading } from '../model/words';
import { coverageProblems } from './coverage';
import { deriveEarlierFixes, deriveFix, deriveReview, reviewsOf } from './derive-review';
import { gatesOf, heldNote, holds } from './gates';
import { basisOf, type History } from './history';
import type { Facts } from './status';
import { addSteps } from './steps';
import { type Assignment, BLANK, deriveTask, READY, type Surroundings, waiting } from './task';
import { blankTask, isClosed, type TaskHistory } from './task-history';
import { waitingOn } from './waiting';

/** Everything that Brigade shows or acts on follows from the job's files and the journal. */
export function derive(job: Job, history: History, config: Config, facts: Facts): State {
  const lastEntries = new Map(job.entries.map((entry) => [entry.task, entry]));
  let matchers: { id: string; owns: (path: string) => boolean }[] | undefined;
  const around: Surroundings = {
    facts,
    config,
    gates: gatesOf(job, history),
    lastEntry: (task) => lastEntries.get(task),
    owners(path) {
      matchers ??= job.pieces.map(({ id, owns }) => ({ id, owns: matcher(owns) }));
      return [...new Set(matchers.filter(({ owns }) => owns(path)).map(({ id }) => id))];
    },
  };

  const waves: Wave[] = [];
  const planned = new Map<number, Piece[]>();
  for (const piece of job.pieces) planned.set(piece.wave, [...(planned.get(piece.wave) ?? []), piece]);
  let unfinished: Wave | undefined;
  for (const [number, rows] of [...planned].sort(([a], [b]) => a - b)) {
    const wave = deriveWave(
      number,
      rows.map((piece) => derivePiece(piece, unfinished, job, history, around)),
      history,
      around,
    );
    waves.push(wave);
    if (!unfinished && isUnfinished(wave)) unfinished = wave;
  }
  if (job.kind === 'unsplit' && history.waves.has(WHOLE_JOB))
    waves.push(withChecks(WHOLE_JOB, [], 1, history, around));
  const reviews = reviewsOf(job).map((review) => deriveReview(review, waves, job, history, around));
  const { run } = history;
  const state: State = {
    kind: job.kind,
    goal: job.goal,
    waves,
    outline: job.outline,
    reviews,
    earlierFixes: deriveEarlierFixes(
      [...waves, ...reviews].map(({ fix }) => fix),
      job,
      history,
      around,
    ),
    planner: derivePlanner(history, around),
    advisers: [...history.tasks]
      .filter(([id]) => id.startsWith('advice-'))
      .map(([id, own]) => deriveAdviser(id, own, around))
      .filter(({ session }) => session),
    problems: [...job.problems, ...coverageProblems(job, history.brief?.route)],
    sidework: [...history.tasks]
      .filter(([id]) => id === 'plan' || id.startsWith('advice-'))
      .map(([id, own]) => ({ id, spans: deriveAdviser(id, own, around).spans })),
    route: history.brief?.route ?? null,
    gates: around.gates,
    waiting: [],
    decisions: history.decisions,
    run: run && run.endedAt === null && !facts.alive(run.proc) ? { ...run, status: 'dead' } : run,
    usage: Object.fromEntries(
      Object.entries(history.usage).filter(
        ([, window]: [string, UsageWindow?]) => window && window.resetsAt > facts.now,
      ),
    ),
    cost: costOf([...history.sessions.values()]),
  };
  markChangedSince(state, history, facts);
  markHandled(state, history);
  addSteps(state);
  return { ...state, waiting: waitingOn(state, history) };
}

function markChangedSince(state: State, history: History, facts: Facts): void {
  const begun = tasksOf(state).filter(({ status }) => isUnderWay(status));
  const since = (task: Task): number => history.tasks.get(task.id)?.pinnedAt ?? 0;
  for (const task of begun.filter(({ status }) => status === 'verified')) {
    const isLater = (other: Task): boolean =>
      since(other) > since(task) || (other.wave ?? 0) > (task.wave ?? Infinity);
    task.changedSince = Object.entries(history.tasks.get(task.id)?.prints ?? {})
      .filter(([path, print]) => !isLockFile(path) && !facts.holds(path, print))
      .map(([path]) => path)
      .filter((path) => !begun.some((other) => isLater(other) && ownedBy(other.owns)(path)));
  }
}

function deriveWave(number: number, pieces: Task[], history: History, around: Surroundings): Wave {
  const landedAt = Math.max(0, ...pieces.map(({ id }) => history.tasks.get(id)?.landed?.at ?? 0));

  // Pieces that worked in the checkout, one after the other, were each checked on top of the rest.
  const due = pieces.length > 1 && pieces.every(({ status }) => isDone(status));
  return withChecks(number, pieces, due ? landedAt : 0, history, around);
}

/** `changedAt` is when the wave last came to need its checks run together, or 0. */
function withChecks(
  number: number,
  pieces: Task[],
  changedAt: number,
  history: History,
  around: Surroundings,
): Wave {
  const wave: Wave = { number, pieces, together: null, checkRuns: [], fix: null, steps: [] };
  if (changedAt === 0) return wave;

  const { checking, checks = [], checkedAt = 0 } = history.waves.get(number) ?? {};
  if (checking && around.facts.alive(checking)) return { ...wave, together: 'checking' };
  if (checkedAt < changedAt) return { ...wave, together: 'due' };
  const fix = deriveFix(`wave-${number}`, String(checkedAt), history, around);
  const together = checks.every(passed) || fix?.status === 'verified' ? 'passed' : 'failed';
  return { ...wave, together, checkRuns: checks, fix };
}

function derivePiece(
  piece: Piece,
  before: Wave | undefined,
  job: Job,
  history: History,
  around: Surroundings,
): Task {
  const { id, prompt } = piece;
  const own = history.tasks.get(id) ?? blankTask();
  const task = deriveTask(piece, 'piece', own, around, () => {
    const errors = job.problems.filter(({ severity, pieces }) => severity === 'error' && pieces.includes(id));
    const error = errors.find(({ code }) => code !== 'no-check');
    if (error) return waiting(error.message);
    if (!prompt)
      return waiting(
        before
          ? `Its prompt is written after wave ${before.number}.`
          : 'Use Next wave to have its prompt written.',
      );
    if (before) return waiting(`Starts after wave ${before.number}.`);
    const gate = around.gates.find((gate) => holds(gate, piece, job));
    if (gate) return waiting(heldNote(gate));
    return errors[0] ? { status: 'check-broken', note: errors[0].message } : READY;
  });
  task.planChanged = own.pin !== null && !isClosed(own) && own.pin.basis !== basisOf(piece);
  return task;
}

function derivePlanner(history: History, around: Surroundings): Task | null {
  const own = history.tasks.get('plan');
  if (!own) return null;
  const assignment: Assignment = {
    ...BLANK,
    id: 'plan',
    title: 'Planner',
    model: 'opus',
    prompt: null,
  };
  const task = deriveTask(assignment, 'planner', own, around, () => ({ status: 'reported', note: '' }));
  const overtaken =
    [...history.sessions.values()].findLast(({ role }) => role !== 'adviser')?.role !== 'planner';
  return isDone(task.status) || (overtaken && !isBusy(task.status)) ? null : task;
}

function deriveAdviser(id: string, own: TaskHistory, around: Surroundings): Task {
  const title = taskHeading(id);
  return deriveTask(
    { ...BLANK, id, title, model: 'opus', prompt: null },
    'adviser',
    own,
    around,
    () => READY,
  );
}

/** While a run is live, a stuck task is its business until it parks it, or the person takes it over. */
function markHandled(state: State, history: History): void {
  if (!isLive(state.run)) return;
  for (const task of tasksOf(state)) {
    const parked = history.tasks.get(task.id)?.parked;
    task.handled =
      !(parked && parked.at >= (state.run?.startedAt ?? 0)) &&
      (task.session?.unattended ?? true) &&
      !isDone(task.status);
  }
}
