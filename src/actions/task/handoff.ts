import type { Reply } from '../../agents/claude/hook-events';
import { writeText } from '../../io/files';
import { freePath } from '../../io/store/record-files';
import {
  handoffMark,
  hasMessageAbout,
  queueMessage,
  sessionFolder,
  takeMessages,
} from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { JOB_DIR } from '../../model/job';
import { type TaskId, taskName } from '../../model/task-id';
import { HAND_OFF } from '../../model/ticket';
import { findTask, journal } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { auditIfPinned } from '../changes/audit-changes';
import { whenAllowed } from '../lock/job-lock';
import { type Launch, type LaunchOptions, locateAgent } from '../session/open-session';
import { askRewrite } from '../session/prose-rewrite';
import { closeSessions } from '../session/stop';
import { changeTicket } from '../session/ticket';
import type { TurnEnd } from '../session/turn';
import { openWorker } from './start';

/** Asks a chat for its handoff note. An idle chat has to be resumed for that, and its launch is returned. */
export function handOff(workspace: Workspace, id: TaskId, options: LaunchOptions): Promise<Launch[]> {
  return whenAllowed(workspace, { verb: 'hand-off', task: id }, async (view) => {
    const { session, status } = findTask(view, id);
    if (!session) return [];
    const folder = sessionFolder(view.repo.state, session.id);
    if (status !== 'running') locateAgent(options);
    writeText(handoffMark(folder), '');
    journal(view, { type: 'handing-off', session: session.id });
    if (status === 'running') {
      queueMessage(folder, HAND_OFF, 'handoff');
      return [];
    }
    const closed = await closeSessions(view, id, '');
    return [await openWorker(closed, findTask(closed, id), {}, { ...options, say: HAND_OFF })];
  });
}

/** Handles the end of a turn after a handoff was asked for: saves the last message as the note. */
export async function handOffStopped(turn: TurnEnd): Promise<Reply> {
  const { view, session, message, note } = turn;
  const folder = sessionFolder(view.repo.state, session.id);
  // The turn ended before any hook could pass the request on.
  const undelivered = hasMessageAbout(folder, 'handoff') && takeMessages(folder);
  if (undelivered) return { kind: 'send-back', text: undelivered };
  const rewrite = askRewrite(turn, 'handoff', message);
  if (rewrite) return rewrite;
  await auditIfPinned(view, session.task);
  const file = freePath(view.root, `${JOB_DIR}/handoffs/${session.task}`, '.md');
  writeRecord(view, { [file]: `# Handoff: ${taskName(session.task)}\n\n${message.trim()}\n` });
  note({ type: 'handed-off', session: session.id, file });
  changeTicket(view, session.id, { closed: 'You have handed off, and a fresh session goes on.' });
  return { kind: 'notice', text: `The note is saved in ${file}. A fresh session goes on from it.` };
}
