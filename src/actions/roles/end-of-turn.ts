import { NO_REPLY, type Reply } from '../../agents/claude/hook-events';
import { taskHistory } from '../../history/job-history';
import { appendEvents } from '../../io/store/journal';
import { isOutOfCalls, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import type { EventBody } from '../../model/events';
import type { Ticket } from '../../model/ticket';
import { isTimeToVerify } from '../../rules/judge-work';
import { redacted } from '../base/find-secrets';
import { auditIfPinned } from '../changes/audit-changes';
import { verify } from '../checks/verify';
import { withJobLock } from '../lock/job-lock';
import { redactRecord } from '../secrets/redact-record';
import { takeNews } from '../session/news';
import { askRewrite, takeRewrite } from '../session/prose-rewrite';
import { newEntryOf } from '../session/session-record';
import type { TurnEnd } from '../session/turn';
import { handOffStopped } from '../task/handoff';
import { adviserStopped } from './adviser';
import { plannerStopped } from './planner-turn';
import { reviewerStopped } from './reviewer-turn';

/** Handles the end of a session's turn, according to its role. The reply goes to its chat. */
export async function onTurnEnd(workspace: Workspace, ticket: Ticket, said: string): Promise<Reply> {
  const reply = await judgeTurn(workspace, ticket, said);
  // Do not wait for a commit of Brigade's: the person may commit the notes themselves.
  await withJobLock(workspace, redactRecord);
  return reply;
}

async function judgeTurn(workspace: Workspace, ticket: Ticket, said: string): Promise<Reply> {
  const next = await withJobLock(workspace, async (view): Promise<Reply | ToVerify> => {
    const session = view.history.sessions.get(ticket.session);
    if (!session || session !== taskHistory(view, ticket.task).sessions.at(-1)) return NO_REPLY;
    const note = (event: EventBody): void => appendEvents(ticket.state, ticket.job, event);
    const turn = {
      view,
      session,
      note,
      message: takeRewrite({ view, session, note, message: await redacted(view, said) }),
    };
    // After a handoff, the next session is told instead.
    const news = session.awaitsResult && !session.handoff && (await takeNews(view, session));
    if (news) return { kind: 'send-back', text: news };
    if (session.role === 'planner') return plannerStopped(turn);
    if (session.role === 'adviser') return adviserStopped(turn);
    if (session.role !== 'reviewer') return workerStopped(turn);
    await auditIfPinned(view, ticket.task);
    return reviewerStopped(turn);
  });
  if (next.kind !== 'verify') return next;
  const {
    outcome,
    reason,
    sendBack,
    doubts = [],
  } = await verify(workspace, ticket.task, {
    message: next.message,
    canGoOn: true,
  });
  if (sendBack) return { kind: 'send-back', text: sendBack };
  const [status, why] =
    doubts.length > 0
      ? ['unproven', doubts.join(' ')]
      : [outcome === 'passed' ? 'verified' : outcome, reason];
  return { kind: 'notice', text: `${taskSubject(ticket.task)}: ${status}. ${why}` };
}

/** The worker's turn is to be judged, which is too slow to do under the lock. */
interface ToVerify {
  kind: 'verify';
  message: string;
}

async function workerStopped(turn: TurnEnd): Promise<Reply | ToVerify> {
  const { view, session, message, note } = turn;
  const entry = newEntryOf(view, session);
  // A worker that finished the task after all has nothing to hand off.
  if (
    session.handoff &&
    !session.handoff.file &&
    (entry?.status !== 'done' || isOutOfCalls(sessionFolder(view.repo.state, session.id)))
  )
    return handOffStopped(turn);
  if (entry) {
    const rewrite = askRewrite(turn, 'progress', entry.text);
    if (rewrite) return rewrite;
  }
  if (isTimeToVerify(session, entry !== undefined, message)) return { kind: 'verify', message };
  await auditIfPinned(view, session.task);
  note({ type: 'paused', session: session.id, message });
  return NO_REPLY;
}
