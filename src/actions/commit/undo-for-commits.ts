// An Undo puts back what the worker had replaced, which may be lines that the person has never committed. A
// commit must not get those, so what it is given leads back to what the branch had.
import { taskHistory } from '../../history/job-history';
import { headTree } from '../../io/git/commit';
import { retainTrees } from '../../io/git/retain-trees';
import { diffTrees, filesInTree, type GitFile, pathsBetween, withEntries } from '../../io/git/trees';
import type { Change } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { replayInGit } from '../changes/git-versions';
import { pinnedHeadOf, withUndos } from './tree-to-commit';

/**
 * The changes that take a task's work out of a commit: as it was made, and as it is `standing` in the files
 * that have been changed since.
 */
export async function undoForCommits(
  view: RepoJobView,
  id: TaskId,
  work: Change,
  standing: Change,
): Promise<{ change: Change; inFiles: Change }> {
  const { repo } = view;
  const found = await foundOnBranch(view, id, work);
  const head = await filesInTree(repo, await headTree(repo));
  return {
    change: await backTo(repo, found, head, work),
    inFiles: await backTo(repo, found, head, standing),
  };
}

/** The change that leads from a commit with `work` in it back to the files `found`. */
async function backTo(
  repo: RepoJobView['repo'],
  found: Map<string, GitFile>,
  head: Map<string, GitFile>,
  work: Change,
): Promise<Change> {
  // Of a file that the person had begun and has committed since, no earlier version is known.
  const rebased = (await diffTrees(repo, work.before, work.after)).filter(
    ({ path, from }) => from?.blob !== found.get(path)?.blob && (found.has(path) || !head.has(path)),
  );
  const without = rebased.map(({ path }) => ({ path, to: found.get(path) ?? null }));
  const inCommits = rebased.filter(({ path }) => found.has(path));
  const { edits } = await replayInGit(repo, found, inCommits, { prefer: 'edit' });
  const before = await withEntries(repo, work.after, [...without, ...edits]);
  const after = await withEntries(repo, work.before, without);
  await retainTrees(repo, before, after);
  return { before, after };
}

/** The files as the task found them, without the person's uncommitted changes. */
async function foundOnBranch(view: RepoJobView, id: TaskId, work: Change): Promise<Map<string, GitFile>> {
  const { repo, history } = view;
  const commit = (await pinnedHeadOf(view, id)) ?? work.before;
  const files = await filesInTree(repo, await withUndos(view, id, work, commit));
  const paths = new Set(await pathsBetween(repo, work.before, work.after));
  const { change: finished, changedAt } = taskHistory(view, id);
  const earlier = [...history.tasks]
    .filter(([other, task]) => other !== id && (!finished || task.changedAt < changedAt))
    .sort(([, a], [, b]) => a.changedAt - b.changedAt)
    .flatMap(([, { change }]) => change ?? []);
  for (const { before, after } of earlier) {
    const wanted = (await diffTrees(repo, before, after)).filter(({ path }) => paths.has(path));
    for (const { path, to } of (await replayInGit(repo, files, wanted, { prefer: 'edit' })).edits)
      void (to ? files.set(path, to) : files.delete(path));
  }
  return files;
}
