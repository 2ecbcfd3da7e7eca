// Decides where a run works: in the job that it goes on with, in the checkout, or in a new folder.
import { isAbsolute, join } from 'node:path';
import { readText } from '../../io/files';
import { isSameFolder } from '../../io/folder-identity';
import { holderOf, freeBranch, isAncestor, isDefaultBranch, forkPoint } from '../../io/git/branch';
import { currentBranch, headCommit } from '../../io/git/head';
import { resolveRevision } from '../../io/git/run-git';
import { type Workspace, usersWorkspace } from '../../io/workspace';
import { HERE, type FinishedJob } from '../../model/job-folder';
import { holdsJob } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { type JobView, loadRepoJob, type RepoJobView } from '../base/job-view';
import { jobsOf, jobName } from '../job-folders/list-jobs';
import type { FolderRequest } from '../job-folders/make-job-folder';
import { slugOfGoal } from '../job/job-branch';
import { type Brief, briefOf } from '../job/new-job';
import { goesOnWith, type RunRequest, withAnswers } from './run-request';

export type Place =
  /** `whyHere` says why a new job gets no folder of its own, if the person did not ask for that. */
  | { kind: 'present'; view: RepoJobView; request: RunRequest; whyHere?: string }
  /** `view` is the user's checkout. */
  | { kind: 'new-folder'; view: RepoJobView; request: RunRequest; brief: Brief; folder: FolderRequest };

export async function placeRun(workspace: Workspace, request: RunRequest): Promise<Place> {
  if (!request.job) return { kind: 'present', view: loadRepoJob(workspace), request };
  const view = loadRepoJob(usersWorkspace(workspace));
  const brief = withAnswers(briefOf(view, request.job), request);
  const open = jobsOf(view);
  const isSame = (job: JobView): boolean =>
    goesOnWith(job, brief.goal, request) &&
    job.repo?.prefix === view.repo.prefix &&
    job.history.brief?.follows?.archive === brief.follows?.archive &&
    !(request.here && job.repo.jobFolder);
  const same = open.findLast(isSame);
  if (same) return { kind: 'present', view: loadRepoJob(same), request: { ...request, job: undefined } };

  const followed = await followedBranch(view, brief.follows);
  const holder = followed && (await holderOf(view.repo, followed));
  if (holder && !isSameFolder(holder, view.repo.top)) {
    const kept = open.find(({ repo, state }) => repo && isSameFolder(repo.top, holder) && !holdsJob(state));
    if (kept) return { kind: 'present', view: loadRepoJob(kept), request };
    throw new Refusal(`${followed} is checked out in ${holder}. Follow it up from there.`);
  }
  const whyHere = holder ? `Your checkout is on ${followed}.` : request.here ? '' : whyNoFolder(view);
  if (whyHere !== null && followed && !holder)
    throw new Refusal(
      `To follow it up in your checkout, switch to ${followed} first. ${whyHere}`.trim(),
      'setup',
    );
  if (whyHere !== null) return { kind: 'present', view, request, whyHere };

  const wanted = request.name ?? (followed && brief.follows?.name) ?? (await slugOfGoal(view, brief.goal));
  const branch = followed ?? (await freeBranch(view.repo, `brigade/${wanted}`));
  const names = [HERE, ...open.map(jobName)];
  const base = followed ? wanted : branch.replace(/^brigade[/-]/, '');
  let name = base;
  for (let number = 2; names.includes(name); number++) name = `${base}-${number}`;
  const spec = !isAbsolute(brief.goal) && readText(join(view.root, brief.goal)) !== null ? brief.goal : null;
  return { kind: 'new-folder', view, request, brief, folder: { name, branch, isNew: !followed, spec } };
}

/** The branch that a follow-up goes on with. Null if that is gone or merged, or is the default branch. */
async function followedBranch(
  { repo }: RepoJobView,
  follows: FinishedJob | undefined,
): Promise<string | null> {
  const branch = follows?.branch;
  if (!branch || (await isDefaultBranch(repo, branch))) return null;
  const tip = await resolveRevision(repo.top, `refs/heads/${branch}`);
  const isMerged =
    tip &&
    currentBranch(repo) !== branch &&
    (await forkPoint(repo, tip)) === tip &&
    (await isAncestor(repo, tip, 'HEAD'));
  return tip && !isMerged ? branch : null;
}

function whyNoFolder({ config, repo }: RepoJobView): string | null {
  if (!config.worktrees) return 'Worktrees are turned off in .brigade/config.json.';
  return headCommit(repo) ? null : 'The repository has no commit yet to cut a folder from.';
}
