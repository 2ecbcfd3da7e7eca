import { setTimeout as delay } from 'node:timers/promises';
import { recoveryFor } from '../../rules/retry-policy';
import type { Cut } from '../../model/failure';
import type { Workspace } from '../../io/workspace';
import { restsIn, staffingFor } from '../../scheduler/choose-agent';
import { blankTask, cutsOf } from '../../state/history/task-history';
import type { How, Launch } from '../session/open-session';
import { resume } from '../roles/resume';
import { runSession } from './run-session';
import { historyOf, look } from '../base/job-view';

/** Longer waits, such as for a plan's reset, are an unattended run's business. */
const MOST_WAIT_MS = 90_000;

const PASSING = new Set<Cut['kind']>([
  'rate-limit',
  'overloaded',
  'timeout',
  'model-not-found',
  'context-overflow',
  'effort',
  'unknown',
]);

/** One attempt, headless: a failure that may pass is retried, and then another model may stand in. */
export async function runAttempt(
  workspace: Workspace,
  first: Launch,
  how: How,
  stop: AbortSignal,
): Promise<void> {
  const began = Date.now();
  for (let launch: Launch | undefined = first; launch;) {
    await runSession(workspace, launch);
    const { history, config } = look(workspace);
    const task = history.tasks.get(first.task) ?? blankTask();
    const [cuts, model] = [cutsOf(task, began), task.sessions.at(-1)?.model];
    if (first.mode !== 'headless' || !model || !PASSING.has(cuts.at(-1)?.kind ?? 'stopped')) return;
    const next = recoveryFor({
      model,
      cuts,
      rests: restsIn(history, began),
      fallbackModels: config.fallbackModels,
      now: Date.now(),
    });
    if ('giveUp' in next || next.at > Date.now() + MOST_WAIT_MS) return;
    await delay(Math.max(0, next.at - Date.now()), undefined, { signal: stop }).catch(() => undefined);
    if (stop.aborted || historyOf(look(workspace), first.task).sessions.at(-1)?.cause === 'stopped') return;

    launch = await resume(workspace, first.task, { ...how, ...staffingFor(model, next) });
  }
}
