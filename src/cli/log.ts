// `brigade log`: prints what a task's sessions said, did and were told, and then its diff.
import { setTimeout as delay } from 'node:timers/promises';
import { findTask, type JobView, loadJob } from '../actions/base/job-view';
import { diffSoFar } from '../actions/log/diff-so-far';
import { LogReader } from '../actions/log/log-reader';
import { isOpen, sessionsOf } from '../actions/log/sources';
import { isTrusted } from '../io/store/trust';
import { taskSubject } from '../model/display/format';
import type { LogEntry } from '../model/log';
import { Refusal } from '../model/refusal';
import { PLANNER } from '../model/task-id';
import type { Flags } from './confirm';
import { diffLines, entryPrinter } from './log-text';
import { taskTyped } from './parse-intent';
import { pickJob } from './pick-job';
import { paint, say, show } from './print';

export interface LogFlags {
  json?: boolean;
  follow?: boolean;
  all?: boolean;
  unfold?: boolean;
}

const POLL_MS = 300;

export async function log(typed: string | undefined, flags: Flags & LogFlags): Promise<number> {
  const id = taskTyped(typed);
  if (!id) throw new Refusal('Name a piece.', 'setup');
  const workspace = pickJob(flags, { fits: (job) => sessionsOf(job, id).length > 0 });
  let view = loadJob(workspace);
  if (sessionsOf(view, id).length === 0) {
    if (id !== PLANNER) findTask(view, id);
    if (!flags.json) say(`${taskSubject(id)} has had no session on this machine.`);
    return 0;
  }
  const trusted = isTrusted(workspace);
  const reader = new LogReader(id, () => trusted);
  const linesOf = flags.json
    ? (entry: LogEntry) => [JSON.stringify(entry)]
    : entryPrinter(flags.unfold ?? false);
  const isAtWork = (now: JobView): boolean => sessionsOf(now, id).some(isOpen);
  // False once a reader such as `head` has closed the pipe.
  let isRead = true;
  process.stdout.once('error', () => (isRead = false));
  const printNew = async (): Promise<void> => {
    for (let part; isRead && (part = await reader.later(view)); await delay(0))
      show(part.entries.flatMap(linesOf));
  };

  if (flags.all) await printNew();
  else {
    const { entries, earlier } = await reader.latest(view);
    const hint = `brigade log ${id} --all`;
    if (earlier)
      show([
        flags.json
          ? JSON.stringify({ kind: 'earlier', text: hint })
          : paint('dim', `Earlier entries: ${hint}`),
      ]);
    show(entries.flatMap(linesOf));
  }
  for (let follows = flags.follow && isAtWork(view); follows && isRead;) {
    await delay(POLL_MS);
    view = loadJob(workspace);
    follows = isAtWork(view);
    // Claude Code writes its last lines just after it has reported its end.
    if (!follows) await delay(POLL_MS);
    await printNew();
  }
  const diff = isRead && (await diffSoFar(view, id, trusted));
  if (diff) show(flags.json ? [JSON.stringify({ kind: 'diff', ...diff })] : diffLines(diff));
  return 0;
}
