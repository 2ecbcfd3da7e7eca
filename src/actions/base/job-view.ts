// Loads a job from disk, looks up its tasks and waves, and appends to its journal.
import { join } from 'node:path';
import { type History, readHistory } from '../../history/job-history';
import { exists, matchesFingerprint } from '../../io/files';
import { headCommit } from '../../io/git/head';
import { isAlive } from '../../io/process/process-identity';
import { type Relocation, relocationOf } from '../../io/store/home';
import { appendEvents, readEvents } from '../../io/store/journal';
import { parsedOnce } from '../../io/store/parsed-jobs';
import { readRecord } from '../../io/store/record-files';
import { lastUsage } from '../../io/store/usage';
import type { Repository, Workspace } from '../../io/workspace';
import type { Config } from '../../model/config';
import { ANY_JOB, type EventBody, JOURNAL_VERSION } from '../../model/events';
import { CONFIG, type Job, JOB_DIR, type JobFiles } from '../../model/job';
import { taskWithId, waveWithNumber } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { State, Task, Wave } from '../../model/state';
import { BASELINE, PLANNER, type TaskId, taskName } from '../../model/task-id';
import { readConfig } from '../../plan/read-config';
import { readJob } from '../../plan/read-job';
import { derive } from '../../state/derive';
import type { Facts } from '../../state/task-status';
import { defectFiles } from './defect-files';

/** The job as it stands at one moment. */
export interface JobView extends Workspace {
  files: JobFiles;
  job: Job;
  config: Config;
  history: History;
  state: State;
}

/** A `JobView` of a workspace that is in a git repository. Actions need one. */
export interface RepoJobView extends JobView {
  repo: Repository;
}

/**
 * Reads the record and the journal, and derives the state. It needs neither git nor trust. `asIf` are events
 * to apply as if they were already journalled.
 */
export function loadJob<W extends Workspace>(
  workspace: W,
  asIf: EventBody[] = [],
): JobView & Pick<W, 'repo'> {
  const { root, repo } = workspace;
  const { files, problems } = readRecord(root);
  const settings = readConfig(files[CONFIG]);
  const read = parsedOnce(root, files, readJob);
  const job = { ...read, problems: [...problems, ...settings.problems, ...read.problems] };
  const coming = [...unnotedRelocation(repo), ...asIf].map((body) => ({
    v: JOURNAL_VERSION,
    at: Date.now(),
    job: ANY_JOB,
    ...body,
  }));
  const history = readHistory(job, (repo ? readEvents(repo.state) : []).concat(coming));
  const facts: Facts = {
    now: Date.now(),
    usage: repo ? lastUsage(repo.state) : {},
    hasOwnFolder: repo?.jobFolder !== undefined,
    alive: isAlive,
    matchesFingerprint: (path, print) => matchesFingerprint(join(root, path), print),
    head: () => repo && headCommit(repo),
    ...defectFiles(workspace),
  };
  return {
    root,
    repo,
    files,
    job,
    config: settings.config,
    history,
    state: derive(job, history, settings.config, facts),
  };
}

/**
 * A move or a copy holds before any action has journalled it, so that a copy never shows the original's run.
 */
function unnotedRelocation(repo: Repository | null): EventBody[] {
  const found = repo && relocationOf(repo);
  return found ? [{ type: 'relocated', from: found.from, copied: found.kind !== 'moved' }] : [];
}

export const twinWords = ({ from }: Relocation): { text: string; fix: string } => ({
  text: `This folder is a copy of ${from}, and still shares its branch, index and job.`,
  fix: 'Work in that folder, or make a separate one with "git worktree add" or "git clone".',
});

/** A twin has no journal of its own, so whatever is done in it would be done to the original's job. */
export function refuseTwin(relocation: Relocation | null): void {
  if (relocation?.kind !== 'twin') return;
  const { text, fix } = twinWords(relocation);
  throw new Refusal(`${text} ${fix}`, 'setup');
}

export function loadRepoJob(workspace: Workspace): RepoJobView {
  const { root, repo } = workspace;
  refuseTwin(repo && relocationOf(repo));
  if (repo) return loadJob({ root, repo });
  throw new Refusal(
    `${root} is not in a git repository, and Brigade needs git to tell what each piece changed. Run "git init" there; no commit is needed.`,
    'setup',
  );
}

export function journal(view: RepoJobView, ...events: EventBody[]): void {
  appendEvents(view.repo.state, view.history.job, ...events);
}

/** Journals a task's events. The planner's and baseline's go under `ANY_JOB`: the job may have no id yet. */
export function journalFor(view: RepoJobView, task: TaskId, ...events: EventBody[]): void {
  appendEvents(
    view.repo.state,
    task === PLANNER || task === BASELINE ? ANY_JOB : view.history.job,
    ...events,
  );
}

export function findWave(view: JobView, number: number | undefined): Wave {
  const wave = waveWithNumber(view.state, number);
  if (wave) return wave;
  throw new Refusal(`The job has no wave ${number}.`, 'setup');
}

export function findTask(view: JobView, id: TaskId | undefined): Task {
  if (!id) throw new Refusal('Name a piece.', 'setup');
  const task = taskWithId(view.state, id);
  if (task) return task;
  refuseWithoutJob(view);
  throw new Refusal(`The job has no ${taskName(id)}. "brigade status" lists what it has.`, 'setup');
}

export function refuseWithoutJob(view: JobView): void {
  if (view.job.kind !== 'none') return;
  const [problem] = view.job.problems;
  if (!problem && view.state.awaitsPlan)
    throw new Refusal('The job has no plan yet. "brigade status" shows what is next.', 'setup');
  throw new Refusal(
    problem?.message ??
      `There is no job in ${view.root}: no .brigade/plan.md. Begin one with New job, or brigade plan "<goal>".${exists(join(view.root, JOB_DIR, 'archive')) ? ' Earlier jobs and their reports are in .brigade/archive/.' : ''}`,
    'setup',
  );
}
