import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, remove } from '../files';
import { statOf } from '../paths';
import { withMutex } from '../store/mutex';
import { gitDirOf, type Repository } from '../workspace';
import { git, gitList, nulList, resolveRevision, submodulesIn } from './run-git';
import { pointBackAtCheckout } from './shared-paths';
import { looseCommit } from './trees';
import { enclosingFolderOf, linkNeighbours } from './worktree-location';

/** A commit for a worktree's HEAD, so that the user's uncommitted work is there and `git status` is clean. */
export async function commitOfTree(repo: Repository, tree: string): Promise<string> {
  return looseCommit(repo, tree, await resolveRevision(repo.top, 'HEAD'));
}

/** `stop` ends the slow part, the checkout of the files. */
export async function addWorktree(
  repo: Repository,
  path: string,
  commit: string,
  stop?: AbortSignal,
): Promise<void> {
  if (existsSync(path)) await removeWorktree(repo, path);
  linkNeighbours(repo.top, path);
  // Git's bookkeeping of worktrees does not bear two changes at once.
  await withMutex(repo.state, 'worktrees', () =>
    git(repo.top, ['worktree', 'add', '-q', '-f', '-f', '--no-checkout', '--detach', path, commit]),
  );
  shareFilterKeys(repo.gitDir, gitDirOf(path));
  await git(path, ['reset', '-q', '--hard', '--no-recurse-submodules'], { stop });
  await widenSparse(repo.top, path);
  await fillSubmodules(repo.top, path);
}

export async function removeWorktree(repo: Repository, path: string): Promise<void> {
  // The path comes from the journal, and nothing but Brigade's own folder may be deleted on its word.
  const holder = enclosingFolderOf(path);
  if (!holder) return;
  pointBackAtCheckout(repo, path, statOf(holder)?.birthtimeMs ?? 0);
  remove(path);
  await withMutex(repo.state, 'worktrees', () =>
    git(repo.top, ['worktree', 'remove', '-f', '-f', path], { allow: [128] }),
  );
  remove(holder);
}

const GITS_OWN =
  /^([A-Z_]+|.*\.lock|(config|index|sharedindex|fsmonitor|gc|rebase)\b.*|objects|refs|reftable|packed-refs|logs|hooks|info|branches|remotes|worktrees|modules|description|shallow|commondir|gitdir|locked|rr-cache|sequencer|brigade)$/;

/** A filter such as git-crypt keeps its key in the git folder, and looks for it in the worktree's own. */
function shareFilterKeys(from: string, to: string): void {
  for (const name of namesIn(from).filter((each) => !GITS_OWN.test(each) && !statOf(join(to, each)))) {
    try {
      symlinkSync(join(from, name), join(to, name), 'junction');
    } catch {
      // Windows links only folders.
    }
  }
}

/** A worktree inherits a sparse checkout's cone. It also gets what the user has outside that, such as `.brigade/`. */
export async function widenSparse(checkout: string, worktree: string): Promise<void> {
  if (!existsSync(join(gitDirOf(worktree), 'info', 'sparse-checkout'))) return;
  const missing = (await gitList(worktree, ['ls-files', '-t', '-z']))
    .flatMap((row) => (row.startsWith('S ') ? row.slice(2) : []))
    .filter((path) => statOf(join(checkout, path)));
  if (missing.length === 0) return;
  const input = nulList(missing);
  await git(worktree, ['checkout-index', '-f', '--ignore-skip-worktree-bits', '-z', '--stdin'], { input });
}

/** Git leaves them empty. Each borrows the objects of the user's own copy, so nothing is fetched or registered there. */
async function fillSubmodules(from: string, to: string): Promise<void> {
  for (const path of await submodulesIn(to)) {
    const [source, copy] = [join(from, path), join(to, path)];
    const head = existsSync(join(source, '.git')) && (await resolveRevision(source, 'HEAD'));
    if (!head) continue;
    await git(to, ['clone', '-q', '--shared', '--no-checkout', '--', source, copy]);
    await git(copy, ['checkout', '-q', '--detach', head]);
    await fillSubmodules(source, copy);
  }
}
