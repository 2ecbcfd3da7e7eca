// The Stop hook that runs in the background while a chat is idle.
import { existsSync, watch } from 'node:fs';
import type { HookEvent } from '../agents/claude/hook-events';
import { isAlive, procOf } from '../io/process/process-identity';
import { appendEvents, readEvents } from '../io/store/journal';
import { readTicket, refusalMark, takeMessages } from '../io/store/session-files';
import type { Ticket } from '../model/ticket';

const POLL_MS = 1000;

export function watchIdleChat(folder: string, event: HookEvent): void {
  const chat = procOf(Number(process.env.CLAUDE_PID ?? process.ppid));
  setInterval(() => isAlive(chat) || process.exit(0), POLL_MS).unref();
  if (existsSync(refusalMark(folder))) waitForMessages(folder);
  if (event.kind !== 'stop' || event.background.length === 0) return;
  const ticket = readTicket(folder);
  if (!ticket.unattended && !ticket.closed) pauseOverdueWait(ticket, event.message);
}

/** Waits for a queued message, such as a grant. Exiting with 2 makes the idle chat start a turn with it. */
function waitForMessages(folder: string): void {
  const deliver = (): void => {
    const text = takeMessages(folder);
    if (text) process.stderr.write(text, () => process.exit(2));
  };
  watch(folder, deliver);
  deliver();
}

/** Pauses an attended chat whose wait for a background task runs out, so that it shows as needing you. */
function pauseOverdueWait({ state, job, session }: Ticket, message: string): void {
  const began = Date.now();
  const timer = setInterval(() => {
    const last = readEvents(state).findLast(
      (event) => 'session' in event && event.session === session && event.type !== 'spent',
    );
    // The other Stop hook may have yet to say whether the chat waits.
    if (!last || (last.type === 'waiting' ? Date.now() < last.until : last.at < began)) return;
    if (last.type === 'waiting') appendEvents(state, job, { type: 'paused', session, message });
    clearInterval(timer);
  }, POLL_MS);
}
