import type { Workspace } from '../../io/workspace';
import { runClaude } from '../agents/claude';
import { runCodex } from '../agents/codex';
import { auditIfPinned } from '../changes/audit-changes';
import { withJobLock } from '../lock/job-lock';
import type { Launch } from '../session/open-session';
import { noteSession } from '../session/spawn-session';
import { dropSubagentWorktrees } from '../worktrees/subagent-worktree';

/** Runs a session to its end from this process: in this terminal, or headless. */
export async function runSession(workspace: Workspace, launch: Launch): Promise<void> {
  const { session } = launch;
  const { reason, cause } = await (launch.codex
    ? runCodex(workspace, launch, launch.codex)
    : runClaude(workspace, launch));
  await withJobLock(workspace, async (view) => {
    await auditIfPinned(view, launch.task);
    const known = view.history.sessions.get(session);
    noteSession(workspace, launch, {
      type: 'ended',
      session,
      reason: (cause ? reason : known?.message) || reason || undefined,
      cause: known?.cause ?? cause,
    });
  });
  await dropSubagentWorktrees(workspace);
}
