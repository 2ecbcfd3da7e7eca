import { bringsDependencies } from '../../guards/lock-files';
import { worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isStuck } from '../../model/state';
import { taskSubject } from '../../model/display/format';
import { keep } from '../../io/git/retain-trees';
import type { Workspace } from '../../io/workspace';
import { audit } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { carryEntries, changeIn, land } from '../changes/land';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { closeSessions } from '../session/stop';
import { historyOf, record, taskIn } from '../base/job-view';
import { afterLanding } from '../checks/check-wave';
import { stampProgress } from '../base/write-record';

/** A person overrules the check. It is recorded as that, and never shown as verified. */
export async function accept(workspace: Workspace, name: string): Promise<void> {
  const { desk, id, landed } = await exclusive(workspace, async (before) => {
    const { id, role, status } = taskIn(before, name);
    if (!isStuck(status) || !worksOnFiles({ role })) {
      throw new Refusal(`${taskSubject(id)} is ${status}, so there is nothing to overrule.`);
    }
    const desk = await closeSessions(before, id, 'You accepted it.');
    const { pin, sessions, prepared } = historyOf(desk, id);
    const found =
      pin && sessions.length > 0 && (!pin.worktree || prepared) ? await audit(desk, id, pin) : null;
    const change = found ? await changeIn(desk, found) : undefined;
    if (change) await keep(desk.repo, change.after);
    if (found && pin?.worktree) {
      await land(desk, id, pin, found);
      carryEntries(desk, id, pin);
    }
    const stamp = stampProgress(desk, id, 'done', ['Outcome: accepted by the user, without a passing check']);
    record(desk, { type: 'accepted', task: id, stamp, change });
    return { desk, id, landed: pin?.worktree ? (found?.own ?? []) : [] };
  });
  if (landed.some(bringsDependencies)) await setUpCheckout(desk, id);
  await afterLanding(workspace);
}
