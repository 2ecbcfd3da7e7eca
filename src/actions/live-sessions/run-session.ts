import { readTicket, sessionFolder } from '../../io/store/session-files';
import { noteUsage } from '../../io/store/usage';
import { keepTranscript } from '../../io/store/transcripts';
import type { Workspace } from '../../io/workspace';
import { loadRepoJob } from '../base/job-view';
import { auditIfPinned } from '../changes/audit-changes';
import { withJobLock } from '../lock/job-lock';
import { onTurnEnd } from '../roles/end-of-turn';
import type { Launch } from '../session/open-session';
import { noteSession, sessionOf, spawnSession } from '../session/spawn-session';
import { dropSubagentWorktrees } from '../worktrees/subagent-worktree';
import { noteLastCost } from '../base/session-cost';

/** Runs a session to its end from this process: in this terminal, or headless. */
export async function runSession(workspace: Workspace, launch: Launch): Promise<void> {
  const { session } = launch;
  const { reason, cause } = await launch.run({
    spawn: (start) => spawnSession(workspace, launch, start),
    note: (event) => noteSession(workspace, launch, event),
    noteUsage: (usage) => void (workspace.repo && noteUsage(workspace.repo.state, usage)),
    session: () => sessionOf(workspace, launch),
    endTurn: (message) =>
      onTurnEnd(workspace, readTicket(sessionFolder(loadRepoJob(workspace).repo.state, session)), message),
  });
  await withJobLock(workspace, async (view) => {
    await auditIfPinned(view, launch.task);
    const known = view.history.sessions.get(session);
    if (known?.resumeCount === launch.resumeCount) noteLastCost(view, known);
    if (known?.chat) keepTranscript(sessionFolder(view.repo.state, session), known.chat.transcript);
    noteSession(workspace, launch, {
      type: 'ended',
      session,
      reason: (cause ? reason : known?.message) || reason || undefined,
      cause: known?.cause ?? cause,
    });
  });
  await dropSubagentWorktrees(workspace);
}
