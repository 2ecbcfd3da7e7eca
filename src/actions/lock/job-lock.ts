import { isWorktreeSpent } from '../../history/task-history';
import { takeBackMerge } from '../../io/git/merge';
import { migrateSnapshots } from '../../io/git/retain-trees';
import { removeAbandonedCopies } from '../../io/git/temporary-worktrees';
import { endTree } from '../../io/process/end-process';
import { isAlive } from '../../io/process/process-identity';
import { withMutex } from '../../io/store/mutex';
import type { Workspace } from '../../io/workspace';
import type { Intent } from '../../model/intent';
import { enforce } from '../base/enforce';
import { journal, journalFor, loadRepoJob, type RepoJobView } from '../base/job-view';
import { noteLastCost } from '../base/session-cost';
import { auditIfPinned, watchedTasks } from '../changes/audit-changes';
import { finishReplacing } from '../changes/replace-files';
import { noteRelocation, repairWorktree } from '../worktrees/relocate';
import { dropWorktree } from '../worktrees/task-worktree';

/**
 * Runs `work` on a fresh view while no other process holds the job's lock. It first recovers what dead
 * processes left behind. Keep slow work outside.
 */
export function withJobLock<T>(
  workspace: Workspace,
  work: (view: RepoJobView) => Promise<T> | T,
): Promise<T> {
  const { repo } = workspace.repo ? { repo: workspace.repo } : loadRepoJob(workspace);
  return withMutex(repo.state, 'journal', async () => {
    await noteRelocation(repo);
    await migrateSnapshots(repo);
    await removeAbandonedCopies(repo);
    let view = loadRepoJob(workspace);
    while (await recoverOne(view)) view = loadRepoJob(workspace);
    return work(view);
  });
}

/** `withJobLock` for an intent. It asks the rulebook again under the lock, since the job may have changed. */
export function whenAllowed<T>(
  workspace: Workspace,
  intent: Intent,
  work: (view: RepoJobView) => Promise<T> | T,
): Promise<T> {
  return withJobLock(workspace, (view) => {
    enforce(view, intent);
    return work(view);
  });
}

/** Cleans up one thing that a dead process or a finished worktree left. Returns whether there was one. */
async function recoverOne(view: RepoJobView): Promise<boolean> {
  const { history } = view;
  // First, since all that follows may read or delete a worktree.
  for (const [id, task] of history.tasks) if (await repairWorktree(view, id, task)) return true;
  // Files are replaced, and a branch is merged, only under the job's lock, so the process that began this is dead.
  if (history.replacing) {
    await finishReplacing(view, history.replacing);
    return true;
  }
  if (history.merging) {
    await takeBackMerge(view.repo, history.merging);
    journal(view, { type: 'merged-in', merge: null });
    return true;
  }
  for (const [id, task] of history.tasks) {
    if (task.checking && !isAlive(task.checking.proc)) {
      if (task.checkProcess) await endTree(task.checkProcess);
      journalFor(view, id, { type: 'check-dropped', task: id });
      return true;
    }
    const dead = task.sessions.find((session) => session.endedAt === null && !isAlive(session.proc));
    if (dead) {
      // An agent with no hooks outlives the process that ran it.
      if (!dead.agent.hasHooks && dead.launched) await endTree(dead.launched);
      if (task.idleSince === null) await auditIfPinned(view, id);
      noteLastCost(view, dead);
      journal(view, { type: 'ended', session: dead.id });
      return true;
    }
    if (task.pin && isWorktreeSpent(task)) {
      await dropWorktree(view, id, task.pin);
      return true;
    }
  }
  return false;
}

/** Looks for strays now. The editor calls it when files change. */
export function auditAll(workspace: Workspace): Promise<void> {
  return withJobLock(workspace, async (view) => {
    for (const id of watchedTasks(view)) await auditIfPinned(view, id);
  });
}
