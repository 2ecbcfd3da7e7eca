import type { Reply } from '../../agents/claude/hook-events';
import { writeText } from '../../io/files';
import { freePath } from '../../io/store/record-files';
import { handoffMark, queueMessage, sessionFolder, takeMessages } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { taskName, taskSubject } from '../../model/display/format';
import { JOB_DIR } from '../../model/job';
import { worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { HAND_OFF } from '../../model/ticket';
import { findTask, journal } from '../base/job-view';
import { writeRedacted } from '../base/write-record';
import { auditIfPinned } from '../changes/audit-changes';
import { withJobLock } from '../lock/job-lock';
import type { Launch, LaunchOptions } from '../session/open-session';
import { askRewrite } from '../session/prose-rewrite';
import { closeSessions } from '../session/stop';
import { changeTicket } from '../session/ticket';
import type { TurnEnd } from '../session/turn';
import { openWorker } from './start';

/** Asks a chat for its note. One that rests has to be woken, which takes a resume. */
export function handOff(workspace: Workspace, id: string, options: LaunchOptions): Promise<Launch[]> {
  return withJobLock(workspace, async (view) => {
    const task = findTask(view, id);
    const { session } = task;
    if (!session || !worksOnFiles(task) || task.status === 'checking')
      throw new Refusal(`${taskSubject(id)} has no session at work to hand off from.`);
    const folder = sessionFolder(view.repo.state, session.id);
    writeText(handoffMark(folder), '');
    journal(view, { type: 'handing-off', session: session.id });
    if (task.status === 'running') {
      queueMessage(folder, HAND_OFF);
      return [];
    }
    const closed = await closeSessions(view, id, '');
    return [await openWorker(closed, findTask(closed, id), { ...options, say: HAND_OFF })];
  });
}

/** Its last message is its note. */
export async function handOffStopped(turn: TurnEnd): Promise<Reply> {
  const { view, session, message, note } = turn;
  const undelivered = takeMessages(sessionFolder(view.repo.state, session.id));
  if (undelivered?.includes(HAND_OFF)) return { kind: 'send-back', text: undelivered };
  const rewrite = askRewrite(turn, 'handoff', message);
  if (rewrite) return rewrite;
  await auditIfPinned(view, session.task);
  const file = freePath(view.root, `${JOB_DIR}/handoffs/${session.task}`, '.md');
  writeRedacted(view, { [file]: `# Handoff: ${taskName(session.task)}\n\n${message.trim()}\n` });
  note({ type: 'handed-off', session: session.id, file });
  changeTicket(view, session.id, { closed: 'You have handed off, and a fresh session goes on.' });
  return { kind: 'notice', text: `The note is saved in ${file}. A fresh session goes on from it.` };
}
