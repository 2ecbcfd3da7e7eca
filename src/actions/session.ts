import type { Workspace } from '../repo/workspace';
import { auditIfPinned } from './audit';
import { noteSession } from './bring-up';
import { runClaude } from './claude-session';
import { runCodex } from './codex-session';
import { exclusive } from './exclusive';
import type { Launch } from './launch';
import { dropSubagentWorktrees } from './subagent-worktree';

/** Runs a session to its end from this process: in this terminal, or headless. */
export async function runSession(workspace: Workspace, launch: Launch): Promise<void> {
  const { session } = launch;
  const { reason, cause } = await (launch.codex
    ? runCodex(workspace, launch, launch.codex)
    : runClaude(workspace, launch));
  await exclusive(workspace, async (desk) => {
    await auditIfPinned(desk, launch.task);
    const known = desk.history.sessions.get(session);
    noteSession(workspace, launch, {
      type: 'ended',
      session,
      reason: (cause ? reason : known?.message) || reason || undefined,
      cause: known?.cause ?? cause,
    });
  });
  await dropSubagentWorktrees(workspace);
}
