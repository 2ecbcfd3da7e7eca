import { removeAbandonedCopies } from '../../io/git/temporary-worktrees';
import { endTree } from '../../io/process/end-process';
import { withMutex } from '../../io/store/mutex';
import { isAlive } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import { isWorktreeSpent } from '../../state/history/task-history';
import { auditIfPinned, watchedTasks } from '../changes/audit-changes';
import { finishReplacing } from '../changes/replace-files';
import { type Desk, deskAt, record } from '../base/job-view';
import { dropWorktree } from '../worktrees/task-worktree';

/** Read, decide and append, with no other window or command in between. Long work belongs outside. */
export function exclusive<T>(workspace: Workspace, work: (desk: Desk) => Promise<T> | T): Promise<T> {
  const { repo } = workspace.repo ? { repo: workspace.repo } : deskAt(workspace);
  return withMutex(repo.state, 'journal', async () => {
    await removeAbandonedCopies(repo);
    let desk = deskAt(workspace);
    while (await mendOne(desk)) desk = deskAt(workspace);
    return work(desk);
  });
}

/** Any process may die at any moment. This puts right one thing that a dead one left, and says whether it did. */
async function mendOne(desk: Desk): Promise<boolean> {
  const { history } = desk;
  // Files are only replaced under the mutex, so whoever began this is gone.
  if (history.replacing) {
    await finishReplacing(desk, history.replacing);
    return true;
  }
  for (const [id, task] of history.tasks) {
    if (task.checking && !isAlive(task.checking.proc)) {
      if (task.checkProcess) await endTree(task.checkProcess);
      record(desk, { type: 'check-dropped', task: id });
      return true;
    }
    const dead = task.sessions.find((session) => session.endedAt === null && !isAlive(session.proc));
    if (dead) {
      // Codex outlives the process that ran it.
      if (dead.standIn === 'codex' && dead.launched) await endTree(dead.launched);
      if (task.idleSince === null) await auditIfPinned(desk, id);
      record(desk, { type: 'ended', session: dead.id });
      return true;
    }
    if (task.pin && isWorktreeSpent(task)) {
      await dropWorktree(desk, id, task.pin);
      return true;
    }
  }
  return false;
}

/** Looks for strays now. The editor calls it when files change. */
export function auditAll(workspace: Workspace): Promise<void> {
  return exclusive(workspace, async (desk) => {
    for (const id of watchedTasks(desk)) await auditIfPinned(desk, id);
  });
}
