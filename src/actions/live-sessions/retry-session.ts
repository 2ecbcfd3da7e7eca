// Retries sessions that a person started from the editor or the command line. A run schedules its own.
import { setTimeout as delay } from 'node:timers/promises';
import type { Workspace } from '../../io/workspace';
import type { TaskId } from '../../model/task-id';
import { attendedRetry } from '../../scheduler/choose-agent';
import { ignoreNotAllowed } from '../base/enforce';
import { loadJob } from '../base/job-view';
import { resume } from '../roles/resume';
import type { Launch, LaunchOptions } from '../session/open-session';
import { runSession } from './run-session';

/**
 * Waits until an interrupted task's retry is due, and opens it. Null if the retry policy leaves the task to
 * the person. Failures before `since` do not count.
 */
export async function openRetry(
  workspace: Workspace,
  task: TaskId,
  since: number,
  options: LaunchOptions,
): Promise<Launch | null> {
  const due = (): ReturnType<typeof attendedRetry> =>
    attendedRetry(loadJob(workspace), task, since, Date.now());
  const retry = due();
  if (!retry) return null;
  await delay(Math.max(0, retry.at - Date.now()), undefined, { signal: options.stop }).catch(() => undefined);
  // The person may have stopped or resumed it meanwhile.
  if (options.stop?.aborted || !due()) return null;
  return resume(workspace, { verb: 'resume', task }, { ...options, ...retry.choice }).catch(ignoreNotAllowed);
}

/** Runs a session from this process, and then each retry of it. */
export async function runWithRetries(
  workspace: Workspace,
  first: Launch,
  options: LaunchOptions,
): Promise<void> {
  const since = Date.now();
  for (
    let launch: Launch | null = first;
    launch;
    launch = await openRetry(workspace, first.task, since, options)
  )
    await runSession(workspace, launch);
}
