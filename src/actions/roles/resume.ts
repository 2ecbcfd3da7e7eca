import type { Workspace } from '../../io/workspace';
import type { Intent } from '../../model/intent';
import { type TaskId, taskRef } from '../../model/task-id';
import { findTask } from '../base/job-view';
import { whenAllowed } from '../lock/job-lock';
import type { Launch, LaunchOptions } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { openWorker, startTask } from '../task/start';
import { callPlanner } from './planner';
import { startReview } from './reviewer';

/** Starts or carries on any task, whatever its role. */
export function resume(
  workspace: Workspace,
  intent: Intent & { task: TaskId },
  options: LaunchOptions,
): Promise<Launch> {
  switch (taskRef(intent.task).kind) {
    case 'planner':
      return callPlanner(workspace, options);
    case 'review':
      return startReview(workspace, intent.task, options);
    default:
      return startTask(workspace, intent, options);
  }
}

/** Turns an unattended worker into a chat with the same conversation. The run leaves an open chat alone. */
export function takeOver(workspace: Workspace, id: TaskId, options: LaunchOptions): Promise<Launch> {
  return whenAllowed(workspace, { verb: 'take-over', task: id }, async (before) => {
    const view = await closeSessions(before, id, 'You took it over.');
    const say =
      'The user has taken over this chat. Say in a few lines where you stand, and ask how to go on.';
    return openWorker(view, findTask(view, id), {}, { ...options, mode: 'chat', say });
  });
}
