import { join } from 'node:path';
import { NO_REPLY, type Reply } from '../agents/claude-hooks';
import { withoutSecrets } from '../guards/output';
import type { EventBody } from '../model/events';
import type { Ticket } from '../model/ticket';
import { capitalised, taskName } from '../model/words';
import { readAnswer } from '../plan/answer';
import { readText, writeText } from '../repo/files';
import { appendEvents } from '../repo/journal';
import { isOutOfCalls, sessionFolder } from '../repo/session-files';
import type { Workspace } from '../repo/workspace';
import { ASK_FOR_VERDICT } from '../run/briefings';
import { markOf } from '../run/history';
import { asksQuestion, isTimeToSettle } from '../run/judge';
import type { SessionHistory } from '../run/session-history';
import { adviserStopped } from './advise';
import { auditIfPinned } from './audit';
import { exclusive } from './exclusive';
import { handOffStopped } from './handoff';
import { plannerStopped } from './planner-turn';
import { saveAnswer } from './review';
import { askRewrite, rewriteEntry, takeRewrite } from './rewrite';
import { entriesOf, settle } from './settle';
import { type Desk, historyOf } from './view';

export interface TurnEnd {
  desk: Desk;
  session: SessionHistory;
  message: string;
  note: (event: EventBody) => void;
}

/** What happens when a session stops talking, by its role. The reply goes to its chat. */
export async function onTurnEnd(workspace: Workspace, ticket: Ticket, said: string): Promise<Reply> {
  const next = await exclusive(workspace, async (desk): Promise<Reply | string> => {
    const session = desk.history.sessions.get(ticket.session);
    if (!session || session !== historyOf(desk, ticket.task).sessions.at(-1)) return NO_REPLY;
    const note = (event: EventBody): void => appendEvents(ticket.state, ticket.job, event);
    const turn = { desk, session, note, message: takeRewrite({ desk, session, note, message: said }) };
    if (session.role === 'planner') return plannerStopped(turn);
    if (session.role === 'adviser') return adviserStopped(turn);
    if (session.role !== 'reviewer') return workerStopped(turn);
    await auditIfPinned(desk, ticket.task);
    return reviewerStopped(turn);
  });
  if (typeof next !== 'string') return next;
  const { outcome, reason, sendBack } = await settle(workspace, ticket.task, {
    message: next,
    canGoOn: true,
  });
  if (sendBack) return { kind: 'send-back', text: sendBack };
  return {
    kind: 'notice',
    text: `${capitalised(taskName(ticket.task))}: ${outcome === 'passed' ? 'verified' : outcome}. ${reason}`,
  };
}

/** Returns its last words where it is time to settle. */
async function workerStopped(turn: TurnEnd): Promise<Reply | string> {
  const { desk, session, message, note } = turn;
  const entries = entriesOf(desk, session.task);
  const entry =
    markOf(entries, session.task) === session.mark
      ? undefined
      : entries.findLast(({ task, stamp }) => task === session.task && !stamp);
  // One that finished after all has nothing to hand off.
  if (
    session.handoff &&
    !session.handoff.file &&
    (entry?.status !== 'done' || isOutOfCalls(sessionFolder(desk.repo.state, session.id)))
  )
    return handOffStopped(turn);
  if (entry) {
    const rewrite = askRewrite(turn, 'progress', entry.text);
    if (rewrite) return rewrite;
    rewriteEntry(desk, session.task, (known) => withoutSecrets(known.text, process.env));
  }
  if (isTimeToSettle(session, entry !== undefined, message)) return message;
  await auditIfPinned(desk, session.task);
  note({ type: 'paused', session: session.id, message });
  return NO_REPLY;
}

function reviewerStopped(turn: TurnEnd): Reply {
  const { desk, session, message, note } = turn;
  const draftFile = join(sessionFolder(desk.repo.state, session.id), 'draft.md');
  const hasVerdict = readAnswer('', message).verdict !== null;
  const answered = session.outcome !== null;
  if (!hasVerdict && answered) {
    note({ type: 'answered', session: session.id });
    return NO_REPLY;
  }
  if (!hasVerdict && session.bounces === 0) {
    if (session.mode !== 'headless' && !session.unattended && asksQuestion(message)) {
      note({ type: 'paused', session: session.id, message });
      return NO_REPLY;
    }
    writeText(draftFile, message);
    note({ type: 'bounced', session: session.id, reason: 'The review has no verdict.' });
    return { kind: 'send-back', text: ASK_FOR_VERDICT };
  }
  // Asked for the verdict alone, it does not say its findings again.
  const draft =
    readAnswer('', message).defects.length === 0 && !answered && !session.rewrote
      ? readText(draftFile)
      : null;
  const review = draft ? `${draft}\n\n${message}` : message;
  const rewrite = askRewrite({ ...turn, message: review }, 'review', review);
  if (rewrite) return rewrite;
  const verdict = saveAnswer(desk, session.task.replace('review-', ''), review);
  note({ type: 'answered', session: session.id });
  return { kind: 'notice', text: `The review is saved${verdict ? `: ${verdict}` : ', with no verdict'}.` };
}
