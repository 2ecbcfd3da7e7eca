// A worktree and its repository name each other by full paths: the worktree's `.git` file names an entry in
// `<git dir>/worktrees/`, and that entry's `gitdir` file names the worktree.
import { basename, dirname, join } from 'node:path';
import { exists, namesIn, readText, remove, writeText } from '../files';
import { isSameFolder } from '../folder-identity';
import { slashed } from '../paths';
import { gitDirOf, type Repository } from '../workspace';

/** A `foreign` worktree is linked to another repository that exists, and an `unlinked` one to none. */
export type Link = 'linked' | 'foreign' | 'unlinked' | 'gone';

export function linkOf(repo: Repository, worktree: string): Link {
  if (!exists(worktree)) return 'gone';
  const entry = exists(join(worktree, '.git')) ? gitDirOf(worktree) : null;
  if (!entry || !exists(join(entry, 'HEAD'))) return 'unlinked';
  // A worktree in which somebody ran `git init` has no other repository that could claim it.
  if (entry === join(worktree, '.git')) return 'linked';
  return isSameFolder(join(entry, '..', '..'), repo.commonDir) ? 'linked' : 'foreign';
}

/** This repository's entry for a worktree. It goes by the folder's name, since the path may be relative. */
export function entryFor(repo: Repository, worktree: string): string | undefined {
  const entries = join(repo.commonDir, 'worktrees');
  return namesIn(entries)
    .map((name) => join(entries, name))
    .find((entry) => basename(dirname(readText(join(entry, 'gitdir')) ?? '')) === basename(worktree));
}

export function link(entry: string, worktree: string): void {
  writeText(join(entry, 'gitdir'), `${slashed(join(worktree, '.git'))}\n`);
  writeText(join(worktree, '.git'), `gitdir: ${slashed(entry)}\n`);
}

/** Takes a worktree off this repository's list, and leaves the worktree itself alone. */
export function forgetWorktree(repo: Repository, worktree: string): void {
  const entry = entryFor(repo, worktree);
  if (entry) remove(entry);
}
