// Finds where each of a task's sessions has left its part of the log.
import { claudeEntries } from '../../agents/claude/log-entries';
import { codexEntries } from '../../agents/codex-log';
import { taskHistory } from '../../history/job-history';
import type { SessionHistory } from '../../history/session-history';
import { statOf } from '../../io/paths';
import { isAlive } from '../../io/process/process-identity';
import { sessionFolder } from '../../io/store/session-files';
import { keptTranscript, outputFile } from '../../io/store/transcripts';
import type { LogEntry } from '../../model/log';
import { isFix, type TaskId } from '../../model/task-id';
import type { JobView } from '../base/job-view';
import type { Source } from './paging';

/** Oldest first, with those whose work was undone. Fixes take over each other's id, and keep only their own. */
export function sessionsOf(view: JobView, id: TaskId): SessionHistory[] {
  if (isFix(id)) return taskHistory(view, id).sessions;
  return [...view.history.sessions.values()].filter(({ task }) => task === id);
}

export const isOpen = ({ endedAt, proc }: SessionHistory): boolean => endedAt === null && isAlive(proc);

export function sourcesOf(view: JobView, id: TaskId): Source[] {
  const { repo } = view;
  if (!repo) return [];
  return sessionsOf(view, id).flatMap((session, index) => {
    const { id: key, standIn, model, startedAt } = session;
    const text = `Session ${index + 1} · ${standIn ?? model}`;
    return [
      listSource(key, [{ kind: 'session', at: startedAt, text }]),
      ...conversationOf(session, sessionFolder(repo.state, key)),
    ];
  });
}

const listSource = (key: string, entries: LogEntry[]): Source => ({ key, size: entries.length, entries });

/** The first of the files that is there. Reading anything but a regular file could block. */
function fileSource(key: string, files: string[], parse: (line: unknown) => LogEntry[]): Source | null {
  for (const file of files) {
    const stat = statOf(file);
    if (stat?.isFile()) return { key, size: stat.size, file, parse };
  }
  return null;
}

function conversationOf(session: SessionHistory, folder: string): Source[] {
  const { id, agent, transcripts, role, startedAt } = session;
  // A planner's transcript may begin with a copy of the last one's.
  const entries = (line: unknown): LogEntry[] =>
    claudeEntries(line).filter(({ at }) => role !== 'planner' || (at ?? Infinity) >= startedAt);
  const sought = agent.hasHooks
    ? transcripts.map((file, at) => fileSource(`${id}/${at}`, [file, keptTranscript(folder, file)], entries))
    : [fileSource(`${id}/output`, [outputFile(folder)], codexEntries)];
  const found = sought.filter((source) => source !== null);
  // An open session has yet to write its first line.
  return found.length > 0 || isOpen(session) ? found : [listSource(`${id}/journal`, fromJournal(session))];
}

function fromJournal({ agent, transcripts, activity, message, endedAt }: SessionHistory): LogEntry[] {
  const why =
    agent.hasHooks && transcripts.length > 0
      ? 'Its transcript is gone: Claude Code deletes them, after 30 days by default.'
      : 'It left no transcript.';
  const notes = [
    {
      at: null,
      text: `${why}${activity.length > 0 ? " These are its last steps, from Brigade's journal." : ''}`,
    },
    ...activity.map(({ at, text, warning }) => ({ at, text, failed: warning })),
    ...(message ? [{ at: endedAt, text: message }] : []),
  ];
  return notes.map((note) => ({ kind: 'note', ...note }));
}
