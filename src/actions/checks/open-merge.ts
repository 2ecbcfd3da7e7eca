// An update's conflicts are committed as they are, so that a fix can work on them like on any other fault.
// Once it has, its commit is folded into the merge. Until then the proof fails and Finish is refused.
import { join } from 'node:path';
import { truncate } from '../../guards/truncate';
import { closedAt } from '../../history/task-history';
import { writeText } from '../../io/files';
import { isAncestor } from '../../io/git/branch';
import { stagedSince, headTree } from '../../io/git/commit';
import { withMarkers, foldInto, moveBranchBack } from '../../io/git/merge';
import { retainForGood } from '../../io/git/retain-trees';
import { pathsBetween } from '../../io/git/trees';
import type { OpenMerge, CheckRun } from '../../model/events';
import { inRecord } from '../../model/job';
import { isFix } from '../../model/task-id';
import { journal, type RepoJobView } from '../base/job-view';

/** The conflicts that are still open. With none, it closes the merge. Call it under the job's lock. */
export async function settleMerge(view: RepoJobView): Promise<string[]> {
  const { repo, history } = view;
  const merge = history.openMerge;
  if (!merge) return [];
  // The person may have reset the branch.
  if (await isAncestor(repo, merge.commit, 'HEAD')) {
    const changed = await pathsBetween(repo, merge.commit, 'HEAD');
    const fixes = [...history.tasks].filter(([id, task]) => isFix(id) && closedAt(task) > merge.at);
    const marked = await withMarkers(repo, merge.conflicts);
    // A conflict over a deleted or binary file has no markers, and needs somebody to have looked at it.
    const isLookedAt = fixes.length > 0 || !changed.every(inRecord);
    const open = isLookedAt ? marked : merge.conflicts;
    if (open.length > 0) return open;
    const resolving = [
      ...merge.conflicts,
      ...fixes.flatMap(([, { files }]) => files.map(({ path }) => path)),
    ];
    const isOnlyThat = changed.every((path) => inRecord(path) || resolving.includes(path));
    if (isOnlyThat && (await stagedSince(repo, 'HEAD')).length === 0) await foldInto(repo, merge.commit);
  }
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

/** Takes the merge off the branch again. Git keeps what was done about it since. */
export async function dropOpenMerge({ repo }: RepoJobView, { commit, before }: OpenMerge): Promise<void> {
  if (!(await isAncestor(repo, commit, 'HEAD'))) return;
  await retainForGood(repo, await headTree(repo));
  await moveBranchBack(repo, before);
}
