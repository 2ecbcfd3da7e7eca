// The commands about whole jobs: jobs, follow-up, update, checkout and discard.
import { enforce } from '../actions/base/enforce';
import { type JobView, loadJob } from '../actions/base/job-view';
import { loadCurrentJob } from '../actions/changes/current-job';
import {
  goneJobsOf,
  jobsOf,
  finishedJobsOf,
  summaryOfJob,
  branchOf,
  jobName,
  jobFoldersOf,
} from '../actions/job-folders/list-jobs';
import { checkOutFinished, checkOutJob } from '../actions/job/check-out';
import { commentsGoal } from '../actions/job/follow-up';
import { discardGoneJob, discardJob } from '../actions/job/put-away';
import { updateJob, optionsToGoOn } from '../actions/job/update';
import { startRun } from '../actions/unattended/start-run';
import { type Workspace, usersRoot } from '../io/workspace';
import { oneLine } from '../model/display/format';
import { discardWords, updateWords } from '../model/display/steering';
import type { FinishedJob } from '../model/job-folder';
import { isFinished } from '../model/queries';
import { Refusal } from '../model/refusal';
import { rule } from '../rules/rulebook';
import { confirm, type Flags, trusted } from './confirm';
import { isInFolderOf, isNamed, workspaceHere, jobLines, pickJob } from './pick-job';
import { printJson, plain, paint, show, say } from './print';
import { type RunFlags, run, seeRunThrough } from './run-commands';
import { statusJson } from './status-json';

/** How many finished jobs are listed. */
const MOST_FINISHED = 5;

export function jobs(flags: Flags): number {
  const here = workspaceHere();
  const open = jobsOf(here);
  const finished = finishedJobsOf(here, open);
  const gone = goneJobsOf(here);
  if (flags.json) {
    printJson({
      jobs: open.map((view) => ({
        ...summaryOfJob(view),
        folder: view.root,
        finished: isFinished(view.state),
        run: view.state.run?.status ?? null,
      })),
      finished: finished.map(({ name, goal, branch, archive }) => ({ name, goal, branch, archive })),
      gone: gone.map(({ name, branch }) => ({ name, branch })),
    });
    return 0;
  }
  const where = (view: JobView): string =>
    `      ${[branchOf(view), view.root].filter(Boolean).join(' in ')}`;
  const rows = jobLines(open).flatMap((line, at) => [
    plain(line),
    ...open.slice(at, at + 1).map((view) => paint('dim', where(view))),
  ]);
  const past = finished
    .slice(0, MOST_FINISHED)
    .map(({ name, goal, branch }) => plain(`  ${name}  ${branch ?? 'no branch'}  ${oneLine(goal, 60)}`));
  show([
    ...(rows.length > 0 ? rows : ['There is no open job. brigade run "<goal>" starts one.']),
    ...gone.map(({ name, branch }) =>
      plain(`  ${name}  Its folder was deleted. "brigade discard --job ${name}" frees ${branch}.`),
    ),
    ...(past.length > 0 ? ['', paint('bold', 'Finished, and ready for "brigade follow-up":'), ...past] : []),
  ]);
  return 0;
}

/** The finished job that is named, or else that of the branch here, or else the last. */
function finishedJob({ job: name }: Flags): FinishedJob | undefined {
  const here = workspaceHere();
  const open = jobsOf(here);
  const finished = finishedJobsOf(here, open);
  if (name === undefined) return finished.find(({ branch }) => branch === branchOf(here)) ?? finished[0];
  return finished.find((job) => isNamed(job.name, name));
}

export async function followUp(text: string, flags: RunFlags & { comments?: boolean }): Promise<number> {
  const follows = finishedJob(flags);
  if (!follows)
    throw new Refusal(
      `There is no finished job${flags.job ? ` "${flags.job}"` : ''} to follow up. For one that is still open, use "brigade change".`,
      'setup',
    );
  if (!text && !flags.comments)
    throw new Refusal('Say what more to do, name a file, or add --comments.', 'setup');
  const comments = flags.comments && (await commentsGoal(await trusted(workspaceHere(), flags), follows));
  // Other people wrote them, so they are shown even with --json.
  if (comments && flags.json) process.stderr.write(`${plain(comments)}\n`);
  return run([text, comments].filter(Boolean).join('\n\n'), { ...flags, job: undefined }, follows);
}

const hasFolder = ({ state }: JobView): boolean => state.hasOwnFolder;

export async function update(
  branch: string | undefined,
  flags: Flags & { detach?: boolean },
): Promise<number> {
  const workspace = await trusted(
    pickJob(flags, { fits: ({ state }) => rule(state, { verb: 'update' }).kind === 'allowed' }),
    flags,
  );
  const view = await loadCurrentJob(workspace);
  enforce(view, { verb: 'update' });
  await confirm(updateWords(branch), 'Update the job?', flags);
  const { message, isMerged } = await updateJob(workspace, branch);
  if (!flags.json) say(message);
  if (isMerged)
    return seeRunThrough(
      await startRun(workspace, { options: optionsToGoOn(view.state) }, flags.detach ?? false),
      flags,
    );
  if (flags.json) printJson({ ...statusJson(view), message });
  return 0;
}

function report(message: string, flags: Flags): number {
  if (flags.json) printJson({ message });
  else say(message);
  return 0;
}

/** The job's folder, also where Finish has kept it. Its removal must not leave the person's shell in it. */
async function folderToClose(flags: Flags): Promise<Workspace> {
  const here = workspaceHere();
  const [only, second] = jobFoldersOf(here);
  const workspace = only && !second && flags.job === undefined ? only : pickJob(flags, { fits: hasFolder });
  if (isInFolderOf(workspace))
    throw new Refusal(`That removes the folder that you are in. Run it from ${usersRoot(here)}.`, 'setup');
  return trusted(workspace, flags);
}

export async function checkOut(flags: Flags): Promise<number> {
  const here = await trusted(workspaceHere(), flags);
  const hasItsFolder = jobFoldersOf(here).some((job) => isNamed(jobName(job), flags.job ?? jobName(job)));
  const finished = !hasItsFolder && finishedJob(flags);
  if (finished) return report(await checkOutFinished(here, finished), flags);
  const job = await folderToClose(flags);
  enforce(loadJob(job), { verb: 'check-out' });
  if (flags.job === undefined)
    await confirm(
      `Your checkout switches to the branch of ${jobName(job)}, and that job moves there.`,
      'Check it out?',
      flags,
    );
  return report(await checkOutJob(job, here), flags);
}

export async function discard(flags: Flags): Promise<number> {
  const here = await trusted(workspaceHere(), flags);
  const gone = goneJobsOf(here).find(({ name }) => isNamed(name, flags.job ?? ''));
  if (gone && here.repo) return report(await discardGoneJob(here.repo, gone), flags);
  const workspace = await folderToClose(flags);
  enforce(loadJob(workspace), { verb: 'discard' });
  await confirm(discardWords(jobName(workspace)), 'Discard it?', flags);
  return report(await discardJob(workspace), flags);
}
