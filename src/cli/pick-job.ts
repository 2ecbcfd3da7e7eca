// Works out which of the repository's jobs a command means.
import type { JobView } from '../actions/base/job-view';
import { jobFoldersOf, jobsOf, jobName, begunAt, summaryOfJob } from '../actions/job-folders/list-jobs';
import { realTarget } from '../io/paths';
import { isInside } from '../io/process/platform';
import { findWorkspace, usersWorkspace, type Workspace } from '../io/workspace';
import { needWords, oneLine } from '../model/display/format';
import { HERE } from '../model/job-folder';
import { holdsJob } from '../model/queries';
import { Refusal } from '../model/refusal';
import type { Flags } from './confirm';
import { notePicked } from './job-hints';

export interface Wanted {
  /** Tells the jobs that the command makes sense for. */
  fits?: (job: JobView) => boolean;
  /** The command only reads, so where several fit, it takes the one that was begun last. */
  takesLatest?: boolean;
}

export const workspaceHere = (): Workspace => findWorkspace(process.cwd());

export function pickJob(
  { job: name }: Flags,
  { fits = () => true, takesLatest }: Wanted = {},
  from = workspaceHere(),
): Workspace {
  // Inside a job's own folder there is no doubt. Most repositories have no such folder at all.
  if (name === undefined && (from.repo?.jobFolder || jobFoldersOf(from).length === 0)) return from;
  const all = jobsOf(from);
  const chosen =
    name === undefined ? onlyFit(near(all, from), fits, takesLatest) : jobNamed(all, name, from, takesLatest);
  if (chosen) noteChoice(chosen, all, from);
  else
    notePicked(
      from,
      all.filter(({ state }) => holdsJob(state)),
      false,
    );
  return chosen ? { root: chosen.root, repo: chosen.repo } : from;
}

/** The jobs whose workspace holds the current one. In a monorepo, others need `--job`. */
const near = (jobs: JobView[], from: Workspace): JobView[] =>
  jobs.filter(({ repo }) => `${from.repo?.prefix}/`.startsWith(repo?.prefix ? `${repo.prefix}/` : ''));

/** Remembers the command's job, so that the commands which it suggests can name it. */
export function noteChoice(chosen: Workspace, all = jobsOf(chosen), from = chosen): void {
  const open = all.filter(({ state }) => holdsJob(state));
  const isOther = ({ root }: Workspace): boolean => root !== chosen.root;
  const close = near(open, from);
  notePicked(chosen, open.filter(isOther), close.some(isOther) || (close.length === 0 && all.length > 0));
}

function onlyFit(jobs: JobView[], fits: (job: JobView) => boolean, takesLatest = false): JobView | undefined {
  const open = jobs.filter(({ state }) => holdsJob(state));
  const fitting = open.filter(fits);
  const choice = fitting.length > 0 ? fitting : open;
  if (choice.length < 2 || takesLatest) return choice.toSorted((a, b) => begunAt(a) - begunAt(b)).at(-1);
  throw new Refusal(
    `There are several jobs. Add --job with one of these:\n${jobLines(choice).join('\n')}`,
    'setup',
  );
}

/** A job's name may be typed as its branch's. */
export const isNamed = (name: string, typed: string): boolean =>
  name === typed.replace(/^brigade\//, '').toLowerCase();

/** Only a command that reads takes the start of a name, since a job that is gone may have had all of it. */
function jobNamed(jobs: JobView[], name: string, from: Workspace, onlyReads = false): Workspace {
  const [alike, second] = jobs.filter((job) => onlyReads && jobName(job).startsWith(name));
  const found =
    name === HERE
      ? usersWorkspace(from)
      : (jobs.find((job) => isNamed(jobName(job), name)) ?? (second ? undefined : alike));
  if (found) return found;
  const choice = jobs.length > 0 ? ` The open jobs are:\n${jobLines(jobs).join('\n')}` : '';
  throw new Refusal(`There is no open job "${name}".${choice}`, 'setup');
}

export function jobLines(jobs: JobView[]): string[] {
  const rows = jobs.map(summaryOfJob);
  const width = Math.max(...rows.map(({ name }) => name.length));
  return rows.map(({ name, goal, progress, needsYou }) => {
    const needs = needsYou > 0 ? ` · ${needWords(needsYou)}` : '';
    return `  ${name.padEnd(width)}  ${progress}${needs}  ${oneLine(goal, 60)}`.trimEnd();
  });
}

/** Whether the command was typed somewhere in the job's own folder. */
export const isInFolderOf = ({ repo }: Workspace): boolean =>
  Boolean(repo?.jobFolder && isInside(repo.top, realTarget(process.cwd())));
