import { exists } from '../../io/files';
import { retainTrees } from '../../io/git/retain-trees';
import { withSnapshot } from '../../io/git/snapshot';
import { finishSwitch, blockingFiles, switchFiles } from '../../io/git/switch-files';
import { diffTrees, pathsBetween } from '../../io/git/trees';
import type { Tree } from '../../io/workspace';
import { listed } from '../../model/display/format';
import type { Change, EventBody } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { journal, type RepoJobView } from '../base/job-view';
import { snapshotOf, snapshotRulesFor } from '../base/task-folder';
import { noteSaved } from '../base/write-record';

/** Thrown when a change cannot be applied to the files. */
export class Conflict extends Refusal {}

interface Replacement {
  top: string;
  change: Change;
  also: string[];
  then: EventBody[];
}

/**
 * Replaces project files, for landing, undoing and reverting. `plan` turns the current tree into the wanted
 * one. The old files are stored first, and after a kill the next process finishes the switch.
 */
export function replaceFiles(
  view: RepoJobView,
  tree: Tree,
  owns: string[],
  plan: (now: string) => Promise<{ after: string; then: EventBody[] }>,
): Promise<Change> {
  return withSnapshot(tree, snapshotRulesFor(view, tree, owns), async (now, index) => {
    const { after, then } = await plan(now.tree);
    const change = { before: now.tree, after };
    const blocking = blockingFiles(tree, await diffTrees(tree, now.tree, after));
    if (blocking.length > 0) {
      throw new Conflict(
        `${listed(blocking)} would be overwritten, and git does not track it. Move it away first.`,
      );
    }
    await retainTrees(view.repo, now.tree, after);
    const replacement = { top: tree.top, change, also: owns, then };
    journal(view, { type: 'replacing', ...replacement });
    const switched = await switchFiles(tree, index, change).then(
      () => true,
      () => false,
    );
    if (switched) await journalReplacement(view, replacement, true);
    else if (!(await finishReplacing(view, replacement)))
      throw new Conflict('A file changed just then. Try again.');
    return change;
  });
}

/** Finishes a replacement that was interrupted. Returns whether every file is now as wanted. */
export async function finishReplacing(view: RepoJobView, replacement: Replacement): Promise<boolean> {
  const tree = { top: replacement.top, prefix: view.repo.prefix };
  let whole = false;
  if (exists(tree.top)) {
    const now = await snapshotOf(view, tree, replacement.also);
    await retainTrees(view.repo, now.tree);
    whole = await finishSwitch(tree, replacement.change, now.tree);
  }
  await journalReplacement(view, replacement, whole);
  return whole;
}

async function journalReplacement(
  view: RepoJobView,
  { top, change, then }: Replacement,
  whole: boolean,
): Promise<void> {
  if (top === view.repo.top) {
    noteSaved(view, await pathsBetween(view.repo, change.before, change.after));
  }
  journal(view, ...(whole ? then : []), { type: 'replaced' });
}
