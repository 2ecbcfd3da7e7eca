import { passed } from '../../guards/check-failures';
import { taskHistory } from '../../history/job-history';
import { exists } from '../../io/files';
import { retainForGood, retainTrees } from '../../io/git/retain-trees';
import { keepInstall } from '../../io/git/spare-installs';
import { movedSubmodules } from '../../io/git/submodules';
import { toTop } from '../../io/git/trees';
import { linkOf } from '../../io/git/worktree-links';
import { addWorktree, commitOfTree, removeWorktree } from '../../io/git/worktrees';
import type { Tree } from '../../io/workspace';
import type { CheckRun, Pin } from '../../model/events';
import { Refusal } from '../../model/refusal';
import type { TaskId } from '../../model/task-id';
import { failureText } from '../../text/briefings';
import { journal, type RepoJobView } from '../base/job-view';
import type { RunLocation } from '../base/run-command';
import { snapshotOf, workingTreeOf } from '../base/task-folder';
import { unsnapshottedWork } from '../changes/ignored-work';
import { installInWorktree } from './install-dependencies';
import { findLocalFiles } from './untracked-files';

/** Makes a worktree that holds `tree` and the local files of `from`. Returns setup's result, if it ran. */
export async function makeWorktree(
  view: RepoJobView,
  where: RunLocation,
  from: Tree,
  tree: string,
): Promise<CheckRun | null> {
  const { repo } = view;
  await addWorktree(repo, where.tree.top, await commitOfTree(repo, tree));
  const now = await snapshotOf(view, from);
  const visible = new Set(Object.keys(now.unseen).map((path) => toTop(repo, path)));
  const local = await findLocalFiles(view, from.top, now.tree, { visible });
  return installInWorktree(view, where, local, view.state.worktrees);
}

/** Makes and sets up a task's worktree. This is slow, so it runs outside the job's lock. */
export async function prepareWorktree(view: RepoJobView, task: TaskId, pin: Pin): Promise<void> {
  const { repo } = view;
  const tree = workingTreeOf(view, pin);
  const where = { tree, task, timeoutSeconds: view.config.checkTimeoutSeconds };
  const run = await makeWorktree(view, where, repo, pin.base.tree);
  if (run && !passed(run)) {
    throw new Refusal(
      `Setup failed. Mend it, or set "setup" in .brigade/config.json.\n${failureText([run], 600)}`,
    );
  }
  // What setup changed is not the piece's doing.
  const base = await snapshotOf(view, tree, pin.contract.owns);
  await retainTrees(repo, base.tree);
  journal(view, { type: 'prepared', task, base });
}

/** More ignored files than this are a build's output, and are not saved. */
const MOST_IGNORED_SAVED = 500;

/** Saves the files of a task's worktree as a tree, and removes the worktree. Returns the saved tree. */
export async function dropWorktree(view: RepoJobView, task: TaskId, pin: Pin): Promise<string | null> {
  const { worktree, contract } = pin;
  if (!worktree) return null;
  const { landed, prepared } = taskHistory(view, task);
  let last = exists(`${worktree}/.git`)
    ? await snapshotOf(view, workingTreeOf(view, pin), contract.owns)
    : null;
  const ignored = last && prepared ? await unsnapshottedWork(view, task, pin, last.tree) : [];
  if (ignored.length > 0)
    last = await snapshotOf(view, workingTreeOf(view, pin), [
      ...contract.owns,
      ...ignored.slice(0, MOST_IGNORED_SAVED),
    ]);
  if (last) await (landed?.all ? retainTrees : retainForGood)(view.repo, last.tree);
  // No snapshot holds a nested repository, or a submodule's edits and commits, so those are left for the user.
  const moved = last && prepared ? await movedSubmodules(view.repo, pin.base.tree, last.tree) : [];
  const isRemoved = Object.keys(last?.unseen ?? {}).length + moved.length === 0;
  const offerInstall =
    isRemoved && landed?.all && linkOf(view.repo, worktree) === 'linked' && keepInstall(view.repo, worktree);
  if (isRemoved) await removeWorktree(view.repo, worktree);
  journal(view, { type: 'worktree-removed', task });
  if (offerInstall) offerInstall();
  return last?.tree ?? null;
}
