import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { listed } from '../../model/display/format';
import { Refusal } from '../../model/refusal';
import { readText, remove, writeText } from '../files';
import type { Repository, Tree } from '../workspace';
import { commitIndex } from './commit-hooks';
import { hasMarker } from './head';
import { git, gitList, nulList, resolveRevision, runGit } from './run-git';
import {
  diffTrees,
  emptyTree,
  fromTop,
  withPathsFrom,
  pathsBetween,
  toTop,
  withTemporaryIndex,
} from './trees';

const IN_PROGRESS_MARKERS = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

/**
 * A message for the user if a merge, rebase or the like is in progress, else null. A commit made then would
 * conclude that operation and drop the other side's changes.
 */
export function mergeInProgress(repo: Repository): string | null {
  const found = Object.entries(IN_PROGRESS_MARKERS).find(([name]) => hasMarker(repo, name));
  return found ? `A ${found[1]} is in progress. Finish or abort it, then try again.` : null;
}

export async function headTree(tree: Tree): Promise<string> {
  return (await resolveRevision(tree.top, 'HEAD^{tree}')) ?? emptyTree(tree);
}

export async function isAncestor(tree: Tree, commit: string): Promise<boolean> {
  return (
    (await runGit(tree.top, ['merge-base', '--is-ancestor', commit, 'HEAD'], { allow: [1, 128] })).exit === 0
  );
}

export async function stagedSince(tree: Tree, head: string): Promise<string[]> {
  return (await gitList(tree.top, ['diff-index', '--cached', '--name-only', '-z', head])).map((path) =>
    fromTop(tree, path),
  );
}

export async function ignoredAmong(tree: Tree, paths: string[]): Promise<string[]> {
  const options = { input: nulList(paths), allow: [1, 128] };
  return gitList(join(tree.top, tree.prefix), ['check-ignore', '-z', '--stdin'], options);
}

/**
 * Commits `tree`, which was made from HEAD's tree `from`, with the user's hooks and signing. The user's
 * staged changes stay staged, and their `uncommitted` files stay out of the commit. Returns the commit's id,
 * and the paths that a hook added to it.
 */
export async function commitTree(
  repo: Repository,
  from: string,
  tree: string,
  message: string,
  uncommitted: Set<string>,
): Promise<{ commit: string; extra: string[] }> {
  const merging = mergeInProgress(repo);
  if (merging) throw new Refusal(merging);
  await waitForIndexLock(repo);
  const paths = (await diffTrees(repo, from, tree)).map(({ path }) => toTop(repo, path));
  const staged = new Set((await stagedSince(repo, from)).map((path) => toTop(repo, path)));
  const both = paths.filter((path) => staged.has(path));
  if (both.length > 0)
    throw new Refusal(`You have staged changes to ${listed(both)}. Commit or unstage them first.`);

  await withTemporaryIndex(async (index) => {
    await git(repo.top, ['read-tree', tree], { index });
    if ((await headTree(repo)) !== from) throw new Refusal('The branch moved just now. Try again.');
    writeText(pendingFile(repo), from);
    await commitIndex(repo, index, message);
    // A hook that runs `git add -u` also commits the user's uncommitted files, so amend those out again.
    const made = await headTree(repo);
    const clean = await withPathsFrom(
      repo,
      made,
      from,
      (path) => uncommitted.has(path) && !paths.includes(toTop(repo, path)),
    );
    if (clean === made) return;
    await git(repo.top, ['read-tree', clean], { index });
    await git(
      repo.top,
      ['-c', 'core.hooksPath=/dev/null', 'commit', '-q', '--amend', '--no-edit', '--allow-empty'],
      { index, hooks: true },
    );
  }).finally(() => syncIndexAfterCommit(repo));
  const commit = await git(repo.top, ['rev-parse', '--short', 'HEAD']);
  const committed = await pathsBetween(repo, from, await headTree(repo));
  return { commit, extra: committed.filter((path) => !paths.includes(toTop(repo, path))) };
}

const pendingFile = (repo: Repository): string => join(repo.state, 'committing');

/**
 * Updates the user's index after a commit that Brigade made on a temporary index. Without this, the user's
 * next commit would revert Brigade's.
 */
export async function syncIndexAfterCommit(repo: Repository): Promise<void> {
  const from = readText(pendingFile(repo));
  if (!from) return;
  const staged = new Set((await stagedSince(repo, from)).map((path) => toTop(repo, path)));
  const committed = (await pathsBetween(repo, from, await headTree(repo))).map((path) => toTop(repo, path));
  const input = nulList(committed.filter((path) => !staged.has(path)));
  await waitForIndexLock(repo);
  // With no paths, `git reset` would reset the whole index.
  if (input)
    await git(
      repo.top,
      ['--literal-pathspecs', 'reset', '-q', '--pathspec-from-file=-', '--pathspec-file-nul'],
      { input },
    );
  remove(pendingFile(repo));
}

/** Waits up to 3 seconds for index.lock to go. An editor's `git status` often holds it for a moment. */
async function waitForIndexLock(repo: Repository): Promise<void> {
  for (let tries = 0; existsSync(join(repo.gitDir, 'index.lock')); tries++) {
    if (tries === 30)
      throw new Refusal(
        "Another git command holds the repository's index.lock. Let it finish, or delete that file if none is running.",
      );
    await delay(100);
  }
}
