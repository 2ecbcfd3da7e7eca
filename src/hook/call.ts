// The context of one hook call, and the helpers that its handlers share.
import { join, relative, resolve } from 'node:path';
import { type HookEvent, NO_REPLY, type Reply, summaryOf, type ToolUse } from '../agents/claude/hook-events';
import { foldersToLeaveAlone, type Target } from '../guards/file-writes';
import { realTarget, slashed } from '../io/paths';
import { isInside } from '../io/process/platform';
import { appendEvents } from '../io/store/journal';
import { tailOf } from '../io/store/session-files';
import type { EventBody } from '../model/events';
import type { Ticket } from '../model/ticket';

/** One call of the hook, for one session. */
export interface HookCall {
  folder: string;
  ticket: Ticket;
  event: HookEvent;
  payload: string;
}

export function noteEvent({ ticket }: HookCall, event: EventBody): Reply {
  appendEvents(ticket.state, ticket.job, event);
  return NO_REPLY;
}

export const tell = (text: string | null | undefined): Reply => (text ? { kind: 'tell', text } : NO_REPLY);

export const transcriptTail = ({ event }: HookCall): string => tailOf(event.transcript, 256 * 1024);

export function targetOf({ ticket, event }: HookCall, named: string | null): Target {
  if (named === null) return { place: 'elsewhere' };
  const file = realTarget(resolve(event.cwd, named));
  const gitFolders = [join(ticket.top, '.git'), resolve(ticket.state, '..', '..')];
  if (gitFolders.some((folder) => isInside(folder, file))) return { place: 'git' };
  if (isInside(ticket.top, file)) return { place: 'project', path: slashed(relative(ticket.cwd, file)) };
  return {
    place: foldersToLeaveAlone(ticket).some((folder) => isInside(folder, file)) ? 'checkout' : 'elsewhere',
  };
}

export function pathOf(call: HookCall, named: string | null): string | null {
  const target = targetOf(call, named);
  return target.place === 'project' ? target.path : null;
}

export const summaryFor = (call: HookCall, use: ToolUse): string => summaryOf(use, pathOf(call, use.file));
