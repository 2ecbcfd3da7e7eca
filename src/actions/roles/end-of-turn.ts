import { NO_REPLY, type Reply } from '../../agents/claude/hook-events';
import { withoutSecrets } from '../../guards/secrets';
import type { EventBody } from '../../model/events';
import type { Ticket } from '../../model/ticket';
import { taskSubject } from '../../model/display/format';
import { appendEvents } from '../../io/store/journal';
import { isOutOfCalls, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { markOf } from '../../state/history/history';
import { isTimeToSettle } from '../../rules/judge-work';
import type { SessionHistory } from '../../state/history/session-history';
import { adviserStopped } from './adviser';
import { auditIfPinned } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { handOffStopped } from '../task/handoff';
import { plannerStopped } from './planner-turn';
import { reviewerStopped } from './reviewer-turn';
import { askRewrite, rewriteEntry, takeRewrite } from '../session/prose-rewrite';
import { settle } from '../checks/verify';
import { entriesOf } from '../checks/verification';
import { type Desk, historyOf } from '../base/job-view';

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
    const turn = {
      desk,
      session,
      note,
      message: takeRewrite({ desk, session, note, message: withoutSecrets(said, process.env) }),
    };
    if (session.role === 'planner') return plannerStopped(turn);
    if (session.role === 'adviser') return adviserStopped(turn);
    if (session.role !== 'reviewer') return workerStopped(turn);
    await auditIfPinned(desk, ticket.task);
    return reviewerStopped(turn);
  });
  if (typeof next !== 'string') return next;
  const {
    outcome,
    reason,
    sendBack,
    doubts = [],
  } = await settle(workspace, ticket.task, {
    message: next,
    canGoOn: true,
  });
  if (sendBack) return { kind: 'send-back', text: sendBack };
  const [status, why] =
    doubts.length > 0
      ? ['unproven', doubts.join(' ')]
      : [outcome === 'passed' ? 'verified' : outcome, reason];
  return { kind: 'notice', text: `${taskSubject(ticket.task)}: ${status}. ${why}` };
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
