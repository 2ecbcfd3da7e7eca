import { costsIn, sessionCostIn } from '../../agents/claude/cost';
import type { SessionHistory } from '../../history/session-history';
import { exists } from '../../io/files';
import { appendEvents } from '../../io/store/journal';
import { readTicket, sessionFolder, tailOf, ticketFile } from '../../io/store/session-files';
import type { CostBase } from '../../model/ticket';
import type { RepoJobView } from './job-view';

/** The starting point for the cost of a session that has spent this much, and goes on from that conversation. */
export function costBaseFor(spent: number, from: SessionHistory | undefined): CostBase {
  const reported = from?.chat ? costsIn(tailOf(from.chat.transcript, Infinity)).reported : 0;
  return { since: Date.now(), spent, reported: reported ?? 0 };
}

/** Journals what a session has cost that was ended, or has died, before it could report that. */
export function noteLastCost(
  { repo }: RepoJobView,
  { id, job, chat, mode, cost: known }: SessionHistory,
): void {
  const folder = sessionFolder(repo.state, id);
  // A chat that the user opened has cost something before it was the job's.
  if (!chat?.transcript || mode === 'adopted' || !exists(ticketFile(folder))) return;
  const cost = sessionCostIn(tailOf(chat.transcript, Infinity), readTicket(folder).costBase);
  if (cost > (known ?? 0)) appendEvents(repo.state, job, { type: 'spent', session: id, cost });
}
