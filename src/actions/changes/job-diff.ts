import { ownedBy } from '../../guards/file-writes';
import { isLockFile, isLockOfOwned } from '../../guards/lock-files';
import { CLOCK_SLACK_MS } from '../../guards/strays';
import { taskHistory } from '../../history/job-history';
import { headTree } from '../../io/git/commit';
import { emptyTree, pathsBetween, withPathsFrom } from '../../io/git/trees';
import type { Tree } from '../../io/workspace';
import type { Change } from '../../model/events';
import { inRecord } from '../../model/job';
import { isRunOfChecks, PLANNER } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { baseCommitTree } from './pin';

/**
 * All that the job changed, without the user's unrelated work. `unknownStart` gives the starting tree for
 * work that Brigade did not see, if the plan has no usable base commit.
 */
export async function jobChange(view: RepoJobView, unknownStart = emptyTree): Promise<Change> {
  const { repo, job } = view;
  const owns = job.pieces.flatMap((piece) => piece.owns);
  const after = (await snapshotOf(view, repo, owns)).tree;

  if (job.kind === 'unsplit') {
    const built = await singleSessionChange(view, after);
    const fixed = [...view.history.tasks.values()].flatMap(({ files }) => files.map(({ path }) => path));
    const paths = new Set([...(await pathsBetween(repo, built.before, built.after)), ...fixed]);
    return { before: await withPathsFrom(repo, after, built.before, (path) => paths.has(path)), after };
  }

  // Each file goes back to how the first task that changed it found it.
  const changes = [...view.history.tasks.values()]
    .sort((a, b) => b.workAt - a.workAt)
    .flatMap(({ change }) => change ?? []);
  let before = after;
  for (const change of changes) {
    const paths = new Set(await pathsBetween(repo, change.before, change.after));
    before = await withPathsFrom(repo, before, change.before, (path) => paths.has(path));
  }
  const unseen = job.pieces.filter(({ id, reported }) => reported && !taskHistory(view, id).change);
  const matchers = unseen.map((piece) => ownedBy(piece.owns));
  const isTheirs = (path: string): boolean =>
    !inRecord(path) &&
    (matchers.some((owned) => owned(path)) || unseen.some((piece) => isLockOfOwned(path, piece.owns)));
  if (unseen.length > 0)
    before = await withPathsFrom(repo, before, await treeBeforeJob(view, unknownStart), isTheirs);
  return { before, after };
}

export async function changedByJob(view: RepoJobView): Promise<string[]> {
  const { before, after } = await jobChange(view);
  return await pathsBetween(view.repo, before, after);
}

/**
 * Returns a test for whether the job made a file of the checkout, even an ignored one. That is so if the file
 * is in the job's diff, landed from a worktree, or was written while a task worked there.
 */
export async function madeByJob(view: RepoJobView): Promise<(path: string, writtenAt: number) => boolean> {
  const tasks = [...view.history.tasks.values()];
  const paths = new Set([...(await changedByJob(view)), ...tasks.flatMap(({ madeIgnored }) => madeIgnored)]);
  const spans = [...view.history.tasks]
    .filter(([id, { pin, landed }]) => !isRunOfChecks(id) && !pin?.worktree && !landed)
    .flatMap(([, { spans }]) => spans.filter(({ kind }) => kind !== 'wait'));
  return (path, writtenAt) =>
    paths.has(path) || spans.some(({ from, to }) => writtenAt > from && writtenAt <= (to ?? Infinity));
}

/** Returns a test for whether a session installed a Python package that the job has not declared. */
export async function installedUndeclared(view: RepoJobView): Promise<(installedAt: number) => boolean> {
  const declares = (await changedByJob(view)).some((path) =>
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml)$|requirements.*\.(txt|in)$/.test(
      path,
    ),
  );
  const calls = [...view.history.sessions.values()].flatMap((session) => [...session.calls.values()]);
  return (installedAt) =>
    !declares &&
    calls.some(({ from, to }) => installedAt >= from - CLOCK_SLACK_MS && installedAt <= (to ?? Infinity));
}

/**
 * What the planner did in its one session. Where that was not audited, it is all that has changed, less what
 * the person saved in the editor.
 */
export async function singleSessionChange(view: RepoJobView, now: string): Promise<Change> {
  const { change } = taskHistory(view, PLANNER);
  if (change) return change;
  const before = await treeBeforeJob(view, headTree);
  const { history, repo } = view;
  const calls = taskHistory(view, PLANNER).sessions.flatMap((session) => [...session.calls.values()]);
  // `history.saved` also holds Brigade's own landings and setup's lock files, which are the job's work.
  const edited = new Set([
    ...calls.map(({ path }) => path),
    ...[...history.tasks.values()].flatMap(({ files }) => files.map(({ path }) => path)),
  ]);
  const isTheJobs = (path: string): boolean =>
    !inRecord(path) &&
    !path.startsWith('../') &&
    (edited.has(path) || isLockFile(path) || !history.saved.has(path));
  return { before, after: await withPathsFrom(repo, before, history.built ?? now, isTheJobs) };
}

/** The files as they were when the job was planned. `otherwise` stands in where this clone cannot tell. */
async function treeBeforeJob(view: RepoJobView, otherwise: (tree: Tree) => Promise<string>): Promise<string> {
  return taskHistory(view, PLANNER).pin?.base.tree ?? (await baseCommitTree(view)) ?? otherwise(view.repo);
}
