// The Stop hook that a chat runs in the background, while it rests.
import { existsSync, watch } from 'node:fs';
import type { Signal } from '../agents/claude/hook-events';
import type { Ticket } from '../model/ticket';
import { appendEvents, readEvents } from '../io/store/journal';
import { isAlive, procOf } from '../io/process/process-identity';
import { readTicket, refusalMark, takePost } from '../io/store/session-files';

const POLL_MS = 1000;

export function watchRestingChat(folder: string, signal: Signal): void {
  const chat = procOf(Number(process.env.CLAUDE_PID ?? process.ppid));
  setInterval(() => isAlive(chat) || process.exit(0), POLL_MS).unref();
  if (existsSync(refusalMark(folder))) waitForPost(folder);
  if (signal.kind !== 'stop' || signal.background.length === 0) return;
  const ticket = readTicket(folder);
  if (!ticket.unattended && !ticket.closed) pauseOverdueWait(ticket, signal.message);
}

/** Exit 2 from this hook starts a turn in an idle chat, which is how a grant reaches it. */
function waitForPost(folder: string): void {
  const deliver = (): void => {
    const text = takePost(folder);
    if (text) process.stderr.write(text, () => process.exit(2));
  };
  watch(folder, deliver);
  deliver();
}

/** A person's chat is not judged when its wait for a background task runs out. It is shown as needing them. */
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
