import { NO_REPLY, type Reply, type Signal } from '../agents/claude-hooks';
import { worksOnFiles } from '../model/queries';
import { messageOf } from '../model/refusal';
import type { Ticket } from '../model/ticket';
import { appendEvents } from '../repo/journal';
import { readTicket } from '../repo/session-files';
import { openWorkspace, type Workspace } from '../repo/workspace';
import { auditIfPinned } from './audit';
import { noteJudgedTurn, waitForBackground } from './background-wait';
import { exclusive } from './exclusive';
import { settle } from './settle';
import { onTurnEnd } from './turn-end';

/** The hook calls that need git or the whole job. The small hook program hands them over. */
export async function onHook(folder: string, signal: Signal): Promise<Reply> {
  const ticket = readTicket(folder);
  const workspace = openWorkspace(ticket.workspace);
  try {
    if (signal.kind === 'stop') {
      if (await waitForBackground(workspace, ticket, signal)) return NO_REPLY;
      const reply = await onTurnEnd(workspace, ticket, signal.message);
      noteJudgedTurn(workspace, ticket, signal, reply);
      return reply;
    }
    if (signal.kind === 'before-tool') await onLoop(workspace, ticket);
    else await exclusive(workspace, (desk) => auditIfPinned(desk, ticket.task));
    return NO_REPLY;
  } catch (error) {
    const message = `Brigade could not check this: ${messageOf(error)}`;
    // Else the card would show it as running for ever.
    if (signal.kind === 'stop')
      appendEvents(ticket.state, ticket.job, {
        type: 'paused',
        session: ticket.session,
        message,
        failure: { kind: 'unknown' },
      });
    return { kind: 'notice', text: message };
  }
}

/** A halted session has no Stop hook, so its attempt is settled here. */
async function onLoop(workspace: Workspace, ticket: Ticket): Promise<void> {
  if (worksOnFiles(ticket)) await settle(workspace, ticket.task, { message: '', canGoOn: false });
  else
    appendEvents(ticket.state, ticket.job, {
      type: 'paused',
      session: ticket.session,
      message: 'It was stuck in a loop.',
    });
}
