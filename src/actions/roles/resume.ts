import { Refusal } from '../../model/refusal';
import { taskSubject } from '../../model/display/format';
import type { Workspace } from '../../io/workspace';
import { exclusive } from '../lock/job-lock';
import { type How, type Launch, programFor } from '../session/open-session';
import { callPlanner } from './planner';
import { startReview } from './reviewer';
import { begin, startTask } from '../task/start';
import { closeSessions } from '../session/stop';
import { taskIn } from '../base/job-view';

/** Starts or carries on any task, whatever its role. */
export function resume(workspace: Workspace, id: string, how: How): Promise<Launch> {
  if (id === 'plan') return callPlanner(workspace, how);
  return (id.startsWith('review-') ? startReview : startTask)(workspace, id, how);
}

/** Turns an unattended worker into a chat, with its conversation so far. The run leaves it alone while that is open. */
export function takeOver(workspace: Workspace, id: string, how: How): Promise<Launch> {
  programFor(how);
  return exclusive(workspace, async (before) => {
    const { session, status } = taskIn(before, id);
    if (!session?.unattended || status !== 'running')
      throw new Refusal(`${taskSubject(id)} has no unattended worker running.`);
    const desk = await closeSessions(before, id, 'You took it over.');
    const say =
      'The user has taken over this chat. Say in a few lines where you stand, and ask how to go on.';
    return begin(desk, taskIn(desk, id), { ...how, mode: 'chat', say });
  });
}
