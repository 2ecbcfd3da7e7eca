// Worktrees that live only as long as some checks run in them.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Proc } from '../../model/events';
import { jsonIn } from '../../model/json';
import { namesIn, readText, remove, writeText } from '../files';
import { endTree } from '../process/end-process';
import { isAlive, procOf } from '../process/process-identity';
import type { Repository, Tree } from '../workspace';
import { git } from './run-git';
import { worktreePath } from './worktree-location';
import { addWorktree, removeWorktree } from './worktrees';

/** The folder with a note for each copy: its path, owner and running command, for cleanup after a kill. */
const notesFolder = (repo: Repository): string => join(repo.state, 'copies');

export async function withCopy<T>(
  repo: Repository,
  commit: string,
  stop: AbortSignal | undefined,
  use: (copy: Tree, onStart: (running: Proc) => void) => Promise<T>,
): Promise<T> {
  const name = `check-${randomBytes(3).toString('hex')}`;
  const [top, note] = [worktreePath(repo, name), join(notesFolder(repo), `${name}.json`)];
  const writeNote = (running?: Proc): void =>
    writeText(note, JSON.stringify({ top, proc: procOf(process.pid), running }));
  writeNote();
  try {
    await addWorktree(repo, top, commit, stop);
    return await use({ top, prefix: repo.prefix }, writeNote);
  } finally {
    await removeWorktree(repo, top);
    remove(note);
  }
}

export async function removeAbandonedCopies(repo: Repository): Promise<void> {
  for (const name of namesIn(notesFolder(repo)).filter((each) => each.endsWith('.json'))) {
    const note = join(notesFolder(repo), name);
    const copy = jsonIn<{ top: string; proc: Proc; running?: Proc }>(readText(note) ?? '');
    if (!copy || isAlive(copy.proc)) continue;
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
