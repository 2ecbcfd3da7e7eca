// A session may end its turn to wait for a background task, which then starts its next turn.
import { setTimeout as delay } from 'node:timers/promises';
import type { Reply, Stop } from '../../agents/claude/hook-events';
import { hasQueuedPrompt } from '../../agents/claude/transcript';
import type { SessionHistory } from '../../history/session-history';
import { exists } from '../../io/files';
import { isAlive } from '../../io/process/process-identity';
import { appendEvents } from '../../io/store/journal';
import { handoffMark, readTicket, rewriteFile, sessionFolder, tailOf } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import type { Ticket } from '../../model/ticket';
import { readAnswer } from '../../plan/read-review';
import { type BackgroundWait, backgroundWait } from '../../rules/background-wait';
import { readAdvice } from '../../text/adviser-prompt';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { recordDigest } from '../session/session-record';

const POLL_MS = 250;
const TRANSCRIPT_BYTES = 256 * 1024;

/**
 * Returns true if the session will go on by itself, so that this turn is not judged. In an unattended or
 * headless session it blocks until then, so the turn can still be judged if the wait runs out.
 */
export async function waitForBackground(workspace: Workspace, ticket: Ticket, stop: Stop): Promise<boolean> {
  if (stop.background.length === 0 && !isNotificationQueued(stop, 0)) return false;
  for (;;) {
    const view = loadRepoJob(workspace);
    const session = view.history.sessions.get(ticket.session);
    if (!session) return false;
    const turn = {
      message: stop.message,
      tasks: stop.background,
      notificationQueued: isNotificationQueued(stop, session.launchedAt ?? session.startedAt),
      delivered: hasDelivered(view, session, stop.message),
    };
    const wait = backgroundWait(session, turn, ticket.config, Date.now());
    if (!wait) return false;
    const tasks = await Promise.all(wait.tasks.map(({ description }) => redacted(view, description)));
    appendEvents(ticket.state, ticket.job, {
      type: 'waiting',
      session: session.id,
      tasks,
      until: wait.until,
    });
    if (!ticket.unattended && ticket.mode !== 'headless') return true;
    if ((await holdTurn(ticket, session, stop, wait)) === 'goes-on') return true;
  }
}

async function holdTurn(
  ticket: Ticket,
  session: SessionHistory,
  stop: Stop,
  wait: BackgroundWait,
): Promise<'goes-on' | 'look-again'> {
  const folder = sessionFolder(ticket.state, session.id);
  const wasHandingOff = exists(handoffMark(folder));
  // Claude Code fires a timer only between turns.
  const timerAt = Math.min(...wait.tasks.map(({ firesAt }) => firesAt ?? Infinity));
  for (;;) {
    if (Date.now() >= timerAt || isNotificationQueued(stop, session.launchedAt ?? session.startedAt))
      return 'goes-on';
    // The session was ended or closed, and whoever did that has dealt with its turn.
    if (!isAlive(session.proc) || readTicket(folder).closed) return 'goes-on';
    if (Date.now() >= wait.until || exists(handoffMark(folder)) !== wasHandingOff) return 'look-again';
    await delay(POLL_MS);
  }
}

const isNotificationQueued = ({ transcript }: Stop, since: number): boolean =>
  hasQueuedPrompt(tailOf(transcript, TRANSCRIPT_BYTES), since);

function hasDelivered(view: RepoJobView, session: SessionHistory, message: string): boolean {
  const folder = sessionFolder(view.repo.state, session.id);
  // A rewrite or a handoff asks only for a message, so any message counts.
  if (exists(rewriteFile(folder)) || exists(handoffMark(folder))) return true;
  const hasVerdict = readAnswer('', message).verdict !== null;
  if (session.role === 'reviewer') return hasVerdict;
  if (session.role === 'adviser') return hasVerdict || readAdvice(message).kind === 'answer';
  const mark = recordDigest(view, session.task);
  if (mark === session.mark || mark === session.judgedMark) return false;
  if (session.role !== 'planner') return true;
  return view.job.kind !== 'none' && !view.job.problems.some(({ severity }) => severity === 'error');
}

/** Journals a judged turn, so that the next neither takes its entry as new nor waits for its servers. */
export function noteJudgedTurn(workspace: Workspace, ticket: Ticket, stop: Stop, reply: Reply): void {
  if (reply.kind !== 'send-back' && stop.background.length === 0) return;
  const view = loadRepoJob(workspace);
  const session = view.history.sessions.get(ticket.session);
  if (!session || session.waitsForUser) return;
  appendEvents(ticket.state, ticket.job, {
    type: 'turn-judged',
    session: session.id,
    mark: recordDigest(view, session.task),
    leftRunning: stop.background.map(({ id }) => id),
  });
}
