import type { Ticket } from '../../model/ticket';
import { writeText } from '../../io/files';
import { readTicket, sessionFolder, ticketFile } from '../../io/store/session-files';
import type { Desk } from '../base/job-view';

export function writeTicket(folder: string, ticket: Ticket): void {
  writeText(ticketFile(folder), JSON.stringify(ticket));
}

/** Takes effect at the session's next tool call. */
export function changeTicket(desk: Desk, session: string, change: Partial<Ticket>): void {
  const folder = sessionFolder(desk.repo.state, session);
  writeTicket(folder, { ...readTicket(folder), ...change });
}
