import { ownedBy } from '../guards/file-writes';
import { isLockFile } from '../guards/lock-files';
import { projectChecksOf } from '../history/check-history';
import { approvalsOf, type History } from '../history/job-history';
import type { TaskHistory } from '../history/task-history';
import type { Config } from '../model/config';
import { taskHeading } from '../model/display/format';
import type { UsageWindow } from '../model/failure';
import type { Job } from '../model/job';
import { matcher } from '../model/path-patterns';
import { costOf, declaredChecks, piecesOf, tasksOf, wavesAndProof } from '../model/queries';
import { hasPassed, isBusy, isDone, isUnderWay, type State, type Task } from '../model/state';
import { awaitsPlanner, REVISION_KINDS } from '../model/steering';
import { BASELINE, isRunOfChecks, PLANNER, type TaskId, taskRef } from '../model/task-id';
import { addSteps } from '../rules/task-steps';
import { gatesOf, unplannedShipping } from './approvals';
import { checksSoFar, deriveProof, doubtBrokenPieces, overruledChecks } from './derive-checks';
import { deriveEarlierWork, deriveReview, reviewsOf } from './derive-review';
import { markRunOnTasks } from './derive-run';
import { deriveSpending } from './derive-spending';
import { type Assignment, BLANK, type DeriveContext, deriveTask, READY } from './derive-task';
import { deriveRemovedPieces, deriveWaves } from './derive-waves';
import { coverageProblems } from './route-coverage';
import type { Facts } from './task-status';
import { waitingOn } from './waiting-on-you';

/** Computes all that Brigade shows or acts on, from the job's files and the journal. */
export function derive(job: Job, history: History, config: Config, facts: Facts): State {
  const lastEntries = new Map(job.entries.map((entry) => [entry.task, entry]));
  let matchers: { id: TaskId; owns: (path: string) => boolean }[] | undefined;
  const context: DeriveContext = {
    facts,
    config,
    gates: gatesOf(job.pieces, history.brief?.route, approvalsOf(history)),
    lastEntry: (task) => lastEntries.get(task),
    owners(path) {
      matchers ??= job.pieces.map(({ id, owns }) => ({ id, owns: matcher(owns) }));
      return [...new Set(matchers.filter(({ owns }) => owns(path)).map(({ id }) => id))];
    },
  };

  const waves = deriveWaves(job, history, context);
  const reviews = reviewsOf(job).map((review) => deriveReview(review, waves, job, history, context));
  const { run, baseline } = history;
  const activeChecks = [...history.tasks]
    .filter(([id, { checking }]) => checking && isRunOfChecks(id) && facts.alive(checking.proc))
    .map(([id]) => id);
  const state: State = {
    kind: job.kind,
    hasFiles: job.hasFiles,
    goal: job.goal,
    waves,
    outline: job.outline,
    reviews,
    earlierWork: [],
    fixedEarlier: [],
    removed: deriveRemovedPieces(job, history, context),
    activeChecks,
    project: {
      checking: activeChecks.includes(BASELINE),
      commands: baseline ? projectChecksOf(history) : (declaredChecks(config, job) ?? []),
      before: baseline?.runs ?? null,
      refused: baseline?.refused ?? [],
      overruled: overruledChecks(history),
      setupFails: baseline?.setupFails ?? false,
      noWorktrees: (config.worktrees && baseline?.noWorktrees) || null,
      steps: [],
    },
    proof: null,
    worktrees: config.worktrees && !baseline?.noWorktrees,
    planner: derivePlanner(history, context),
    advisers: [...history.tasks]
      .filter(([id]) => taskRef(id).kind === 'adviser')
      .map(([id, own]) => deriveAdviser(id, own, context))
      .filter(({ session }) => session),
    problems: [...job.problems, ...coverageProblems(job, history.brief?.route)],
    plannerAndAdviserSpans: [...history.tasks]
      .filter(([id]) => id === PLANNER || taskRef(id).kind === 'adviser')
      .map(([id, own]) => ({ id, spans: deriveAdviser(id, own, context).spans })),
    route: history.brief?.route ?? null,
    gates: context.gates,
    unplannedShipping: unplannedShipping(job, history),
    waiting: [],
    decisions: history.decisions,
    steering: history.steering,
    awaitsRevision: history.steering.some(awaitsPlanner),
    hasOwnFolder: facts.hasOwnFolder,
    conflicts: history.openMerge?.conflicts ?? [],
    run: run && run.endedAt === null && !facts.alive(run.proc) ? { ...run, status: 'dead' } : run,
    awaitsRun: false,
    awaitsPlan: history.brief?.pending ?? false,
    usage: Object.fromEntries(
      Object.entries(facts.usage).filter(
        ([, window]: [string, UsageWindow?]) => window && window.resetsAt > facts.now,
      ),
    ),
    cost: costOf([...history.sessions.values()]),
    spending: deriveSpending(history),
  };
  const allChecks = (): string[] =>
    checksSoFar(history, job.kind === 'unsplit' ? job.reviews : piecesOf(state));
  state.proof = deriveProof(state, allChecks, history, context);
  const fixes = [...wavesAndProof(state), ...reviews].map(({ fix }) => fix);
  state.earlierWork = deriveEarlierWork(fixes, job, history, context);
  state.fixedEarlier = state.earlierWork
    .filter(({ status }) => status === 'verified')
    .flatMap(({ id }) => history.defectsToFix.get(history.tasks.get(id)?.pin?.basis ?? '') ?? []);
  doubtBrokenPieces(state);
  markChangedSince(state, history, facts);
  markRevised(state);
  markRunOnTasks(state, history);
  addSteps(state);
  return { ...state, waiting: waitingOn(state, history) };
}

function markRevised(state: State): void {
  if (state.steering.length === 0) return;
  const revision = state.steering.findLast((each) => each.revision)?.revision;
  for (const piece of piecesOf(state)) {
    const isRedone = state.steering.some(({ kind, task }) => kind === 'redo' && task === piece.id);
    piece.revised =
      REVISION_KINDS.find((kind) => revision?.[kind].includes(piece.id)) ?? (isRedone ? 'reopened' : null);
  }
}

function markChangedSince(state: State, history: History, facts: Facts): void {
  const begun = tasksOf(state).filter(({ status }) => isUnderWay(status));
  for (const task of begun.filter(({ status }) => hasPassed(status))) {
    const isLater = (other: Task): boolean =>
      other.workAt > task.workAt || (other.wave ?? 0) > (task.wave ?? Infinity);
    task.changedSince = Object.entries(history.tasks.get(task.id)?.fingerprints ?? {})
      .filter(([path, print]) => !isLockFile(path) && !facts.matchesFingerprint(path, print))
      .map(([path]) => path)
      .filter(
        (path) => !begun.some((other) => isLater(other) && ownedBy([...other.owns, ...other.adds])(path)),
      );
  }
}

function derivePlanner(history: History, context: DeriveContext): Task | null {
  const own = history.tasks.get(PLANNER);
  if (!own) return null;
  const assignment: Assignment = {
    ...BLANK,
    id: PLANNER,
    title: 'Planner',
    model: 'opus',
    prompt: null,
  };
  const task = deriveTask(assignment, 'planner', { ...own, change: null }, context, () => ({
    status: 'reported',
    note: '',
  }));
  const overtaken =
    [...history.sessions.values()].findLast(({ role }) => role !== 'adviser')?.role !== 'planner';
  return isDone(task.status) || (overtaken && !isBusy(task.status)) ? null : task;
}

function deriveAdviser(id: TaskId, own: TaskHistory, context: DeriveContext): Task {
  const title = taskHeading(id);
  return deriveTask(
    { ...BLANK, id, title, model: 'opus', prompt: null },
    'adviser',
    own,
    context,
    () => READY,
  );
}
