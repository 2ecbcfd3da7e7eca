// Builds the tree of a task's commit: HEAD with the task's lines as they now stand, and with nothing else.
import { type EditInGit, isUndoneInFilesOnly } from '../../guards/work-in-git';
import { taskHistory } from '../../history/job-history';
import { retainTrees } from '../../io/git/retain-trees';
import { missingAmong, resolveRevision } from '../../io/git/run-git';
import {
  diffTrees,
  filesInTree,
  type GitEdit,
  type GitFile,
  withEntries,
  withPathsFrom,
} from '../../io/git/trees';
import { listed, taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import { awaitsCommit, tasksOf } from '../../model/queries';
import type { Task } from '../../model/state';
import { type TaskId, taskName } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import type { Compared } from '../changes/compare-with-git';
import { replayInGit } from '../changes/git-versions';
import { applyChange } from '../changes/land';
import { neverCommitted } from '../changes/never-committed';
import { Conflict } from '../changes/replace-files';

/** The change, with these files' edits as their lines now stand. */
export async function changeAsItStands(
  { repo }: RepoJobView,
  change: Change,
  altered: [string, EditInGit][],
  write: Compared['write'],
): Promise<Change> {
  if (altered.length === 0) return change;
  const side = async (tree: string, which: 'from' | 'to'): Promise<string> => {
    const edits: Omit<GitEdit, 'from'>[] = [];
    for (const [path, { asItStands }] of altered) edits.push({ path, to: await write(asItStands[which]) });
    return withEntries(repo, tree, edits);
  };
  const [before, after] = [await side(change.before, 'from'), await side(change.after, 'to')];
  await retainTrees(repo, before, after);
  return { ...change, before, after };
}

/**
 * A commit's tree, with what Undo has since taken out of the files: the task's own earlier work, and other
 * work in the files that it changes. A hook's formatting of the commit alone is taken back in those files
 * too.
 */
export async function withUndos(
  view: RepoJobView,
  id: TaskId,
  change: Change | null,
  commit: string,
): Promise<string> {
  const { repo, history } = view;
  const missing = await missingAmong(
    repo.top,
    history.undos.flatMap(({ before, after }) => [before, after]),
  );
  const undos = history.undos.filter(({ before, after }) => !missing.has(before) && !missing.has(after));
  if (undos.length === 0) return commit;
  const changed = new Map(
    (change ? await diffTrees(repo, change.before, change.after) : []).map(({ path, from }) => [path, from]),
  );
  const now = await filesInTree(repo, (await snapshotOf(view, repo)).tree);
  for (const [path, from] of changed) void (from ? now.set(path, from) : now.delete(path));
  let tree = commit;
  for (const undo of undos) {
    const wanted = (await diffTrees(repo, undo.before, undo.after)).filter(
      ({ path }) => undo.task === id || changed.has(path),
    );
    if (wanted.length === 0) continue;
    const { edits } = await replayInGit(repo, await filesInTree(repo, tree), wanted, {
      prefer: 'half-way',
      only: { files: now, if: isUndoneInFilesOnly },
    });
    tree = await withEntries(repo, tree, edits);
  }
  return tree;
}

/** The tree of the commit that was checked out when the task began. Null if git no longer has it. */
export async function pinnedHeadOf(view: RepoJobView, id: TaskId): Promise<string | null> {
  const { pin } = taskHistory(view, id);
  const head = pin?.headTree ?? pin?.head;
  return head ? resolveRevision(view.repo.top, `${head}^{tree}`) : null;
}

/** `base` with a change in it. A lock file that both changed is taken as setup has regenerated it. */
export async function onTopOf(view: RepoJobView, id: TaskId, base: string, change: Change): Promise<string> {
  const { repo } = view;
  const tracked = await filesInTree(repo, base);
  const all = await diffTrees(repo, change.before, change.after);
  const never = await neverCommitted(
    view,
    all.map(({ path }) => path),
    (path) => tracked.has(path),
  );
  const edits = all.filter(({ path }) => !never.has(path));
  const merged = await applyChange(
    view,
    { before: change.before, after: await withEntries(repo, change.before, edits) },
    base,
  ).catch(async (error: unknown) => {
    if (!(error instanceof Conflict)) throw error;
    return { tree: await mergeByLine(view, id, base, change, edits), locks: [] as string[] };
  });
  const now = merged.locks.length > 0 ? (await snapshotOf(view, repo)).tree : merged.tree;
  return withPathsFrom(repo, merged.tree, now, (path) => merged.locks.includes(path));
}

/**
 * For where git sees a conflict: the person's lines lie next to the task's, or they committed it half done.
 */
async function mergeByLine(
  view: RepoJobView,
  id: TaskId,
  base: string,
  change: Change,
  wanted: GitEdit[],
): Promise<string> {
  const { repo } = view;
  const { pinnedTree, workAt } = taskHistory(view, id);
  const refuse = (first: string): Conflict =>
    new Conflict(`${first} ${taskSubject(id)} builds on changes that are not committed.`);
  const earlier = uncommittedWith(
    view,
    id,
    wanted.map(({ path }) => path),
  );
  if (earlier && earlier.workAt < workAt) throw refuse(`Commit ${taskName(earlier.id)} first.`);

  const files = await filesInTree(repo, base);
  const { edits, conflicts } = await replayInGit(repo, files, wanted, { prefer: 'edit' });
  // A conflict that was not there when the task began comes from a commit of its half-done work.
  const pinnedHead = await pinnedHeadOf(view, id);
  const clashing = wanted.filter(({ path }) => conflicts.includes(path));
  const then = pinnedHead && (await filesInTree(repo, await withUndos(view, id, change, pinnedHead)));
  const old = (await replayInGit(repo, then || new Map<string, GitFile>(), clashing)).conflicts;
  // The task's lines alone do not make a file, if the person had begun that file.
  const found = pinnedTree ? await filesInTree(repo, pinnedTree) : files;
  const untracked = wanted
    .filter(({ path, from }) => from && !files.has(path) && found.has(path))
    .map(({ path }) => path);
  const theirs = [...new Set([...old, ...untracked])];
  if (theirs.length > 0) throw refuse(`Commit the earlier changes to ${listed(theirs)} first.`);
  return withEntries(repo, base, edits);
}

/** The oldest other task that has changed one of these files and is not committed. */
export function uncommittedWith(view: RepoJobView, id: TaskId, paths: string[]): Task | undefined {
  return tasksOf(view.state)
    .filter(
      (other) =>
        other.id !== id && awaitsCommit(other) && other.files.some(({ path }) => paths.includes(path)),
    )
    .sort((a, b) => a.workAt - b.workAt)[0];
}
