import type { SessionHistory } from '../history/session-history';
import { isClosed, type TaskHistory } from '../history/task-history';
import { lastParagraph, oneLine } from '../model/display/format';
import type { Fingerprint, Proc, Result } from '../model/events';
import type { Usage } from '../model/failure';
import type { Entry, WorkerStatus } from '../model/job';
import type { Status } from '../model/state';
import { judgeStrays } from '../rules/judge-work';
import { explain } from '../rules/retry-policy';

/** The facts that deriving the state needs from outside the record and the journal. */
export interface Facts {
  now: number;
  usage: Usage;
  hasOwnFolder: boolean;
  alive(proc: Proc): boolean;
  /** Whether a file of the workspace still has these bytes. */
  matchesFingerprint(path: string, print: Fingerprint): boolean;
  /** The commit that is checked out, where that can be told without git. */
  head(): string | null;
  /** The workspace's file that a review means by this name. `changed` decides among several. */
  findFile(named: string, changed: string[]): string | null;
  hasFile(file: string): boolean;
  linesOf(file: string): string[] | null;
}

export interface StatusAndNote {
  status: Status;
  note: string;
}

/** How long after its launch a session's hooks may stay silent. */
const HANDSHAKE_MS = 15_000;

export function isOpen(session: SessionHistory | undefined, facts: Facts): session is SessionHistory {
  return session !== undefined && session.endedAt === null && facts.alive(session.proc);
}

export function isUnguarded(session: SessionHistory, facts: Facts): boolean {
  return (
    session.agent.hasHooks &&
    !session.guarded &&
    session.launchedAt !== null &&
    facts.now - session.launchedAt >= HANDSHAKE_MS
  );
}

/** The status that a running check or an unjudged session gives the task. Null if there is neither. */
export function statusInFlight(task: TaskHistory, facts: Facts): StatusAndNote | null {
  if (task.checking && facts.alive(task.checking.proc)) {
    return { status: 'checking', note: 'Brigade is running its check.' };
  }
  const session = task.sessions.at(-1);
  if (!session) return null;
  const { message, phase, awaitsResult, failure } = session;
  const cause = failure && explain({ kind: failure.kind, message });
  if (!isOpen(session, facts)) {
    if (!awaitsResult) return null;
    return {
      status: 'interrupted',
      note: (cause ?? oneLine(message, 400)) || 'Its session ended before it was done.',
    };
  }
  if (isUnguarded(session, facts)) {
    return {
      status: 'needs-you',
      note: "Unguarded: Brigade's hooks have not reported in. Answer any question in the chat. If there is none, hooks are switched off in Claude Code.",
    };
  }
  if (phase === 'asking') return { status: 'needs-you', note: `Asks for permission: ${message}` };
  // Chatting about finished work does not change its status.
  if (!awaitsResult && (phase === 'idle' || session.outcome === 'passed')) return null;
  if (phase === 'working') {
    const preparing = task.pin?.worktree && !task.prepared ? 'Setting up its worktree' : 'Starting';
    return { status: 'running', note: (session.guarded && session.activity.at(-1)?.text) || preparing };
  }
  return {
    status: failure || session.handoff?.file ? 'interrupted' : 'needs-you',
    note: (cause ?? lastParagraph(message)) || 'It stopped without reporting.',
  };
}

/** The status that follows from the task's last result or entry. Null if it has not been worked on. */
export function statusAtRest(
  task: TaskHistory,
  last: Entry | undefined,
  mark: WorkerStatus | null,
): StatusAndNote | null {
  const { result } = task;
  const confirmed = (stamp: string | null): boolean => stamp !== null && last?.stamp === stamp;
  if (task.discarded && !last?.undone && (isClosed(task) || result?.byUser)) {
    const note =
      'Its work is no longer in your files. Bring it back from your stash or branch, or undo it to have it built again.';
    return { status: 'needs-you', note };
  }
  if (confirmed(task.accepted))
    return { status: 'accepted', note: 'You accepted it without a passing check.' };
  if (result && result.outcome !== 'passed' && !task.accepted) {
    const unclaimed = result.onlyStrays && result.outcome === 'blocked';
    return { status: unclaimed ? 'needs-you' : result.outcome, note: reasonNow(task, result) };
  }
  if (result && confirmed(result.stamp)) {
    if (task.strays.length > 0) return { status: 'needs-you', note: 'Files outside its own have changed.' };
    if (task.builtOn)
      return {
        status: 'reported',
        note: `Built on piece ${task.builtOn}, which was undone. Verify it again.`,
      };
    if (result.doubts?.length) return { status: 'unproven', note: result.doubts.join(' ') };
    return { status: 'verified', note: result.reason };
  }
  if (last?.undone) return null;
  switch (last?.status ?? mark) {
    case 'done':
      return { status: 'reported', note: 'Not checked on this machine.' };
    case 'partial':
      return { status: 'failed', note: 'Its last progress entry says that it is not finished.' };
    case 'blocked':
      return { status: 'blocked', note: 'Its last progress entry says that it is blocked.' };
    default:
      return null;
  }
}

/** A result's reason. If strays were the only cause, it is reworded to name those that remain. */
export function reasonNow({ strays }: TaskHistory, result: Result): string {
  if (!result.onlyStrays) return result.reason;
  return judgeStrays(strays)?.reason ?? 'Its strays are gone, so it has to be checked again.';
}
