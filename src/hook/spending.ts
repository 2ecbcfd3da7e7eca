// Counts a session's cost after each call, and ends its turn once the run's budget is spent. That needs no
// supervisor, and comes after the call's tools have run, so no paid work is thrown away.
import { join } from 'node:path';
import { sessionCostIn } from '../agents/claude/cost';
import type { Reply } from '../agents/claude/hook-events';
import { JOURNAL, journalSize } from '../io/store/journal';
import { tailOf } from '../io/store/session-files';
import { readTranscripts } from '../io/store/transcripts';
import { jsonIn } from '../model/json';
import { BUDGET_SPENT, type BudgetMark } from '../model/ticket';
import { type HookCall, noteEvent } from './call';

/** Claude Code writes to its transcript with a short delay. */
const [MOST_LOOKS, LOOK_AGAIN_MS] = [25, 20];

/** Journals what the session has cost. `toolCall` is the id of a call that has to be counted in that. */
export function noteCost(call: HookCall, toolCall = ''): void {
  const { session, mode, budget, costBase } = call.ticket;
  // A chat's status line reports its cost, but too late for a budget.
  if (mode !== 'headless' && !budget) return;
  let transcripts = readTranscripts(call.event.transcript);
  const isWritten = (): boolean => transcripts.some((text) => text.includes(toolCall));
  for (let look = 0; budget && look < MOST_LOOKS && !isWritten(); look++) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOOK_AGAIN_MS);
    transcripts = readTranscripts(call.event.transcript);
  }
  const cost = sessionCostIn(transcripts, costBase);
  if (cost > 0) noteEvent(call, { type: 'spent', session, cost });
}

function isSpent(state: string, { left, offset, costs }: BudgetMark): boolean {
  const latest = new Map<string, number>();
  // Lines that are added while this reads only move its start, and a later total makes up for one that is lost.
  for (const line of tailOf(join(state, JOURNAL), journalSize(state) - offset).split('\n')) {
    const event = line.includes('"type":"spent"') && jsonIn<{ session: string; cost: number }>(line);
    if (event) latest.set(event.session, event.cost);
  }
  return [...latest].reduce((sum, [session, cost]) => sum + cost - (costs[session] ?? 0), 0) >= left;
}

/** `reply` leads to another call of the model. This counts the last one, and ends the turn if the budget is spent. */
export function withinBudget(call: HookCall, reply: Reply, toolCall?: string): Reply {
  noteCost(call, toolCall);
  const { session, state, budget } = call.ticket;
  if (!budget || !isSpent(state, budget)) return reply;
  noteEvent(call, { type: 'paused', session, message: BUDGET_SPENT, cause: 'budget' });
  return { kind: 'halt', text: BUDGET_SPENT };
}
