import type { Ticket } from '../model/ticket';
import { writeText } from '../repo/files';
import { readTicket, sessionFolder, ticketFile } from '../repo/session-files';
import type { Desk } from './view';

export function writeTicket(folder: string, ticket: Ticket): void {
  writeText(ticketFile(folder), JSON.stringify(ticket));
}

/** Takes effect at the session's next tool call. */
export function changeTicket(desk: Desk, session: string, change: Partial<Ticket>): void {
  const folder = sessionFolder(desk.repo.state, session);
  writeTicket(folder, { ...readTicket(folder), ...change });
}
