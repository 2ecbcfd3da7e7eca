// Finish's commits: all that the files have of the job and the branch has not.
import { taskHistory } from '../../history/job-history';
import { headTree } from '../../io/git/commit';
import type { Workspace } from '../../io/workspace';
import type { Agreed } from '../../model/intent';
import { tasksOf, taskWithId } from '../../model/queries';
import { isDone } from '../../model/state';
import { PLANNER, type TaskId } from '../../model/task-id';
import { loadRepoJob } from '../base/job-view';
import { loadCurrentJob } from '../changes/current-job';
import { commit } from './commit';
import { messagesFor, undoFacts } from './commit-facts';
import { committing } from './commit-lock';
import { commitWithHooks } from './commit-with-hooks';
import { withUndos } from './tree-to-commit';

/** Commits all finished work that is not committed yet, the oldest first, and what Undo has taken out. */
export async function commitAll(workspace: Workspace, agreed: Agreed): Promise<void> {
  const view = await loadCurrentJob(loadRepoJob(workspace));
  const { pin, committed } = taskHistory(view, PLANNER);
  if (view.job.kind === 'unsplit' && pin && committed?.left.length !== 0)
    await commit(workspace, { verb: 'commit', task: PLANNER, ...agreed });
  // One commit may change what the next has to hold, so each task is judged in its turn.
  for (const { id } of tasksOf(view.state).sort((a, b) => a.workAt - b.workAt)) {
    const task = taskWithId((await loadCurrentJob(view)).state, id);
    if (task && (task.refusedByHook || (task.hasChange && task.committed !== 'yes' && isDone(task.status))))
      await commit(workspace, { verb: 'commit', task: id, ...agreed });
  }
  for (const id of (await loadCurrentJob(view)).history.undoneInFilesOnly) await commitUndo(workspace, id);
}

/** Commits what Undo has taken out of the files. Returns whether there was anything. */
export function commitUndo(workspace: Workspace, id: TaskId): Promise<boolean> {
  return committing(workspace, async (view) => {
    const head = await headTree(view.repo);
    const tree = await withUndos(view, id, null, head);
    if (tree !== head) await commitWithHooks(view, head, tree, await messagesFor(view, undoFacts(id)));
    return tree !== head;
  });
}
