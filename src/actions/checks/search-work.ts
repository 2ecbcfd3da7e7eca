import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { ignoredAmong } from '../../io/git/commit';
import type { Tree } from '../../io/workspace';
import type { Change, CheckRun } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { failedSearch, leaksIn } from '../secrets/added-secrets';

/** Searches a task's work in `tree` for secrets. Returns a failed check if it adds any, and else nothing. */
export async function searchWork(
  view: RepoJobView,
  id: TaskId,
  change: Change,
  tree: Tree,
): Promise<CheckRun[]> {
  // Finished work is only being checked again, and its commit is searched in any case.
  if (isClosed(taskHistory(view, id))) return [];
  const found = await leaksIn(view, change);
  if (found.length === 0) return [];
  // A task may own an ignored file such as `.env`, which is never committed.
  const ignored = await ignoredAmong(
    tree,
    found.map(({ path }) => path),
  );
  const leaks = found.filter(({ path }) => !ignored.includes(path));
  return leaks.length > 0 ? [failedSearch(view, id, leaks)] : [];
}
