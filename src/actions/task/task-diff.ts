import type { Change } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { taskName } from '../../model/display/format';
import { diffTrees, readFromTree, type TreeEntry } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { isClosed } from '../../state/history/task-history';
import { audit } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { jobChange } from '../changes/job-diff';
import { changeIn } from '../changes/land';
import { historyOf } from '../base/job-view';

export interface Diff extends Change {
  entries: TreeEntry[];
}

/** A task's own diff, or for a review the whole job's. */
export function diffOf(workspace: Workspace, id: string): Promise<Diff> {
  return exclusive(workspace, async (desk) => {
    const task = historyOf(desk, id);
    let change = id.startsWith('review-') ? await jobChange(desk) : isClosed(task) ? task.change : null;
    if (!change && task.pin) change = await changeIn(desk, await audit(desk, id, task.pin));
    if (!change) throw new Refusal(`Brigade has not seen ${taskName(id)} change anything.`);
    return { ...change, entries: await diffTrees(desk.repo, change.before, change.after) };
  });
}

export async function readStored({ repo }: Workspace, tree: string, path: string): Promise<string> {
  return (repo && (await readFromTree(repo, tree, path)))?.toString() ?? '';
}
