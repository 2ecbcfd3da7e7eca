import type { Reply } from '../../agents/claude/hook-events';
import { RECORD } from '../../model/job';
import { worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { HAND_OFF } from '../../model/ticket';
import { taskName, taskSubject } from '../../model/display/format';
import { writeText } from '../../io/files';
import { freePath, readRecordFile } from '../../io/store/record-files';
import { handoffMark, post, sessionFolder, takePost } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import type { TaskHistory } from '../../state/history/task-history';
import { auditIfPinned } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import type { How, Launch } from '../session/open-session';
import { askRewrite } from '../session/prose-rewrite';
import { begin } from './start';
import { closeSessions } from '../session/stop';
import { changeTicket } from '../session/ticket';
import type { TurnEnd } from '../roles/end-of-turn';
import { type Desk, record, taskIn } from '../base/job-view';
import { publish } from '../base/write-record';

/** Asks a chat for its note. One that rests has to be woken, which takes a resume. */
export function handOff(workspace: Workspace, id: string, how: How): Promise<Launch[]> {
  return exclusive(workspace, async (desk) => {
    const task = taskIn(desk, id);
    const { session } = task;
    if (!session || !worksOnFiles(task) || task.status === 'checking')
      throw new Refusal(`${taskSubject(id)} has no session at work to hand off from.`);
    const folder = sessionFolder(desk.repo.state, session.id);
    writeText(handoffMark(folder), '');
    record(desk, { type: 'handing-off', session: session.id });
    if (task.status === 'running') {
      post(folder, HAND_OFF);
      return [];
    }
    const closed = await closeSessions(desk, id, '');
    return [await begin(closed, taskIn(closed, id), { ...how, say: HAND_OFF })];
  });
}

/** Its last message is its note. */
export async function handOffStopped(turn: TurnEnd): Promise<Reply> {
  const { desk, session, message, note } = turn;
  const undelivered = takePost(sessionFolder(desk.repo.state, session.id));
  if (undelivered?.includes(HAND_OFF)) return { kind: 'send-back', text: undelivered };
  const rewrite = askRewrite(turn, 'handoff', message);
  if (rewrite) return rewrite;
  await auditIfPinned(desk, session.task);
  const file = freePath(desk.root, `${RECORD}/handoffs/${session.task}`, '.md');
  publish(desk, { [file]: `# Handoff: ${taskName(session.task)}\n\n${message.trim()}\n` });
  note({ type: 'handed-off', session: session.id, file });
  changeTicket(desk, session.id, { closed: 'You have handed off, and a fresh session goes on.' });
  return { kind: 'notice', text: `The note is saved in ${file}. A fresh session goes on from it.` };
}

/** Newest first. */
export function handoffsOf(desk: Desk, { sessions }: TaskHistory): string[] {
  return sessions
    .flatMap(({ handoff }) => (handoff?.file ? (readRecordFile(desk.root, handoff.file) ?? []) : []))
    .reverse();
}
