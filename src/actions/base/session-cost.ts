import { costsIn, sessionCostIn } from '../../agents/claude/cost';
import type { SessionHistory } from '../../history/session-history';
import { exists } from '../../io/files';
import { appendEvents, journalSize } from '../../io/store/journal';
import { readTicket, sessionFolder, tailOf, ticketFile } from '../../io/store/session-files';
import { readTranscripts } from '../../io/store/transcripts';
import { spentInRun } from '../../model/queries';
import type { BudgetMark, CostBase } from '../../model/ticket';
import type { RepoJobView } from './job-view';

/** The starting point for the cost of a session that has spent this much, and goes on from that conversation. */
export function costBaseFor(spent: number, from: SessionHistory | undefined): CostBase {
  const reported = from?.chat ? costsIn(tailOf(from.chat.transcript, Infinity)).reported : 0;
  return { since: Date.now(), spent, reported: reported ?? 0 };
}

/** Undefined if the run has no budget. */
export function budgetMarkFor({ repo, history, state }: RepoJobView): BudgetMark | undefined {
  const budget = state.run?.options.budget;
  if (!budget) return undefined;
  const left = Math.max(0, budget - spentInRun(state));
  const costs = [...history.sessions.values()].flatMap(({ id, cost }): [string, number][] =>
    cost ? [[id, cost]] : [],
  );
  return { left, offset: journalSize(repo.state), costs: Object.fromEntries(costs) };
}

/**
 * Claude Code's own limit, in case Brigade's count is wrong. It lies above the budget, since Claude Code throws
 * away the call that passes it.
 */
export const backstopFor = (left: number): number => left + Math.max(2, left / 4);

/** Journals what a session has cost once its process is gone. One that was ended or has died never reports that. */
export function noteLastCost(
  { repo }: RepoJobView,
  { id, job, chat, mode, cost: known }: SessionHistory,
): void {
  const folder = sessionFolder(repo.state, id);
  // A chat that the user opened has cost something before it was the job's.
  if (!chat?.transcript || mode === 'adopted' || !exists(ticketFile(folder))) return;
  const cost = sessionCostIn(readTranscripts(chat.transcript), readTicket(folder).costBase);
  if (cost > 0 && cost !== known) appendEvents(repo.state, job, { type: 'spent', session: id, cost });
}
