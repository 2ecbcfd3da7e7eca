// Asks a session once to rewrite text that is full of filler. A rewrite is kept only if it is safe to use.
import type { Reply } from '../../agents/claude/hook-events';
import { judgeProse } from '../../guards/prose/judge';
import { taskHistory } from '../../history/job-history';
import { readText, remove, writeText } from '../../io/files';
import { readRecordFile, writeRecordFile } from '../../io/store/record-files';
import { rewriteFile, sessionFolder } from '../../io/store/session-files';
import type { Config } from '../../model/config';
import { type Entry, PROGRESS } from '../../model/job';
import { jsonIn } from '../../model/json';
import type { TaskId } from '../../model/task-id';
import { readProgress, replaceEntry, withNotes } from '../../plan/progress-entries';
import { readAnswer } from '../../plan/read-review';
import { askForPlainWords } from '../../text/briefings';
import type { RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import type { TurnEnd } from './turn';

type Surface = keyof Config['proseHits'];

interface Draft {
  surface: Surface;
  /** The last message of the turn before the rewrite was asked for. */
  message: string;
}

const NAMES: Record<Surface, string> = {
  progress: 'progress note',
  review: 'review',
  handoff: 'handoff note',
};

export function askRewrite(
  { view, session, message, note }: TurnEnd,
  surface: Surface,
  text: string,
): Reply | null {
  // Without hooks, nothing would keep the agent from running its commands again.
  if (session.rewrote || !session.agent.hasHooks) return null;
  const { hits, trips } = judgeProse(
    text,
    (taskHistory(view, session.task).pin?.config ?? view.config).proseHits[surface],
  );
  if (!trips) return null;
  writeText(
    rewriteFile(sessionFolder(view.repo.state, session.id)),
    JSON.stringify({ surface, message } satisfies Draft),
  );
  note({ type: 'rewriting', session: session.id });
  return { kind: 'send-back', text: askForPlainWords(NAMES[surface], hits) };
}

/** Applies a pending rewrite, if any, and returns the message that the turn should be judged by. */
export function takeRewrite({ view, session, message }: TurnEnd): string {
  const file = rewriteFile(sessionFolder(view.repo.state, session.id));
  const draft = jsonIn<Draft>(readText(file) ?? '');
  if (!draft) return message;
  remove(file);
  if (draft.surface === 'review')
    return findingsIn(message) === findingsIn(draft.message) ? message : draft.message;
  // A reply as short as "Done." is not a rewrite.
  const isRewrite = (of: string): boolean => message.trim().length >= of.length / 8;
  if (draft.surface === 'handoff') return isRewrite(draft.message) ? message : draft.message;
  rewriteEntry(view, session.task, (entry) =>
    isRewrite(entry.text) ? withNotes(entry, message) : entry.text,
  );
  return draft.message;
}

function findingsIn(review: string): string {
  const { verdict, defects, fixModel, fixPrompt } = readAnswer('', review);
  return JSON.stringify([
    verdict,
    fixModel,
    fixPrompt !== null,
    defects.map(({ file, line }) => [file, line]),
  ]);
}

/** Changes the worker's last progress entry, in the folder that it works in. */
function rewriteEntry(view: RepoJobView, id: TaskId, change: (entry: Entry) => string): void {
  const folder = folderOf(workingTreeOf(view, taskHistory(view, id).pin));
  const text = readRecordFile(folder, PROGRESS) ?? '';
  const entry = readProgress(text).findLast(({ task, stamp }) => task === id && !stamp);
  const changed = entry && change(entry);
  if (entry && changed && changed !== entry.text)
    writeRecordFile(folder, PROGRESS, replaceEntry(text, entry, changed));
}
