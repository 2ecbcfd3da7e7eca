import { type HookEvent, NO_REPLY, type Reply, type Stop } from '../../agents/claude/hook-events';
import { appendEvents } from '../../io/store/journal';
import { readTicket } from '../../io/store/session-files';
import { keepTranscript } from '../../io/store/transcripts';
import { openWorkspace, type Workspace } from '../../io/workspace';
import { worksOnFiles } from '../../model/queries';
import { messageOf } from '../../model/refusal';
import type { Ticket } from '../../model/ticket';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { auditIfPinned } from '../changes/audit-changes';
import { verify } from '../checks/verify';
import { withJobLock } from '../lock/job-lock';
import { onTurnEnd } from '../roles/end-of-turn';
import { passOnPromptEdit } from '../session/news';
import { mergeSubagentWork } from '../worktrees/subagent-merge';
import { addSubagentWorktree, dropSubagentWorktrees } from '../worktrees/subagent-worktree';
import { noteJudgedTurn, waitForBackground } from './background-wait';

/** Handles the hook events that need git or the whole job. The small hook program delegates them here. */
export async function onHook(folder: string, event: HookEvent, isAudit = false): Promise<Reply> {
  const ticket = readTicket(folder);
  const workspace = openWorkspace(ticket.workspace);
  keepTranscript(folder, event.transcript);
  try {
    if (isAudit) {
      const thorough = event.kind !== 'after-tool';
      await withJobLock(workspace, (view) => auditIfPinned(view, ticket.task, { thorough }));
    } else if (event.kind === 'stop') return await onStop(workspace, ticket, event);
    else if (event.kind === 'worktree-wanted')
      return { kind: 'worktree', path: await addSubagentWorktree(workspace, ticket, event.cwd) };
    else if (event.kind === 'subagent-stop')
      await withJobLock(workspace, (view) => onSubagentStop(view, ticket, event.cwd));
    else if (event.kind === 'end') await dropSubagentWorktrees(workspace, ticket.session);
    else if (event.kind === 'after-tool')
      await withJobLock(workspace, (view) => passOnPromptEdit(view, ticket.task));
    else if (event.kind === 'before-tool') await onLoop(workspace, ticket);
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

/** Audits on both sides of the merge, so that the person's edits are not taken for the subagent's. */
async function onSubagentStop(view: RepoJobView, ticket: Ticket, cwd: string): Promise<void> {
  await auditIfPinned(view, ticket.task);
  await mergeSubagentWork(loadRepoJob(view), ticket, cwd);
  await auditIfPinned(loadRepoJob(view), ticket.task);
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
