import type { History } from '../history/job-history';
import { interruptionsOfSession } from '../history/session-history';
import { emptyTaskHistory, interruptionsOf } from '../history/task-history';
import type { Model } from '../model/models';
import { tasksOf } from '../model/queries';
import { cooldownsAfter, explain, type ModelCooldown, POLICIES, recoveryFor } from '../rules/retry-policy';
import { attemptFor, waveFixModel } from '../state/next-attempt';
import type { DueWork, SchedulerInput } from './due-work';

/** Who does a session's work this time. */
export interface AgentChoice {
  standIn?: Model | 'codex';
  noEffort?: boolean;
  /** Dollars that it may spend. */
  allowance?: number;
}

/** No new Claude worker starts at this share of a usage window. */
const SPENT = 0.95;

/** The reset is the server's time, not this machine's. */
const RESET_MARGIN_MS = 2000;

/** The model that a wanted session is meant to run on. */
function modelFor({ state, history }: SchedulerInput, want: DueWork): Model {
  const task = tasksOf(state).find(({ id }) => id === want.task);
  if (want.do === 'work' && task)
    return attemptFor(task, history.tasks.get(task.id)?.sessions.at(-1)).model ?? 'opus';
  if (want.do === 'fix')
    return state.reviews.find(({ id }) => `fix-${id}` === want.task)?.answer?.fixModel ?? 'sonnet';
  return want.do === 'fix-wave'
    ? waveFixModel(state.waves.find(({ number }) => number === want.wave)?.pieces ?? [])
    : 'opus';
}

export function chooseAgent(
  sight: SchedulerInput,
  want: DueWork,
  now: number,
): { at: number; reason: string; staffing: AgentChoice } | { giveUp: string; stopsRun: boolean } {
  const { history, run, config, state } = sight;
  const model = modelFor(sight, want);
  const cuts = interruptionsOf(history.tasks.get(want.task) ?? emptyTaskHistory(), run.startedAt);
  const everyones = [...history.tasks.values()].flatMap((task) => interruptionsOf(task, run.startedAt));
  const codex = run.options.codex && !cuts.some((cut) => cut.model === 'codex');
  if (codex && want.do === 'review') return { at: 0, reason: '', staffing: { standIn: 'codex' } };

  const recovery = recoveryFor({
    model,
    interruptions: cuts.filter((cut) => cut.model !== 'codex'),
    cooldowns: cooldownsIn(history, run.startedAt),
    fallbackModels: config.fallbackModels,
    now,
  });
  const fatal = everyones.find(
    ({ kind, model }) => model !== 'codex' && (kind === 'auth' || kind === 'billing'),
  );
  if (fatal) return { giveUp: explain(fatal), stopsRun: true };
  if ('giveUp' in recovery) return recovery;
  const resets = [
    ...[state.usage.fiveHour, state.usage.week].flatMap((window) =>
      window && window.used >= SPENT ? window.resetsAt : [],
    ),
    ...everyones.flatMap(({ kind, resetsAt }) => (kind === 'plan-limit' && resetsAt ? resetsAt : [])),
  ];
  const resetsAt = Math.max(0, ...resets) + RESET_MARGIN_MS;
  const limited = resetsAt > now || (cuts.at(-1)?.kind === 'plan-limit' && recovery.at > now);
  // Only a worktree keeps a worker with no hooks apart from the user's files.
  const task = tasksOf(state).find(({ id }) => id === want.task);
  const inWorktree = state.worktrees && (task?.status === 'ready' || Boolean(task?.worktree));
  if (limited && codex && want.do === 'work' && model !== 'opus' && inWorktree)
    return { at: 0, reason: '', staffing: { standIn: 'codex' } };
  return {
    at: Math.max(recovery.at, resetsAt),
    reason: limited ? POLICIES['plan-limit'].says : recovery.reason,
    staffing: staffingFor(model, recovery),
  };
}

/** A model rests for everybody, also after the task that found it failing has gone on with another. */
export function cooldownsIn(history: History, since: number): ModelCooldown[] {
  return [...history.tasks.values()].flatMap(({ sessions }) =>
    cooldownsAfter(sessions.flatMap(interruptionsOfSession).filter(({ at }) => at >= since)),
  );
}

export function staffingFor(model: Model, recovery: { model: Model; noEffort: boolean }): AgentChoice {
  return { standIn: recovery.model === model ? undefined : recovery.model, noEffort: recovery.noEffort };
}
