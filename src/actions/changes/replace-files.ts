import type { Change, EventBody } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { listed } from '../../model/display/format';
import { exists } from '../../io/files';
import { keep } from '../../io/git/retain-trees';
import { finishSwitch, inTheWay, switchFiles } from '../../io/git/switch-files';
import { withSnapshot } from '../../io/git/snapshot';
import { diffTrees, pathsBetween } from '../../io/git/trees';
import type { Tree } from '../../io/workspace';
import { rulesFor, snapshotOf } from '../base/task-folder';
import { type Desk, record } from '../base/job-view';
import { noteSaved } from '../base/write-record';

/** Something stands in the way, and no file was changed. */
export class Conflict extends Refusal {}

interface Replacement {
  top: string;
  change: Change;
  also: string[];
  then: EventBody[];
}

/**
 * The only way in which Brigade changes project files: landing, undoing and reverting. What was there is
 * kept first, and a kill half-way is finished by the next process. `plan` turns the current tree into the wanted one.
 */
export function replaceFiles(
  desk: Desk,
  tree: Tree,
  owns: string[],
  plan: (now: string) => Promise<{ after: string; then: EventBody[] }>,
): Promise<Change> {
  return withSnapshot(tree, rulesFor(desk, tree, owns), async (now, index) => {
    const { after, then } = await plan(now.tree);
    const change = { before: now.tree, after };
    const blocking = inTheWay(tree, await diffTrees(tree, now.tree, after));
    if (blocking.length > 0) {
      throw new Conflict(
        `${listed(blocking)} would be overwritten, and git does not track it. Move it away first.`,
      );
    }
    await keep(desk.repo, now.tree, after);
    const replacement = { top: tree.top, change, also: owns, then };
    record(desk, { type: 'replacing', ...replacement });
    const switched = await switchFiles(tree, index, change).then(
      () => true,
      () => false,
    );
    if (switched) await conclude(desk, replacement, true);
    else if (!(await finishReplacing(desk, replacement)))
      throw new Conflict('A file changed just then. Try again.');
    return change;
  });
}

/** Returns whether every file is now as wanted. */
export async function finishReplacing(desk: Desk, replacement: Replacement): Promise<boolean> {
  const tree = { top: replacement.top, prefix: desk.repo.prefix };
  let whole = false;
  if (exists(tree.top)) {
    const now = await snapshotOf(desk, tree, replacement.also);
    await keep(desk.repo, now.tree);
    whole = await finishSwitch(tree, replacement.change, now.tree);
  }
  await conclude(desk, replacement, whole);
  return whole;
}

async function conclude(desk: Desk, { top, change, then }: Replacement, whole: boolean): Promise<void> {
  if (top === desk.repo.top) {
    noteSaved(desk, await pathsBetween(desk.repo, change.before, change.after));
  }
  record(desk, ...(whole ? then : []), { type: 'replaced' });
}
