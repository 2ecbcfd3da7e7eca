import type { Workspace } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import { Refusal } from '../../model/refusal';
import { findTask } from '../base/job-view';
import { withJobLock } from '../lock/job-lock';
import { type Launch, type LaunchOptions, programFor } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { openWorker, startTask } from '../task/start';
import { callPlanner } from './planner';
import { startReview } from './reviewer';

/** Starts or carries on any task, whatever its role. */
export function resume(workspace: Workspace, id: string, options: LaunchOptions): Promise<Launch> {
  if (id === 'plan') return callPlanner(workspace, options);
  return (id.startsWith('review-') ? startReview : startTask)(workspace, id, options);
}

/** Turns an unattended worker into a chat, with its conversation so far. The run leaves it alone while that is open. */
export function takeOver(workspace: Workspace, id: string, options: LaunchOptions): Promise<Launch> {
  programFor(options);
  return withJobLock(workspace, async (before) => {
    const { session, status } = findTask(before, id);
    if (!session?.unattended || status !== 'running')
      throw new Refusal(`${taskSubject(id)} has no unattended worker running.`);
    const view = await closeSessions(before, id, 'You took it over.');
    const say =
      'The user has taken over this chat. Say in a few lines where you stand, and ask how to go on.';
    return openWorker(view, findTask(view, id), { ...options, mode: 'chat', say });
  });
}
