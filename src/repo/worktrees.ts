import { cpSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative } from 'node:path';
import { filesAt } from './files';
import { git, gitList, resolveRevision, submodulesIn } from './git';
import { inHome } from './home';
import { realTarget, slashed, statOf } from './paths';
import { isInside } from './platform';
import { fromTop, looseCommit, withIndex } from './trees';
import type { Repository, Tree } from './workspace';

/** Outside the repository: test runners and linters would pick up a nested one. */
export function worktreePath(repo: Repository, name: string): string {
  return realTarget(inHome('worktrees', `${basename(repo.top).replace(/[^\w.-]/g, '_')}-${name}`));
}

/** Its HEAD is the snapshot itself, so the user's uncommitted work is there and `git status` is clean. */
export async function addWorktree(repo: Repository, path: string, tree: string): Promise<void> {
  await removeWorktree(repo, path);
  const commit = await looseCommit(repo, tree, await resolveRevision(repo.top, 'HEAD'));
  await git(repo.top, ['worktree', 'add', '-q', '-f', '--detach', path, commit]);
  await fillSubmodules(repo.top, path);
  for (const file of await includedFiles(repo)) {
    const to = join(path, file);
    if (existsSync(to) || !isInside(path, realTarget(dirname(to)))) continue;
    cpSync(join(repo.top, file), to, { recursive: true, verbatimSymlinks: true });
  }
}

/** Ignored files that a worker needs all the same, such as `.env`. */
async function includedFiles(repo: Repository): Promise<string[]> {
  const present = (name: string): string[] =>
    [name, join(repo.prefix, name)].filter((file) => existsSync(join(repo.top, file)));
  const args = ['ls-files', '-o', '-i', '-z', '--exclude-per-directory=.worktreeinclude'];
  const listed = present('.worktreeinclude').length > 0 ? await gitList(repo.top, args) : [];
  return [...listed, ...present('CLAUDE.local.md')];
}

export async function removeWorktree(repo: Repository, path: string): Promise<void> {
  // The path comes from the journal, and nothing but Brigade's own folder may be deleted on its word.
  if (dirname(path) !== realTarget(inHome('worktrees'))) return;
  rmSync(path, { recursive: true, force: true, maxRetries: 10 });
  await git(repo.top, ['worktree', 'remove', '-f', '-f', path], { allow: [128] });
}

/** Lends `use` the files of an earlier tree, with today's installed dependencies linked in. */
export async function withCopy<T>(tree: Tree, id: string, use: (cwd: string) => Promise<T>): Promise<T> {
  const top = realpathSync(await mkdtemp(join(tmpdir(), 'brigade-before-')));
  try {
    await withIndex(async (index) => {
      await git(tree.top, ['read-tree', id], { index });
      await git(tree.top, ['checkout-index', '-a', `--prefix=${top}/`], { index });
    });
    mkdirSync(join(top, tree.prefix), { recursive: true });
    for (const folder of ['', tree.prefix]) {
      for (const name of ['node_modules', '.venv', 'vendor']) {
        const [from, to] = [join(tree.top, folder, name), join(top, folder, name)];
        if (existsSync(from) && !existsSync(to)) symlinkSync(from, to, 'junction');
      }
    }
    return await use(join(top, tree.prefix));
  } finally {
    await rm(top, { recursive: true, force: true });
  }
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

/**
 * No snapshot holds an ignored file, so it could not land. Copies those that are `wanted` and were written
 * after `since`, where the checkout has nothing by their name.
 */
export async function copyIgnored(
  from: Tree,
  to: Tree,
  since: number,
  wanted: (path: string) => boolean,
  isOutput: (path: string) => boolean,
): Promise<void> {
  const rows = await gitList(from.top, [
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignored=matching',
    '--untracked-files=all',
  ]);
  const paths = rows
    .filter((row) => row.startsWith('!! '))
    .map((row) => row.slice(3))
    .filter((path) => !isOutput(path))
    .flatMap((path) => filesAt(join(from.top, path)))
    .map((file) => slashed(relative(from.top, file)));
  for (const path of paths.filter((path) => !isOutput(path) && wanted(fromTop(from, path)))) {
    const [source, copy] = [join(from.top, path), join(to.top, path)];
    const isNew = (statOf(source)?.ctimeMs ?? 0) > since && !statOf(copy);
    if (isNew && isInside(to.top, realTarget(dirname(copy))))
      cpSync(source, copy, { verbatimSymlinks: true });
  }
}
