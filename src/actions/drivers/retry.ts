import { setTimeout as delay } from 'node:timers/promises';
import { emptyTaskHistory, interruptionsOf } from '../../history/task-history';
import type { Workspace } from '../../io/workspace';
import type { Interruption } from '../../model/failure';
import { recoveryFor } from '../../rules/retry-policy';
import { cooldownsIn, staffingFor } from '../../scheduler/choose-agent';
import { loadJob, taskHistory } from '../base/job-view';
import { resume } from '../roles/resume';
import type { Launch, LaunchOptions } from '../session/open-session';
import { runSession } from './run-session';

/** Longer waits, such as for a plan's reset, are an unattended run's business. */
const MOST_WAIT_MS = 90_000;

const PASSING = new Set<Interruption['kind']>([
  'rate-limit',
  'overloaded',
  'timeout',
  'model-not-found',
  'context-overflow',
  'effort',
  'unknown',
]);

/** One attempt, headless: a failure that may pass is retried, and then another model may stand in. */
export async function runWithRetries(
  workspace: Workspace,
  first: Launch,
  options: LaunchOptions,
  stop: AbortSignal,
): Promise<void> {
  const began = Date.now();
  for (let launch: Launch | undefined = first; launch;) {
    await runSession(workspace, launch);
    const { history, config } = loadJob(workspace);
    const task = history.tasks.get(first.task) ?? emptyTaskHistory();
    const [cuts, model] = [interruptionsOf(task, began), task.sessions.at(-1)?.model];
    if (first.mode !== 'headless' || !model || !PASSING.has(cuts.at(-1)?.kind ?? 'stopped')) return;
    const next = recoveryFor({
      model,
      interruptions: cuts,
      cooldowns: cooldownsIn(history, began),
      fallbackModels: config.fallbackModels,
      now: Date.now(),
    });
    if ('giveUp' in next || next.at > Date.now() + MOST_WAIT_MS) return;
    await delay(Math.max(0, next.at - Date.now()), undefined, { signal: stop }).catch(() => undefined);
    if (stop.aborted || taskHistory(loadJob(workspace), first.task).sessions.at(-1)?.cause === 'stopped')
      return;

    launch = await resume(workspace, first.task, { ...options, ...staffingFor(model, next) });
  }
}
