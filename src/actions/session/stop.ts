import { POLICIES } from '../../rules/retry-policy';
import type { Cause } from '../../model/failure';
import { taskSubject } from '../../model/display/format';
import { endTree } from '../../io/process/end-process';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { auditIfPinned } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { changeTicket } from './ticket';
import { type Desk, deskAt, historyOf, record } from '../base/job-view';

/** Ends the task's sessions and its check. Call it under the mutex; it returns a fresh desk. */
export async function closeSessions(
  desk: Desk,
  id: string,
  reason: string,
  cause: Cause = 'ended',
): Promise<Desk> {
  const task = historyOf(desk, id);
  if (task.checking) {
    record(desk, { type: 'check-dropped', task: id });
    if (task.checkProcess) await endTree(task.checkProcess);
  }
  for (const session of task.sessions) {
    // A chat that the user opened is theirs to close, and may be reopened. Its ticket keeps it from working on.
    changeTicket(desk, session.id, { closed: `${taskSubject(id)}: ${reason}` });
    if (session.endedAt !== null) continue;
    // Until it is launched, and for Codex throughout, its claim names the window or command that runs it.
    const agent = session.guarded && session.standIn !== 'codex' ? session.proc : session.launched;
    if (agent && session.mode !== 'adopted') await endTree(agent);
    await auditIfPinned(deskAt(desk), id);
    appendEvents(desk.repo.state, session.job, {
      type: 'ended',
      session: session.id,
      reason: reason || undefined,
      cause,
    });
  }
  return deskAt(desk);
}

export function stop(
  workspace: Workspace,
  id: string,
  reason = POLICIES.stopped.says,
  cause: Cause = 'stopped',
): Promise<void> {
  return exclusive(workspace, async (desk) => {
    await closeSessions(desk, id, reason, cause);
  });
}
