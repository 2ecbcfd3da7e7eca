import { writeText } from '../../io/files';
import { readTicket, sessionFolder, ticketFile } from '../../io/store/session-files';
import type { Ticket } from '../../model/ticket';
import type { RepoJobView } from '../base/job-view';

export function writeTicket(folder: string, ticket: Ticket): void {
  writeText(ticketFile(folder), JSON.stringify(ticket));
}

/** Takes effect at the session's next tool call. */
export function changeTicket(view: RepoJobView, session: string, change: Partial<Ticket>): void {
  const folder = sessionFolder(view.repo.state, session);
  writeTicket(folder, { ...readTicket(folder), ...change });
}
