import { join } from 'node:path';
import type { Config } from '../../model/config';
import { ANY_JOB, type EventBody, JOURNAL_VERSION } from '../../model/events';
import { CONFIG, type Job, type JobFiles, RECORD } from '../../model/job';
import { tasksOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { State, Task } from '../../model/state';
import { paddedId, taskName } from '../../model/display/format';
import { readConfig } from '../../plan/read-config';
import { readJob } from '../../plan/read-job';
import { headCommit } from '../../io/git/head';
import { exists, stillHolds } from '../../io/files';
import { appendEvents, readEvents } from '../../io/store/journal';
import { isAlive } from '../../io/process/process-identity';
import { readRecord } from '../../io/store/record-files';
import type { Repository, Workspace } from '../../io/workspace';
import { derive } from '../../state/derive';
import { type History, readHistory } from '../../state/history/history';
import type { Facts } from '../../state/task-status';
import { blankTask, type TaskHistory } from '../../state/history/task-history';

/** The job as it stands at one moment. */
export interface View extends Workspace {
  files: JobFiles;
  job: Job;
  config: Config;
  history: History;
  state: State;
}

/** A view that may be acted on: the workspace is in a repository. */
export interface Desk extends View {
  repo: Repository;
}

/** Only reads files, so it needs neither git nor trust. `asIf` are events that are about to be journalled. */
export function look<W extends Workspace>(workspace: W, asIf: EventBody[] = []): View & Pick<W, 'repo'> {
  const { root, repo } = workspace;
  const { files, problems } = readRecord(root);
  const settings = readConfig(files[CONFIG]);
  const read = readJob(files);
  const job = { ...read, problems: [...problems, ...settings.problems, ...read.problems] };
  const coming = asIf.map((body) => ({ v: JOURNAL_VERSION, at: Date.now(), job: ANY_JOB, ...body }));
  const history = readHistory(job, (repo ? readEvents(repo.state) : []).concat(coming));
  const facts: Facts = {
    now: Date.now(),
    alive: isAlive,
    holds: (path, print) => stillHolds(join(root, path), print),
    head: () => repo && headCommit(repo),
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

export function deskAt(workspace: Workspace): Desk {
  const { root, repo } = workspace;
  if (repo) return look({ root, repo });
  throw new Refusal(
    `${root} is not in a git repository, and Brigade needs git to tell what each piece changed. Run "git init" there; no commit is needed.`,
    'setup',
  );
}

export function record(desk: Desk, ...events: EventBody[]): void {
  appendEvents(desk.repo.state, desk.history.job, ...events);
}

/** Accepts `2` for `02`. */
export function taskIn(view: View, id: string): Task {
  const wanted = paddedId(id);
  const task = tasksOf(view.state).find((task) => task.id === wanted);
  if (task) return task;
  refuseWithoutJob(view);
  throw new Refusal(`The job has no ${taskName(wanted)}. "brigade status" lists what it has.`, 'setup');
}

export function refuseWithoutJob(view: View): void {
  if (view.job.kind !== 'none') return;
  const [problem] = view.job.problems;
  throw new Refusal(
    problem?.message ??
      `There is no job in ${view.root}: no .brigade/plan.md. Begin one with New job, or brigade plan "<goal>".${exists(join(view.root, RECORD, 'archive')) ? ' Earlier jobs and their reports are in .brigade/archive/.' : ''}`,
    'setup',
  );
}

export function historyOf(view: View, task: string): TaskHistory {
  return view.history.tasks.get(task) ?? blankTask();
}
