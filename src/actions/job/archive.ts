import { ANY_JOB } from '../../model/events';
import { slugOf } from '../../model/display/format';
import { appendEvents } from '../../io/store/journal';
import { prune } from '../../io/store/prune';
import { archiveRecord } from '../../io/store/record-files';
import { forgetLocalFiles } from '../worktrees/check-copies';
import { hooksInstalled, refreshHooks } from '../setup/hooks-plugin';
import { closeSessions } from '../session/stop';
import { dropSubagentWorktrees } from '../worktrees/subagent-worktree';
import { type Desk, deskAt } from '../base/job-view';
import { dropWorktree } from '../worktrees/task-worktree';

export async function archiveJob(desk: Desk): Promise<Desk & { archive: string }> {
  for (const [id, { pin }] of desk.history.tasks) {
    await closeSessions(deskAt(desk), id, 'Its job was archived.');
    if (pin?.worktree) await dropWorktree(desk, id, pin);
  }
  await dropSubagentWorktrees(desk);
  forgetLocalFiles(desk.repo);
  const archive = archiveRecord(
    desk.root,
    `${new Date().toISOString().slice(0, 10)}-${slugOf(desk.job.goal)}`,
  );
  // The plan's usage is the user's, and outlasts any job.
  appendEvents(desk.repo.state, ANY_JOB, { type: 'archived' }, { type: 'usage', usage: desk.state.usage });
  if (hooksInstalled()) refreshHooks();
  await prune(desk.repo, Date.now());
  return { ...deskAt(desk), archive };
}
