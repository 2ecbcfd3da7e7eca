import type { History } from '../history/job-history';
import { clock, dollars, duration } from '../model/display/format';
import type { Cause } from '../model/failure';
import { tasksOf } from '../model/queries';
import type { Run } from '../model/run';
import { isBusy, type State } from '../model/state';
import { POLICIES } from '../rules/retry-policy';
import { type AgentChoice, chooseAgent } from './choose-agent';
import { type DueWork, dueWork, type SchedulerInput } from './due-work';

export type ScheduledStep = DueWork & { staffing?: AgentChoice };

/** What the supervisor does now. With no moves and no `wait`, only a running session can change anything. */
export interface Schedule {
  moves: ScheduledStep[];
  /** The next moment at which something is due, with the reason if the run is asleep until then. */
  wait: { until: number; reason: string | null } | null;
  /** Why the run must end now. */
  stop: string | null;
}

const SESSION_WANTS = new Set<DueWork['do']>(['work', 'review', 'fix', 'fix-wave', 'advise', 'plan']);

/** `underWay` are the tasks of the moves that the supervisor has begun and not finished. */
export function schedule(sight: SchedulerInput, underWay: Set<string>, now: number): Schedule {
  const { run, history, state, config } = sight;
  const { until, budget, workers } = run.options;
  const course: Schedule = { moves: [], wait: null, stop: null };
  const wake = (at: number, reason: string | null = null): void => {
    if (at < (course.wait?.until ?? Infinity)) course.wait = { until: at, reason };
  };
  if (run.status === 'stopping') return { ...course, stop: 'You stopped the run.' };
  if (until !== null && now >= until) return { ...course, stop: `Its time was up at ${clock(until, now)}.` };

  const left = budget === null ? Infinity : budget - spentIn(history, run);
  const open = tasksOf(state).filter(({ session }) => session);
  for (const task of open.filter(({ session }) => session?.unattended)) {
    const last = history.tasks.get(task.id)?.sessions.at(-1);
    if (!last || task.status === 'checking') continue;
    // A wait for a background task has a limit of its own.
    const stallsAt = Math.max(last.heardAt, last.waitsUntil ?? 0) + config.stallMinutes * 60_000;
    const close = (cause: Cause, reason: string): unknown =>
      course.moves.push({ do: 'close', task: task.id, cause, reason });
    if (task.session?.unguarded && last.standIn !== 'codex') close('unguarded', task.note);
    else if (now >= stallsAt)
      close('stalled', `It was silent for ${duration(config.stallMinutes * 60_000)}.`);
    // A chat in tmux never ends by itself, and the worker of a dead supervisor may not.
    else if (last.phase === 'idle' && !underWay.has(task.id)) close('idle', last.message);
    // Only a headless worker can be given a limit of its own.
    else if (left <= 0 && last.mode === 'chat') close('budget', POLICIES.budget.says);
    else wake(stallsAt);
  }
  // A planner's chat that has answered is no task any more.
  for (const session of history.sessions.values()) {
    const lingers =
      session.unattended && session.endedAt === null && !session.awaitsResult && !underWay.has(session.task);
    if (lingers && !open.some(({ id }) => id === session.task))
      course.moves.push({ do: 'close', task: session.task, cause: 'ended', reason: session.message });
  }

  const working = new Set([...open.filter(({ status }) => isBusy(status)).map(({ id }) => id), ...underWay]);
  const wants = dueWork(sight).filter(
    ({ task }) => !working.has(task) && !course.moves.some((move) => move.task === task),
  );

  const places = state.worktrees ? workers : 1;
  const starts: ScheduledStep[] = [];
  for (const want of wants) {
    const isSession = SESSION_WANTS.has(want.do);
    if ((isSession || want.do === 'check') && working.size + starts.length >= places) continue;
    if (!isSession) {
      (want.do === 'check' ? starts : course.moves).push(want);
      continue;
    }
    if (run.status === 'paused' || (needsCheckout(state, want) && working.size + starts.length > 0)) continue;
    const next =
      left > 0
        ? chooseAgent(sight, want, now)
        : { giveUp: `Its budget of ${dollars(budget ?? 0)} is spent.`, stopsRun: true };
    if ('giveUp' in next && !next.stopsRun)
      course.moves.push({ do: 'park', task: want.task, reason: next.giveUp });
    else if ('giveUp' in next) course.stop ??= next.giveUp;
    else if (next.at <= now) starts.push({ ...want, staffing: next.staffing });
    else if (until === null || next.at < until) wake(next.at, next.reason);
    else
      course.stop ??= `${next.reason} It could go on at ${clock(next.at, now)}, which is past its time limit.`;
  }
  const sharers = working.size + starts.length;
  for (const move of starts)
    course.moves.push(
      budget === null ? move : { ...move, staffing: { ...move.staffing, allowance: left / sharers } },
    );
  // What is already at work may finish first.
  if (course.moves.length > 0 || working.size > 0) course.stop = null;
  if (until !== null) wake(until);
  return course;
}

/** It ships, or was begun there by hand. The checkout has room for one. */
function needsCheckout(state: State, want: DueWork): boolean {
  const task = want.do === 'work' ? tasksOf(state).find(({ id }) => id === want.task) : undefined;
  return task !== undefined && (task.covers.includes('ship') || (task.attempts.length > 0 && !task.worktree));
}

function spentIn(history: History, run: Run): number {
  return [...history.sessions.values()].reduce((sum, { cost }) => sum + (cost ?? 0), 0) - run.costBefore;
}
