import type { BackgroundTask } from '../agents/claude/background-tasks';
import type { SessionHistory } from '../history/session-history';
import type { Config } from '../model/config';
import { asksQuestion } from './judge-work';

/** The end of a turn, as far as it bears on waiting. */
export interface StoppedTurn {
  message: string;
  tasks: BackgroundTask[];
  /** A task ended while the model spoke, and the news of it is about to start another turn. */
  newsQueued: boolean;
  /** The session has given what its role asks for, such as a progress entry or a verdict. */
  delivered: boolean;
}

export interface BackgroundWait {
  tasks: BackgroundTask[];
  until: number;
}

/** What a session that has stopped talking waits for. Null where it is time to judge its turn. */
export function backgroundWait(
  session: SessionHistory,
  turn: StoppedTurn,
  config: Config,
  now: number,
): BackgroundWait | null {
  const isOver = turn.delivered || !session.awaitsResult || asksQuestion(turn.message);
  // A command that outlasts the work is a server. A subagent may still be changing files.
  const tasks = turn.tasks.filter(
    ({ id, isAgent }) => !session.leftRunning.includes(id) && (isAgent || !isOver),
  );
  if (tasks.length === 0 && (isOver || !turn.newsQueued)) return null;
  // A subagent may think in silence for as long as its session may.
  const agentSeconds = tasks.some(({ isAgent }) => isAgent) ? config.stallMinutes * 60 : 0;
  const until = (session.waitingSince ?? now) + Math.max(config.checkTimeoutSeconds, agentSeconds) * 1000;
  return now < until ? { tasks, until } : null;
}
