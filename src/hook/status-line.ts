import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readStatusLine } from '../agents/claude/stream';
import { appendEvents } from '../io/store/journal';
import { readTicket, tailOf } from '../io/store/session-files';
import { noteUsage } from '../io/store/usage';
import { taskName } from '../model/task-id';
import { sessionCost } from '../agents/claude/cost';

/** Notes a chat's cost and the plan's usage when they change. Returns the line to show. */
export function readAndJournalStatusLine(folder: string, payload: string): string {
  const { state, job, session, task, closed, costBase } = readTicket(folder);
  const { cost, usage } = readStatusLine(payload);
  const [file, heard] = [join(folder, 'status-line'), JSON.stringify([cost, usage])];
  if (cost > 0 && tailOf(file, 1000) !== heard) {
    writeFileSync(file, heard);
    appendEvents(state, job, { type: 'spent', session, cost: sessionCost(cost, costBase) });
    if (usage.fiveHour ?? usage.week) noteUsage(state, usage);
  }
  return `Brigade · ${taskName(task)} · ${closed ? 'closed' : 'guard on'}`;
}
