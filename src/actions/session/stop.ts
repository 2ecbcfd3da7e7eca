import { endTree } from '../../io/process/end-process';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import type { Cause } from '../../model/failure';
import { POLICIES } from '../../rules/retry-policy';
import { journal, loadRepoJob, type RepoJobView, taskHistory } from '../base/job-view';
import { auditIfPinned } from '../changes/audit-changes';
import { withJobLock } from '../lock/job-lock';
import { changeTicket } from './ticket';

/** Ends the task's sessions and its check. Call it under the mutex; it returns a fresh view. */
export async function closeSessions(
  view: RepoJobView,
  id: string,
  reason: string,
  cause: Cause = 'ended',
): Promise<RepoJobView> {
  const task = taskHistory(view, id);
  if (task.checking) {
    journal(view, { type: 'check-dropped', task: id });
    if (task.checkProcess) await endTree(task.checkProcess);
  }
  for (const session of task.sessions) {
    // A chat that the user opened is theirs to close, and may be reopened. Its ticket keeps it from working on.
    changeTicket(view, session.id, { closed: `${taskSubject(id)}: ${reason}` });
    if (session.endedAt !== null) continue;
    // Until it is launched, and for Codex throughout, its claim names the window or command that runs it.
    const agent = session.guarded && session.standIn !== 'codex' ? session.proc : session.launched;
    if (agent && session.mode !== 'adopted') await endTree(agent);
    await auditIfPinned(loadRepoJob(view), id);
    appendEvents(view.repo.state, session.job, {
      type: 'ended',
      session: session.id,
      reason: reason || undefined,
      cause,
    });
  }
  return loadRepoJob(view);
}

export function stop(
  workspace: Workspace,
  id: string,
  reason = POLICIES.stopped.says,
  cause: Cause = 'stopped',
): Promise<void> {
  return withJobLock(workspace, async (view) => {
    await closeSessions(view, id, reason, cause);
  });
}
