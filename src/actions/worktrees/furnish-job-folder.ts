// Gives a job's own folder what a checkout has beside its commit: local files and dependencies.
import { isLockFile } from '../../guards/lock-files';
import { headTree } from '../../io/git/commit';
import { diffTrees } from '../../io/git/trees';
import { putBackToHead } from '../../io/git/worktrees';
import { jobFolderOf } from '../../io/store/job-folders';
import { usersWorkspace } from '../../io/workspace';
import type { Baseline } from '../../model/events';
import { PLANNER } from '../../model/task-id';
import { journalFor, loadRepoJob, type RepoJobView } from '../base/job-view';
import type { Runner } from '../base/run-command';
import { snapshotOf } from '../base/task-folder';
import { makePin } from '../changes/pin';
import { installInWorktree } from './install-dependencies';
import { findLocalFiles } from './untracked-files';

/** The user's checkout, while the job's folder has yet to show that it works as that does. Else null. */
export function checkoutToMatch(view: RepoJobView): RepoJobView | null {
  const users = usersWorkspace(view);
  return jobFolderOf(view.repo)?.stage === 'bare' && users !== view ? loadRepoJob(users) : null;
}

/** This is slow, so it runs outside the job's lock. After a kill it can simply be done again. */
export async function furnishJobFolder(view: RepoJobView, users: RepoJobView, runner: Runner): Promise<void> {
  const { repo } = view;
  const local = await findLocalFiles(view, users.repo.top, (await snapshotOf(users, users.repo)).tree);
  await installInWorktree(view, { ...runner, tree: repo }, local, true);
  // A lock file that setup has changed would pass for an edit of the user's, and so never be committed.
  const changed = await diffTrees(repo, await headTree(repo), (await snapshotOf(view, repo)).tree);
  await putBackToHead(
    repo,
    changed.filter(({ path }) => isLockFile(path)),
  );
  // The job begins from the folder as it is now.
  const pin = await makePin(view, PLANNER, { contract: { owns: [], checks: [] }, basis: '' });
  journalFor(view, PLANNER, { type: 'pinned', task: PLANNER, pin });
}

/** Whether a baseline shows that the project cannot work in a worktree, even with borrowed dependencies. */
export const needsUsersCheckout = ({ runs, setupFails, noWorktrees }: Baseline): boolean =>
  noWorktrees !== null &&
  (!setupFails || runs.some(({ inCheckout }) => inCheckout) || !runs.some(({ exit }) => exit === 0));
