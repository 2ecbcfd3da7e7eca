// Makes a worktree serve a repository that has been moved or copied.
import { type Dirent, mkdirSync, readdirSync, readlinkSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { copyFiles } from '../copy-files';
import { exists, namesIn, remove } from '../files';
import { slashed, statOf } from '../paths';
import { isInside } from '../process/platform';
import { type Repository, usersCheckout } from '../workspace';
import { git, gitList } from './run-git';
import { replacePathIn } from './shared-paths';
import { entryFor, link } from './worktree-links';
import { enclosingFolderOf, linkNeighbours } from './worktree-location';
import { commitOfTree, registerWorktree } from './worktrees';

/** Everything in a worktree but its link to git, each folder before what it holds. No symlink is followed. */
function* contentsOf(top: string, folder = ''): Generator<{ path: string; entry: Dirent }> {
  let entries: Dirent[];
  try {
    entries = readdirSync(join(top, folder), { withFileTypes: true });
  } catch {
    // A container's user may own the folder.
    return;
  }
  for (const entry of entries) {
    const path = posix.join(folder, entry.name);
    if (path === '.git') continue;
    yield { path, entry };
    if (entry.isDirectory()) yield* contentsOf(top, path);
  }
}

/** Copies all of a worktree's files to `to`, which is not linked yet. The source is only read. */
export async function copyWorktree(repo: Repository, from: string, to: string): Promise<void> {
  // A killed process may have left half a copy.
  remove(to);
  linkNeighbours(usersCheckout(repo), to);
  mkdirSync(to);
  const files: string[] = [];
  for (const { path, entry } of contentsOf(from)) {
    if (entry.isDirectory()) mkdirSync(join(to, path));
    else if (entry.isFile() || entry.isSymbolicLink()) files.push(path);
  }
  await copyFiles(from, to, files);
  // Else the copy's `pip` would install into the original's environment.
  const isLauncher = (path: string): boolean => {
    const venv = /^(.*?)\/(?:bin|Scripts|lib\/(?:[^/]+\/)?site-packages)\/[^/]+$/i.exec(path)?.[1];
    return venv ? exists(join(to, venv, 'pyvenv.cfg')) : /(?:^|\/)node_modules\/\.bin\/[^/]+$/.test(path);
  };
  for (const path of files.filter(isLauncher)) replacePathIn(join(to, path), from, to);
}

/**
 * Links a worktree to this repository. `was` is the path under which the repository lists it. If it is not
 * listed any more, it gets a new entry at `tree`. The worktree's files stay as they are.
 */
export async function relinkWorktree(
  repo: Repository,
  worktree: string,
  was: string,
  tree: string,
): Promise<void> {
  const known = entryFor(repo, worktree) ?? entryFor(repo, was);
  if (known) return link(known, worktree);
  // Git adds a worktree only in an empty folder.
  const empty = join(`${worktree}.new`, basename(worktree));
  remove(dirname(empty));
  link(await registerWorktree(repo, empty, await commitOfTree(repo, tree)), worktree);
  remove(dirname(empty));
  await git(worktree, ['reset', '-q']);
}

/**
 * Points what leads from a linked worktree into the checkout's old place at its new one: shared virtual
 * environments, a filter's keys, the objects that submodules borrow, and the links to the neighbours.
 */
export async function followCheckout(repo: Repository, worktree: string, old: string): Promise<void> {
  const top = usersCheckout(repo);
  const follow = (file: string): void => {
    const target = readlinkSync(file);
    // The new place may lie inside the old one.
    const isDone = isInside(old, top) && isInside(top, target);
    if (target.startsWith(old) && isInside(old, target) && !isDone) replacePathIn(file, old, top);
  };
  const linksIn = (folder: string): string[] =>
    namesIn(folder)
      .map((name) => join(folder, name))
      .filter((path) => statOf(path)?.isSymbolicLink());

  const entry = entryFor(repo, worktree);
  for (const file of entry ? linksIn(entry) : []) follow(file);
  // A tracked link is one of the project's files, so a change to it would count as the piece's.
  const tracked = new Set(await gitList(worktree, ['ls-files', '-z']));
  for (const { path, entry } of contentsOf(worktree)) {
    if (entry.isSymbolicLink() && !tracked.has(path)) follow(join(worktree, path));
    else if (/\/\.git\/(?:config|objects\/info\/alternates)$/.test(path))
      replacePathIn(join(worktree, path), `${slashed(old)}/`, `${slashed(top)}/`);
  }
  // The first release put worktrees side by side, with no parent folders of their own.
  if (enclosingFolderOf(worktree) === worktree) return;
  for (const up of ['..', '../..']) for (const file of linksIn(join(worktree, up))) remove(file);
  linkNeighbours(top, worktree);
}
