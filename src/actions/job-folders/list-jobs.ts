// Finds the jobs of a repository: the one in the user's checkout, and those in folders of their own.
import { exists } from '../../io/files';
import { currentBranch } from '../../io/git/head';
import { finishedJobs } from '../../io/store/finished-jobs';
import { jobFolderOf, notedJobFolders, openJobFolders } from '../../io/store/job-folders';
import { usersWorkspace, type Workspace } from '../../io/workspace';
import { oneLine } from '../../model/display/format';
import { progressWords } from '../../model/display/summary';
import { HERE, type FinishedJob, type JobFolder, type JobSummary } from '../../model/job-folder';
import { holdsJob, allThatNeedsYou } from '../../model/queries';
import { type JobView, loadJob } from '../base/job-view';

export const jobName = ({ repo }: Workspace): string => repo?.jobFolder?.name ?? HERE;

/** The folders of the jobs that work beside the user's checkout, oldest first. It needs no git or trust. */
export function jobFoldersOf({ repo }: Workspace): Workspace[] {
  return repo ? openJobFolders(repo) : [];
}

/** The jobs whose folder somebody has deleted. Git still holds their branches for those folders. */
export const goneJobsOf = ({ repo }: Workspace): JobFolder[] =>
  repo ? notedJobFolders(repo).filter(({ top, stage }) => stage !== 'unlisted' && !exists(top)) : [];

/** The checkout's job, if it has one, and then those in folders. */
export function jobsOf(workspace: Workspace): JobView[] {
  const users = usersWorkspace(workspace);
  const here = users.repo?.jobFolder ? [] : [loadJob(users)].filter(({ state }) => holdsJob(state));
  return [...here, ...jobFoldersOf(workspace).map((folder) => loadJob(folder))];
}

/** The finished jobs that can be followed up, the newest first. One whose branch has a job again is left out. */
export function finishedJobsOf({ repo }: Workspace, open: JobView[]): FinishedJob[] {
  const taken = open.filter(({ state }) => holdsJob(state) && state.run).map(branchOf);
  return repo ? finishedJobs(repo).filter(({ branch }) => !taken.includes(branch)) : [];
}

export const branchOf = ({ repo }: Workspace): string | null => repo && currentBranch(repo);

export function summaryOfJob(view: JobView): JobSummary {
  const { state, history } = view;
  return {
    name: jobName(view),
    goal: oneLine(state.goal || (history.brief?.goal ?? '')),
    branch: branchOf(view),
    progress: progressWords(state),
    needsYou: allThatNeedsYou(state).amount,
  };
}

/** When the job's latest run began, or else the job itself. */
export const begunAt = ({ state, history }: JobView): number =>
  state.run?.startedAt ?? history.start?.at ?? 0;

/** False once a job's own folder is being removed, or is gone. */
export const isListed = ({ root, repo }: Workspace): boolean =>
  exists(root) && (!repo || (jobFolderOf(repo)?.stage ?? 'unlisted') !== 'unlisted');
