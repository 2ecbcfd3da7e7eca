import { type HookEvent, NO_REPLY, type Reply, type Stop } from '../../agents/claude/hook-events';
import { appendEvents } from '../../io/store/journal';
import { readTicket } from '../../io/store/session-files';
import { openWorkspace, type Workspace } from '../../io/workspace';
import { worksOnFiles } from '../../model/queries';
import { messageOf } from '../../model/refusal';
import type { Ticket } from '../../model/ticket';
import { auditIfPinned } from '../changes/audit-changes';
import { verify } from '../checks/verify';
import { withJobLock } from '../lock/job-lock';
import { onTurnEnd } from '../roles/end-of-turn';
import { mergeSubagentWork } from '../worktrees/subagent-merge';
import { addSubagentWorktree, dropSubagentWorktrees } from '../worktrees/subagent-worktree';
import { noteJudgedTurn, waitForBackground } from './background-wait';

/** Handles the hook events that need git or the whole job. The small hook program delegates them here. */
export async function onHook(folder: string, event: HookEvent): Promise<Reply> {
  const ticket = readTicket(folder);
  const workspace = openWorkspace(ticket.workspace);
  try {
    switch (event.kind) {
      case 'stop':
        return await onStop(workspace, ticket, event);
      case 'worktree-wanted':
        return { kind: 'worktree', path: await addSubagentWorktree(workspace, ticket, event.cwd) };
      case 'subagent-stop':
        await withJobLock(workspace, (view) => mergeSubagentWork(view, ticket, event.cwd));
        break;
      case 'end':
        await dropSubagentWorktrees(workspace, ticket.session);
        break;
      case 'before-tool':
        await onLoop(workspace, ticket);
        break;
      default:
        await withJobLock(workspace, (view) => auditIfPinned(view, ticket.task));
    }
    return NO_REPLY;
  } catch (error) {
    const message = `Brigade could not check this: ${messageOf(error)}`;
    // Pause the session, or its card would show it as running for ever.
    if (event.kind === 'stop')
      appendEvents(ticket.state, ticket.job, {
        type: 'paused',
        session: ticket.session,
        message,
        failure: { kind: 'unknown' },
      });
    return { kind: 'notice', text: message };
  }
}

async function onStop(workspace: Workspace, ticket: Ticket, stop: Stop): Promise<Reply> {
  if (await waitForBackground(workspace, ticket, stop)) return NO_REPLY;
  const reply = await onTurnEnd(workspace, ticket, stop.message);
  noteJudgedTurn(workspace, ticket, stop, reply);
  // The result stands even if a worktree cannot be removed yet. The session's end tries again.
  await dropSubagentWorktrees(workspace).catch(() => undefined);
  return reply;
}

/** Verifies or pauses a session that was halted for looping, since no Stop hook runs after a halt. */
async function onLoop(workspace: Workspace, ticket: Ticket): Promise<void> {
  if (worksOnFiles(ticket)) await verify(workspace, ticket.task, { message: '', canGoOn: false });
  else
    appendEvents(ticket.state, ticket.job, {
      type: 'paused',
      session: ticket.session,
      message: 'It was stuck in a loop.',
    });
}
