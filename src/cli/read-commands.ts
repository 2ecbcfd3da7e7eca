// The commands that only read the job: status, lint, owner and report.
import { relative, resolve } from 'node:path';
import { type JobView, loadJob, refuseWithoutJob } from '../actions/base/job-view';
import { loadCurrentJob } from '../actions/changes/current-job';
import { readText } from '../io/files';
import { realTarget, slashed } from '../io/paths';
import { isInside } from '../io/process/platform';
import { isTrusted } from '../io/store/trust';
import { usersRoot, type Workspace } from '../io/workspace';
import { count } from '../model/display/format';
import { outcomeOf } from '../model/display/summary';
import { type Job, JOB_DIR } from '../model/job';
import { ownersOf } from '../model/path-patterns';
import { isFinished } from '../model/queries';
import { Refusal } from '../model/refusal';
import { readLonePlan } from '../plan/read-job';
import { reportOf } from '../text/report';
import type { Flags } from './confirm';
import { otherJobs, withJobFlag } from './job-hints';
import { type Wanted, jobLines, pickJob } from './pick-job';
import { paint, printJson, printJsonAndEnd, say, show } from './print';
import { problemsJson, statusJson } from './status-json';
import { problemLine, statusLines } from './status-text';

/** Turns a path that was typed in the current folder into one relative to the workspace. */
export function inWorkspace(workspace: Workspace, typed: string): string {
  const file = resolve(realTarget(process.cwd()), typed.replaceAll('\\', '/'));
  // A path in the user's checkout means the same one in a job's own folder.
  const root = isInside(workspace.root, file) ? workspace.root : usersRoot(workspace);
  const path = slashed(relative(root, isInside(root, file) ? file : realTarget(file)));
  return /[\\/]$/.test(typed) ? `${path}/` : path;
}

/** The job as git has it now. In a folder that is not trusted, no git is run. */
async function currentJob(workspace: Workspace): Promise<JobView> {
  // Where git fails or is missing, the last comparison is shown.
  const current =
    workspace.repo && isTrusted(workspace) && (await loadCurrentJob(workspace).catch(() => null));
  return current || loadJob(workspace);
}

/** For commands about files, which mean those of the checkout if that has a job. */
const OWN_FIRST: Wanted = { fits: ({ repo }) => !repo?.jobFolder, takesLatest: true };

/** Says which job was shown, where it has a folder of its own or there are others. */
function whereLines({ repo, root }: JobView): string[] {
  const own =
    repo?.jobFolder && `This is the job ${repo.jobFolder.name}, on ${repo.jobFolder.branch} in ${root}`;
  const others = otherJobs().length > 0 ? ['Other jobs, which --job picks:', ...jobLines(otherJobs())] : [];
  const lines = [...(own ? [own] : []), ...others];
  return lines.length > 0 ? ['', ...lines.map((line) => paint('dim', line))] : [];
}

export async function status(flags: Flags): Promise<number> {
  const view = await currentJob(pickJob(flags, { takesLatest: true }));
  if (flags.json) printJsonAndEnd(statusJson(view));
  else show([...statusLines(view.state), ...whereLines(view)]);
  return 0;
}

/** `typed` names a plan to look at in place of the job. */
export function lint(flags: Flags, typed?: string): number {
  const view = loadJob(pickJob(flags, OWN_FIRST));
  const other = typed === undefined ? null : planNamed(view, typed);
  const { pieces, problems } = other ?? { pieces: view.job.pieces, problems: view.state.problems };
  if (!other && problems.length === 0) refuseWithoutJob(view);
  if (flags.json) printJson({ problems: problemsJson(problems) });
  else if (problems.length > 0) show(problems.map(problemLine));
  else
    say(
      !other && view.job.kind === 'unsplit'
        ? 'No problems. The job was done in one session.'
        : `No problems in ${count(pieces.length, 'piece')}.`,
    );
  return problems.some(({ severity }) => severity === 'error') ? 1 : 0;
}

/** Reads a file as a plan. Null for the job's folder or one of its files, which are linted as a whole. */
function planNamed(view: JobView, typed: string): Pick<Job, 'pieces' | 'problems'> | null {
  const file = inWorkspace(view, typed).replace(/\/$/, '');
  if (file === '' || file === JOB_DIR || file in view.files) return null;
  const text = readText(resolve(typed));
  if (text === null) throw new Refusal(`${resolve(typed)} is not a file that can be read.`, 'setup');
  return readLonePlan(text, file, typed);
}

export function owner(paths: string[], flags: Flags): number {
  const view = loadJob(pickJob(flags, OWN_FIRST));
  refuseWithoutJob(view);
  const owners = paths.map((typed) => [typed, ownersOf(view.job.pieces, inWorkspace(view, typed))] as const);
  if (flags.json) printJson(Object.fromEntries(owners));
  else for (const [path, ids] of owners) say(`${path}\t${ids.join(', ') || 'no piece'}`);
  return 0;
}

export async function report(flags: Flags): Promise<number> {
  const view = await currentJob(
    pickJob(flags, { fits: ({ state }) => state.run !== null, takesLatest: true }),
  );
  if (!view.state.run) refuseWithoutJob(view);
  if (flags.json) printJson({ outcome: outcomeOf(view.state, isFinished(view.state)), ...statusJson(view) });
  else {
    const { redacted } = await import('../actions/base/find-secrets');
    // Finding the `.env` files runs git, which waits until the folder is trusted.
    const searched = isTrusted(view) ? view : { ...view, repo: null };
    say(withJobFlag(await redacted(searched, reportOf(view.state))).trimEnd());
    show(whereLines(view));
  }
  return 0;
}
