import { explain, POLICIES, recoveryFor, type Rest, restsAfter } from '../guards/failures';
import type { Cause } from '../model/failure';
import type { Model } from '../model/models';
import { tasksOf } from '../model/queries';
import type { Run } from '../model/run';
import { isBusy, type State } from '../model/state';
import { clock, dollars, duration } from '../model/words';
import { attemptFor, waveFixModel } from './attempt';
import type { History } from './history';
import { cutsOfSession } from './session-history';
import { blankTask, cutsOf } from './task-history';
import { type Sight, type Want, wantsOf } from './wants';

/** Who does a session's work this time. */
export interface Staffing {
  standIn?: Model | 'codex';
  noEffort?: boolean;
  /** Dollars that it may spend. */
  allowance?: number;
}

export type Move = Want & { staffing?: Staffing };

/** What the supervisor does now. With no moves and no `wait`, only a running session can change anything. */
export interface Course {
  moves: Move[];
  /** The next moment at which something is due, with the reason if the run is asleep until then. */
  wait: { until: number; reason: string | null } | null;
  /** Why the run must end now. */
  stop: string | null;
}

/** No new Claude worker starts at this share of a usage window. */
const SPENT = 0.95;
/** The reset is the server's time, not this machine's. */
const RESET_MARGIN_MS = 2000;
const SESSION_WANTS = new Set<Want['do']>(['work', 'review', 'fix', 'fix-wave', 'advise', 'plan']);

/** `underWay` are the tasks of the moves that the supervisor has begun and not finished. */
export function courseOf(sight: Sight, underWay: Set<string>, now: number): Course {
  const { run, history, state, config } = sight;
  const { until, budget, workers } = run.options;
  const course: Course = { moves: [], wait: null, stop: null };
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
    const stallsAt = last.heardAt + config.stallMinutes * 60_000;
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
      session.unattended && session.endedAt === null && !session.unsettled && !underWay.has(session.task);
    if (lingers && !open.some(({ id }) => id === session.task))
      course.moves.push({ do: 'close', task: session.task, cause: 'ended', reason: session.message });
  }

  const working = new Set([...open.filter(({ status }) => isBusy(status)).map(({ id }) => id), ...underWay]);
  const wants = wantsOf(sight).filter(
    ({ task }) => !working.has(task) && !course.moves.some((move) => move.task === task),
  );

  const places = config.worktrees ? workers : 1;
  const starts: Move[] = [];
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
        ? staff(sight, want, now)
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
function needsCheckout(state: State, want: Want): boolean {
  const task = want.do === 'work' ? tasksOf(state).find(({ id }) => id === want.task) : undefined;
  return task !== undefined && (task.covers.includes('ship') || (task.attempts.length > 0 && !task.worktree));
}

function spentIn(history: History, run: Run): number {
  return [...history.sessions.values()].reduce((sum, { cost }) => sum + (cost ?? 0), 0) - run.costBefore;
}

/** The model that a wanted session is meant to run on. */
function modelFor({ state, history }: Sight, want: Want): Model {
  const task = tasksOf(state).find(({ id }) => id === want.task);
  if (want.do === 'work' && task)
    return attemptFor(task, history.tasks.get(task.id)?.sessions.at(-1)).model ?? 'opus';
  if (want.do === 'fix')
    return state.reviews.find(({ id }) => `fix-${id}` === want.task)?.answer?.fixModel ?? 'sonnet';
  return want.do === 'fix-wave'
    ? waveFixModel(state.waves.find(({ number }) => number === want.wave)?.pieces ?? [])
    : 'opus';
}

function staff(
  sight: Sight,
  want: Want,
  now: number,
): { at: number; reason: string; staffing: Staffing } | { giveUp: string; stopsRun: boolean } {
  const { history, run, config, state } = sight;
  const model = modelFor(sight, want);
  const cuts = cutsOf(history.tasks.get(want.task) ?? blankTask(), run.startedAt);
  const everyones = [...history.tasks.values()].map((task) => cutsOf(task, run.startedAt));
  const codex = run.options.codex && !cuts.some((cut) => cut.model === 'codex');
  if (codex && want.do === 'review') return { at: 0, reason: '', staffing: { standIn: 'codex' } };

  const recovery = recoveryFor({
    model,
    cuts: cuts.filter((cut) => cut.model !== 'codex'),
    rests: restsIn(history, run.startedAt),
    fallbackModels: config.fallbackModels,
    now,
  });
  const fatal = everyones
    .flat()
    .find(({ kind, model }) => model !== 'codex' && (kind === 'auth' || kind === 'billing'));
  if (fatal) return { giveUp: explain(fatal), stopsRun: true };
  if ('giveUp' in recovery) return recovery;
  const resets = [
    ...[state.usage.fiveHour, state.usage.week].flatMap((window) =>
      window && window.used >= SPENT ? window.resetsAt : [],
    ),
    ...everyones.flat().flatMap(({ kind, resetsAt }) => (kind === 'plan-limit' && resetsAt ? resetsAt : [])),
  ];
  const resetsAt = Math.max(0, ...resets) + RESET_MARGIN_MS;
  const limited = resetsAt > now || (cuts.at(-1)?.kind === 'plan-limit' && recovery.at > now);
  // Only a worktree keeps a worker with no hooks apart from the user's files.
  const task = tasksOf(state).find(({ id }) => id === want.task);
  const inWorktree = config.worktrees && (task?.status === 'ready' || Boolean(task?.worktree));
  if (limited && codex && want.do === 'work' && model !== 'opus' && inWorktree)
    return { at: 0, reason: '', staffing: { standIn: 'codex' } };
  const staffing = {
    standIn: recovery.model === model ? undefined : recovery.model,
    noEffort: recovery.noEffort,
  };
  return {
    at: Math.max(recovery.at, resetsAt),
    reason: limited ? POLICIES['plan-limit'].says : recovery.reason,
    staffing,
  };
}

/** A model rests for everybody, also after the task that found it failing has gone on with another. */
export function restsIn(history: History, since: number): Rest[] {
  return [...history.tasks.values()].flatMap(({ sessions }) =>
    restsAfter(sessions.flatMap(cutsOfSession).filter(({ at }) => at >= since)),
  );
}
