// Moves a new job to the user's checkout, where its project has turned out not to work in a worktree.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { changedAt } from '../../io/files';
import { switchTo, deleteBranchAt, branchOff } from '../../io/git/branch';
import { mergeInProgress, headTree } from '../../io/git/commit';
import { headCommit, currentBranch } from '../../io/git/head';
import { pathsBetween } from '../../io/git/trees';
import { jobFolderOf } from '../../io/store/job-folders';
import { appendEvents } from '../../io/store/journal';
import { usersWorkspace, type Workspace } from '../../io/workspace';
import { ANY_JOB } from '../../model/events';
import type { JobFolder } from '../../model/job-folder';
import { holdsJob } from '../../model/queries';
import { loadJob, loadRepoJob, type RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { setGoal } from '../job/new-job';
import { noteSteering } from '../job/steer';
import { withJobLock } from '../lock/job-lock';
import { needsUsersCheckout } from '../worktrees/furnish-job-folder';
import { launch } from './start-run';

/** Why a job that has no plan yet cannot stay in its folder. Null if it can. */
export function whyFolderFails({ repo, history: { baseline, brief, run } }: RepoJobView): string | null {
  const isTried = baseline && brief?.pending && baseline.at > (run?.startedAt ?? 0);
  const fails = isTried && jobFolderOf(repo)?.stage === 'bare' && needsUsersCheckout(baseline);
  return fails ? `The project cannot work in a worktree. ${baseline.noWorktrees}` : null;
}

/**
 * Starts such a job again in the user's checkout, on the same branch and with this process as its supervisor.
 * Null if the checkout holds another job, or the user has worked there since.
 */
export async function restartInCheckout(view: RepoJobView, why: string): Promise<Workspace | null> {
  const [{ brief, run }, folder] = [view.history, view.repo.jobFolder];
  const users = usersWorkspace(view);
  if (!brief || !run || !folder?.start || users === view) return null;
  const { start } = folder;
  return withJobLock(users, async (before) => {
    if (holdsJob(before.state) || (await hasMovedOn(before, folder))) return null;
    await switchTo(view.repo, null);
    await deleteBranchAt(view.repo, run.branch, start);
    await branchOff(before.repo, run.branch);
    const { goal, route, split, follows } = brief;
    const moved = await setGoal(before, { goal, route, split, follows });
    for (const steering of view.state.steering) noteSteering(moved, steering);
    await launch(loadRepoJob(moved), { options: run.options }, false);
    appendEvents(moved.repo.state, ANY_JOB, {
      type: 'run-noted',
      text: `It works in your checkout. ${why}`,
      lasts: true,
    });
    return users;
  });
}

async function hasMovedOn(users: RepoJobView, { start, from, madeAt }: JobFolder): Promise<boolean> {
  const { repo, root } = users;
  if (headCommit(repo) !== start || currentBranch(repo) !== from || mergeInProgress(repo)) return true;
  const dirty = await pathsBetween(repo, await headTree(repo), (await snapshotOf(users, repo)).tree);
  return dirty.some((path) => changedAt(repo.top, join(root, path)) > madeAt);
}

/** The workspace itself, unless its run has moved to the user's checkout, as its folder did not work. */
export function whereRunIs(workspace: Workspace): Workspace {
  const users = usersWorkspace(workspace);
  if (users === workspace) return workspace;
  const [own, theirs] = [workspace, users].map((each) => loadJob(each).history.run?.proc);
  return own && isDeepStrictEqual(own, theirs) ? users : workspace;
}
