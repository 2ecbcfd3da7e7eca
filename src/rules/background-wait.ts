// Decides whether a session that ended its turn is waiting for a background task.
import type { BackgroundTask } from '../agents/claude/background-tasks';
import type { SessionHistory } from '../history/session-history';
import type { Config } from '../model/config';
import { asksQuestion } from './judge-work';

/** The facts about a turn's end that decide whether the session is waiting for a background task. */
export interface StoppedTurn {
  message: string;
  tasks: BackgroundTask[];
  /** A background task ended during the turn, and its notification is about to start another turn. */
  notificationQueued: boolean;
  /** The session has given what its role asks for, such as a progress entry or a verdict. */
  delivered: boolean;
}

export interface BackgroundWait {
  tasks: BackgroundTask[];
  until: number;
}

/** The background tasks that a session waits for after its turn. Null if it is time to judge the turn. */
export function backgroundWait(
  session: SessionHistory,
  turn: StoppedTurn,
  config: Config,
  now: number,
): BackgroundWait | null {
  const isOver = turn.delivered || !session.awaitsResult || asksQuestion(turn.message);
  // Once the work is over, a running command is taken for a server. A subagent may still change files.
  const tasks = turn.tasks.filter(
    ({ id, isAgent }) => !session.leftRunning.includes(id) && (isAgent || !isOver),
  );
  if (tasks.length === 0 && (isOver || !turn.notificationQueued)) return null;
  // A subagent may stay silent for as long as a session may, which is `stallMinutes`.
  const agentSeconds = tasks.some(({ isAgent }) => isAgent) ? config.stallMinutes * 60 : 0;
  const until = (session.waitingSince ?? now) + Math.max(config.checkTimeoutSeconds, agentSeconds) * 1000;
  return now < until ? { tasks, until } : null;
}
