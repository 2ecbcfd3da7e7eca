import { isDeepStrictEqual } from 'node:util';
import { ownedBy } from '../guards/file-writes';
import { isLockFile } from '../guards/lock-files';
import { projectChecksOf } from '../history/check-history';
import { contractDigest, type History } from '../history/job-history';
import { closedAt, emptyTaskHistory, isClosed, type TaskHistory } from '../history/task-history';
import type { Config } from '../model/config';
import { taskHeading } from '../model/display/format';
import type { UsageWindow } from '../model/failure';
import type { Job, Piece } from '../model/job';
import { matcher } from '../model/path-patterns';
import { costOf, isUnfinished, piecesOf, tasksOf, wavesAndProof, WHOLE_JOB } from '../model/queries';
import { isLive } from '../model/run';
import { hasPassed, isBusy, isDone, isUnderWay, type State, type Task, type Wave } from '../model/state';
import { addSteps } from '../rules/task-steps';
import { gatesOf, heldNote, holds } from './approvals';
import {
  checksSoFar,
  deriveProof,
  doubtBrokenPieces,
  overruledChecks,
  uncheckedWave,
  withChecks,
} from './derive-checks';
import { deriveEarlierFixes, deriveReview, reviewsOf } from './derive-review';
import { type Assignment, BLANK, type DeriveContext, deriveTask, READY, waiting } from './derive-task';
import { coverageProblems } from './route-coverage';
import { type Facts, wasUndone } from './task-status';
import { waitingOn } from './waiting-on-you';

/** Everything that Brigade shows or acts on follows from the job's files and the journal. */
export function derive(job: Job, history: History, config: Config, facts: Facts): State {
  const lastEntries = new Map(job.entries.map((entry) => [entry.task, entry]));
  let matchers: { id: string; owns: (path: string) => boolean }[] | undefined;
  const context: DeriveContext = {
    facts,
    config,
    gates: gatesOf(job, history),
    lastEntry: (task) => lastEntries.get(task),
    owners(path) {
      matchers ??= job.pieces.map(({ id, owns }) => ({ id, owns: matcher(owns) }));
      return [...new Set(matchers.filter(({ owns }) => owns(path)).map(({ id }) => id))];
    },
  };

  const waves = deriveWaves(job, history, context);
  const reviews = reviewsOf(job).map((review) => deriveReview(review, waves, job, history, context));
  const { run, baseline, baselineChecking } = history;
  const state: State = {
    kind: job.kind,
    goal: job.goal,
    waves,
    outline: job.outline,
    reviews,
    earlierFixes: [],
    project: {
      checking: baselineChecking !== null && facts.alive(baselineChecking),
      commands: baseline ? projectChecksOf(history) : (config.projectChecks ?? job.projectChecks ?? []),
      before: baseline?.runs ?? null,
      refused: baseline?.refused ?? [],
      overruled: overruledChecks(history),
      setupFails: baseline?.setupFails ?? false,
      noWorktrees: (config.worktrees && baseline?.noWorktrees) || null,
    },
    proof: null,
    worktrees: config.worktrees && !baseline?.noWorktrees,
    planner: derivePlanner(history, context),
    advisers: [...history.tasks]
      .filter(([id]) => id.startsWith('advice-'))
      .map(([id, own]) => deriveAdviser(id, own, context))
      .filter(({ session }) => session),
    problems: [...job.problems, ...coverageProblems(job, history.brief?.route)],
    sidework: [...history.tasks]
      .filter(([id]) => id === 'plan' || id.startsWith('advice-'))
      .map(([id, own]) => ({ id, spans: deriveAdviser(id, own, context).spans })),
    route: history.brief?.route ?? null,
    gates: context.gates,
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
  const allChecks = (): string[] =>
    checksSoFar(history, job.kind === 'unsplit' ? job.reviews : piecesOf(state));
  state.proof = deriveProof(state, allChecks, history, context);
  const fixes = [...wavesAndProof(state), ...reviews].map(({ fix }) => fix);
  state.earlierFixes = deriveEarlierFixes(fixes, job, history, context);
  doubtBrokenPieces(state);
  markChangedSince(state, history, facts);
  markHandled(state, history);
  addSteps(state);
  return { ...state, waiting: waitingOn(state, history) };
}

function markChangedSince(state: State, history: History, facts: Facts): void {
  const begun = tasksOf(state).filter(({ status }) => isUnderWay(status));
  const since = (task: Task): number => history.tasks.get(task.id)?.pinnedAt ?? 0;
  for (const task of begun.filter(({ status }) => hasPassed(status))) {
    const isLater = (other: Task): boolean =>
      since(other) > since(task) || (other.wave ?? 0) > (task.wave ?? Infinity);
    task.changedSince = Object.entries(history.tasks.get(task.id)?.fingerprints ?? {})
      .filter(([path, print]) => !isLockFile(path) && !facts.holds(path, print))
      .map(([path]) => path)
      .filter((path) => !begun.some((other) => isLater(other) && ownedBy(other.owns)(path)));
  }
}

function deriveWaves(job: Job, history: History, context: DeriveContext): Wave[] {
  if (job.kind === 'unsplit' && history.waves.has(WHOLE_JOB)) {
    const now = { changedAt: 1, commands: checksSoFar(history, job.reviews) };
    return [withChecks(uncheckedWave(WHOLE_JOB, []), now, history, context)];
  }
  const planned = new Map<number, Piece[]>();
  for (const piece of job.pieces) planned.set(piece.wave, [...(planned.get(piece.wave) ?? []), piece]);
  const hasBegun = ({ id, reported }: Piece): boolean =>
    Boolean(history.tasks.get(id)?.pin ?? (reported && !wasUndone(context.lastEntry(id))));
  const latest = Math.max(0, ...job.pieces.filter(hasBegun).map(({ wave }) => wave));
  const changedAt = Math.max(0, ...job.pieces.map(({ id }) => closedAt(history.tasks.get(id))));

  const waves: Wave[] = [];
  let unfinished: Wave | undefined;
  for (const [number, rows] of [...planned].sort(([a], [b]) => a - b)) {
    const pieces = rows.map((piece) => derivePiece(piece, unfinished, job, history, context));
    let wave = uncheckedWave(number, pieces);
    if (!unfinished && pieces.every(({ status }) => isDone(status))) {
      const commands =
        number < latest ? null : checksSoFar(history, [...waves.flatMap((each) => each.pieces), ...pieces]);
      wave = withChecks(wave, { changedAt, commands }, history, context);
    }
    waves.push(wave);
    if (!unfinished && isUnfinished(wave)) unfinished = wave;
  }
  return waves;
}

function derivePiece(
  piece: Piece,
  before: Wave | undefined,
  job: Job,
  history: History,
  context: DeriveContext,
): Task {
  const { id, prompt } = piece;
  const own = history.tasks.get(id) ?? emptyTaskHistory();
  const task = deriveTask(piece, 'piece', own, context, () => {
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
    const gate = context.gates.find((gate) => holds(gate, piece, job));
    if (gate) return waiting(heldNote(gate));
    return errors[0] ? { status: 'check-broken', note: errors[0].message } : READY;
  });
  task.planChanged = own.pin !== null && !isClosed(own) && own.pin.basis !== contractDigest(piece);
  // A prompt that cannot be read just now says nothing about its check.
  const checks = piece.checks.length > 0 ? piece.checks : task.checks;
  const passed = task.checkRuns.map(({ command }) => command);
  if (hasPassed(task.status) && !isDeepStrictEqual(new Set(checks), new Set(passed))) {
    const note = 'Its check has changed since it passed.';
    return { ...task, checks, note, status: 'reported', lapsed: true, doubts: [], remarks: [] };
  }
  return task;
}

function derivePlanner(history: History, context: DeriveContext): Task | null {
  const own = history.tasks.get('plan');
  if (!own) return null;
  const assignment: Assignment = {
    ...BLANK,
    id: 'plan',
    title: 'Planner',
    model: 'opus',
    prompt: null,
  };
  const task = deriveTask(assignment, 'planner', own, context, () => ({ status: 'reported', note: '' }));
  const overtaken =
    [...history.sessions.values()].findLast(({ role }) => role !== 'adviser')?.role !== 'planner';
  return isDone(task.status) || (overtaken && !isBusy(task.status)) ? null : task;
}

function deriveAdviser(id: string, own: TaskHistory, context: DeriveContext): Task {
  const title = taskHeading(id);
  return deriveTask(
    { ...BLANK, id, title, model: 'opus', prompt: null },
    'adviser',
    own,
    context,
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
