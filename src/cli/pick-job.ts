// Works out which of the repository's jobs a command means.
import type { JobView } from '../actions/base/job-view';
import { jobFoldersOf, jobsOf, jobName, begunAt, summaryOfJob } from '../actions/job-folders/list-jobs';
import { findWorkspace, usersWorkspace, type Workspace } from '../io/workspace';
import { needWords, oneLine } from '../model/display/format';
import { HERE } from '../model/job-folder';
import { holdsJob } from '../model/queries';
import { Refusal } from '../model/refusal';
import type { Flags } from './confirm';

export interface Wanted {
  /** Tells the jobs that the command makes sense for. */
  fits?: (job: JobView) => boolean;
  /** The command only reads, so where several fit, it takes the one that was begun last. */
  takesLatest?: boolean;
}

let picked: { name: string; others: JobView[] } | null = null;

/** The other jobs, where the command had a choice. */
export const otherJobs = (): JobView[] => picked?.others ?? [];

/** Adds `--job` to each `brigade` command in a text, where it would be needed. */
export function withJobFlag(text: string): string {
  if (!picked) return text;
  const { name } = picked;
  return text.replace(
    /(?<=^|["`]|Next: |, (?:or )?)brigade (?=[a-z])(?!plan |jobs|trust|doctor)/gm,
    () => `brigade --job ${name} `,
  );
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
  const chosen = name === undefined ? onlyFit(near(all, from), fits, takesLatest) : jobNamed(all, name, from);
  if (chosen) noteChoice(chosen, all, from);
  return chosen ? { root: chosen.root, repo: chosen.repo } : from;
}

/** The jobs whose workspace holds the current one. In a monorepo, others need `--job`. */
const near = (jobs: JobView[], from: Workspace): JobView[] =>
  jobs.filter(({ repo }) => `${from.repo?.prefix}/`.startsWith(repo?.prefix ? `${repo.prefix}/` : ''));

/** Remembers the command's job, so that the commands which it suggests can name it. */
export function noteChoice(chosen: Workspace, all = jobsOf(chosen), from = chosen): void {
  const open = near(all, from).filter(({ state }) => holdsJob(state));
  const others = open.filter(({ root }) => root !== chosen.root);
  picked =
    others.length > 0 || (open.length === 0 && all.length > 0) ? { name: jobName(chosen), others } : null;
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

/** The one of these whose name it is, or else the only one whose name starts so. */
export function byName<T>(items: T[], nameOf: (item: T) => string, typed: string): T | undefined {
  const name = typed.replace(/^brigade\//, '').toLowerCase();
  const alike = items.filter((item) => name && nameOf(item).startsWith(name));
  return items.find((item) => nameOf(item) === name) ?? (alike.length === 1 ? alike[0] : undefined);
}

function jobNamed(jobs: JobView[], name: string, from: Workspace): Workspace {
  const found = name === HERE ? usersWorkspace(from) : byName(jobs, jobName, name);
  if (found) return found;
  const choice =
    jobs.length > 0 ? ` The open jobs are:\n${jobLines(jobs).join('\n')}` : ' There is no open job.';
  throw new Refusal(`"${name}" names no single open job.${choice}`, 'setup');
}

export function jobLines(jobs: JobView[]): string[] {
  const rows = jobs.map(summaryOfJob);
  const width = Math.max(...rows.map(({ name }) => name.length));
  return rows.map(({ name, goal, progress, needsYou }) => {
    const needs = needsYou > 0 ? ` · ${needWords(needsYou)}` : '';
    return `  ${name.padEnd(width)}  ${progress}${needs}  ${oneLine(goal, 60)}`.trimEnd();
  });
}
