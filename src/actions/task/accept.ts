import { bringsDependencies } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { retainTrees } from '../../io/git/retain-trees';
import type { Workspace } from '../../io/workspace';
import type { TaskId } from '../../model/task-id';
import { journal } from '../base/job-view';
import { stampProgress } from '../base/write-record';
import { auditWithLargeFiles } from '../changes/audit-changes';
import { changeIn, copyProgressEntries, land } from '../changes/land';
import { afterLanding } from '../checks/check-wave';
import { whenAllowed } from '../lock/job-lock';
import { closeSessions } from '../session/stop';
import { setUpCheckout } from '../worktrees/install-dependencies';

/** Accepts a task without a passing check. It is recorded as accepted, and never shown as verified. */
export async function accept(workspace: Workspace, id: TaskId): Promise<void> {
  const { view, landed } = await whenAllowed(workspace, { verb: 'accept', task: id }, async (before) => {
    const view = await closeSessions(before, id, 'You accepted it.');
    const { pin, sessions, prepared } = taskHistory(view, id);
    const found =
      pin && sessions.length > 0 && (!pin.worktree || prepared)
        ? await auditWithLargeFiles(view, id, pin)
        : null;
    const change = found ? await changeIn(view, found) : undefined;
    if (change) await retainTrees(view.repo, change.after);
    if (found && pin?.worktree) {
      await land(view, id, pin, found);
      await copyProgressEntries(view, id, pin);
    }
    const stamp = stampProgress(view, id, 'done', ['Outcome: accepted by the user, without a passing check']);
    journal(view, { type: 'accepted', task: id, stamp, change });
    return { view, landed: pin?.worktree ? (found?.own ?? []) : [] };
  });
  if (landed.some(bringsDependencies)) await setUpCheckout(view, id);
  await afterLanding(workspace);
}
