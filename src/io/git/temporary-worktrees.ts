// Worktrees that live only as long as some checks run in them.
import { join } from 'node:path';
import type { Proc } from '../../model/events';
import { jsonIn } from '../../model/json';
import { namesIn, readText, remove, writeText } from '../files';
import { endTree } from '../process/end-process';
import { isAlive, procOf } from '../process/process-identity';
import type { Repository, Tree } from '../workspace';
import { git } from './run-git';
import { forgetWorktree } from './worktree-links';
import { worktreePath } from './worktree-location';
import { addWorktree, removeWorktree } from './worktrees';
import { claimWorktreeName, newWorktreeName, keepInstall } from './spare-installs';

/** The folder with a note for each copy: its path, owner and running command, for cleanup after a kill. */
const notesFolder = (repo: Repository): string => join(repo.state, 'copies');

/** With `isSetUp`, the copy takes over a spare install. */
export async function withCopy<T>(
  repo: Repository,
  { commit, isSetUp, stop }: { commit: string; isSetUp: boolean; stop?: AbortSignal },
  use: (copy: Tree, onStart: (running: Proc) => void) => Promise<T>,
): Promise<T> {
  const name = isSetUp ? claimWorktreeName(repo, 'check') : newWorktreeName('check');
  const [top, note] = [worktreePath(repo, name), join(notesFolder(repo), `${name}.json`)];
  const writeNote = (running?: Proc): void =>
    writeText(note, JSON.stringify({ top, proc: procOf(process.pid), running }));
  writeNote();
  try {
    await addWorktree(repo, top, commit, stop);
    return await use({ top, prefix: repo.prefix }, writeNote);
  } finally {
    const offerInstall = keepInstall(repo, top);
    await removeWorktree(repo, top);
    remove(note);
    offerInstall();
  }
}

interface NotedCopy {
  top: string;
  proc: Proc;
  running?: Proc;
}

function notedCopies(repo: Repository): { note: string; copy: NotedCopy }[] {
  const names = namesIn(notesFolder(repo)).filter((name) => name.endsWith('.json'));
  return names.flatMap((name) => {
    const note = join(notesFolder(repo), name);
    const copy = jsonIn<NotedCopy>(readText(note) ?? '');
    return copy ? { note, copy } : [];
  });
}

/** Drops the notes and leaves the worktrees and their processes alone, since they are another project's. */
export function forgetCopies(repo: Repository): void {
  for (const { note, copy } of notedCopies(repo)) {
    forgetWorktree(repo, copy.top);
    remove(note);
  }
}

export async function removeAbandonedCopies(repo: Repository): Promise<void> {
  for (const { note, copy } of notedCopies(repo)) {
    if (isAlive(copy.proc)) continue;
    // End the copy's command, which may still hold a port or a lock that the next check needs.
    if (copy.running) await endTree(copy.running);
    await removeWorktree(repo, copy.top);
    remove(note);
  }
}

/** Turns a copy's files into those of another tree. What git does not track there stays. */
export async function switchCopy(copy: Tree, tree: string, stop?: AbortSignal): Promise<void> {
  await git(copy.top, ['read-tree', '--reset', '-u', tree], { stop });
}
