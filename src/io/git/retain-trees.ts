// Protects trees from git's garbage collection by recording them in a reflog. A ref would not do, since
// `push --mirror` sends whatever a ref points at. The entries are dated in the future so that git does not
// expire them, and their message holds the real time.
import { join } from 'node:path';
import { remove } from '../files';
import { withMutex } from '../store/mutex';
import type { Repository } from '../workspace';
import { git } from './run-git';
import { AS_BRIGADE, emptyTree, looseCommit } from './trees';

const refOf = (repo: Repository): string => `refs/brigade/${repo.key}`;

export const retainTrees = (repo: Repository, ...trees: string[]): Promise<void> =>
  addToReflog(repo, refOf(repo), trees);

/** Keeps a tree permanently, in a reflog that is never pruned. This is for work that exists nowhere else. */
export const retainForGood = (repo: Repository, tree: string): Promise<void> =>
  addToReflog(repo, `${refOf(repo)}-unlanded`, [tree]);

async function addToReflog(repo: Repository, ref: string, trees: string[]): Promise<void> {
  const env = { ...AS_BRIGADE, GIT_COMMITTER_DATE: '2090-01-01T00:00:00Z' };
  const commits = await Promise.all(
    [...trees, await emptyTree(repo)].map((id) => looseCommit(repo, id, null)),
  );
  await withRefLock(repo, ref, async () => {
    for (const commit of commits)
      await git(repo.top, ['update-ref', '--create-reflog', '-m', String(Date.now()), ref, commit], { env });
  });
}

/**
 * Runs `work` under the mutex for Brigade's refs. Only Brigade writes them, so a git lock file found then was
 * left by a killed process, and is removed.
 */
function withRefLock(repo: Repository, ref: string, work: () => Promise<void>): Promise<void> {
  return withMutex(repo.state, 'refs', () => {
    remove(join(repo.commonDir, `${ref}.lock`));
    return work();
  });
}

/** Stops protecting the trees that were retained before `time`. */
export async function forgetBefore(repo: Repository, time: number): Promise<void> {
  const ref = refOf(repo);
  await withRefLock(repo, ref, async () => {
    const times = (
      await git(repo.top, ['log', '--walk-reflogs', '--no-show-signature', '--format=%gs', ref, '--'], {
        allow: [128],
      })
    ).split('\n');
    // Oldest first, so that each deletion leaves the numbers of the rest as they are.
    const old = times
      .flatMap((text, place) => (Number(text) > 0 && Number(text) < time ? `${ref}@{${place}}` : []))
      .reverse();
    for (let at = 0; at < old.length; at += 200)
      await git(repo.top, ['reflog', 'delete', ...old.slice(at, at + 200)]);
  });
}
