// An update's conflicts are committed as they are, so that a fix can work on them like on any other fault.
// Once it has, its commit is folded into the merge. Until then the proof fails and Finish is refused.
import { join } from 'node:path';
import { truncate } from '../../guards/truncate';
import { closedAt } from '../../history/task-history';
import { writeText } from '../../io/files';
import { isAncestor } from '../../io/git/branch';
import { withMarkers, foldInto, moveBranchBack, unpushedWorkSince } from '../../io/git/merge';
import { pathsBetween } from '../../io/git/trees';
import type { OpenMerge, CheckRun } from '../../model/events';
import { isFix } from '../../model/task-id';
import { journal, type RepoJobView } from '../base/job-view';

/**
 * The conflicts that are still open. With none, it closes the merge. `byPerson` says that the person has
 * asked for the proof. Call it under the job's lock.
 */
export async function settleMerge(view: RepoJobView, byPerson: boolean): Promise<string[]> {
  const { repo, history } = view;
  const merge = history.openMerge;
  if (!merge) return [];
  // The person may have amended, rebased or reset the branch.
  const isOnBranch = await isAncestor(repo, merge.commit, 'HEAD');
  const isFixed = [...history.tasks].some(([id, task]) => isFix(id) && closedAt(task) > merge.at);
  const marked = await withMarkers(repo, merge.conflicts);
  // A conflict over a deleted or binary file has no markers, and needs somebody to have looked at it.
  const changed =
    isOnBranch && !isFixed && !byPerson ? await pathsBetween(repo, merge.commit, 'HEAD') : merge.conflicts;
  const open = merge.conflicts.filter((path) => marked.includes(path) || !changed.includes(path));
  if (open.length > 0) return open;
  const since = isOnBranch && isFixed ? await unpushedWorkSince(repo, merge.commit) : null;
  if (since?.every((commit) => merge.commits.some((own) => commit.startsWith(own))))
    await foldInto(repo, merge.commit);
  journal(view, { type: 'merged-in', merge: null });
  return [];
}

/** The merge as a failed check, for the proof. */
export function mergeFailure({ repo }: RepoJobView, { from, output }: OpenMerge): CheckRun {
  const log = join(repo.state, 'logs', 'merge.log');
  writeText(log, output);
  return {
    command: `git merge ${from}`,
    exit: 1,
    timedOut: false,
    ms: 0,
    output: truncate(output, 3000),
    log,
  };
}

/** Takes the merge off the branch again, unless work has been committed on top of it. Says which. */
export async function dropOpenMerge(
  { repo }: RepoJobView,
  { commit, before, from }: OpenMerge,
): Promise<string> {
  const since = (await isAncestor(repo, commit, 'HEAD')) && (await unpushedWorkSince(repo, commit));
  if (!since || since.length > 0)
    return `Its update from ${from} was not proven, and may have left conflicts on the branch.`;
  await moveBranchBack(repo, before);
  return `Its unfinished update from ${from} is taken off the branch.`;
}
