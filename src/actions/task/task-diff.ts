import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { diffTrees, readFromTree, type TreeEntry } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import type { Change } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { type TaskId, taskName, taskRef } from '../../model/task-id';
import { audit } from '../changes/audit-changes';
import { jobChange } from '../changes/job-diff';
import { changeIn } from '../changes/land';
import { withJobLock } from '../lock/job-lock';

export interface Diff extends Change {
  entries: TreeEntry[];
}

/** A task's own diff, or for a review the whole job's. */
export function diffOf(workspace: Workspace, id: TaskId): Promise<Diff> {
  return withJobLock(workspace, async (view) => {
    const task = taskHistory(view, id);
    let change = taskRef(id).kind === 'review' ? await jobChange(view) : isClosed(task) ? task.change : null;
    if (!change && task.pin) change = await changeIn(view, await audit(view, id, task.pin));
    if (!change) throw new Refusal(`Brigade has not seen ${taskName(id)} change anything.`);
    return { ...change, entries: await diffTrees(view.repo, change.before, change.after) };
  });
}

export async function readStored({ repo }: Workspace, tree: string, path: string): Promise<string> {
  return (repo && (await readFromTree(repo, tree, path)))?.toString() ?? '';
}
