// Reads HEAD from git's files, so that `status` starts no process. Only a reftable repository needs git.
import { join } from 'node:path';
import { exists, readText } from '../files';
import type { Repository } from '../workspace';
import { askAboutRefs, reftableFolders } from './reftable';

const usesReftable = (repo: Repository): boolean => reftableFolders(repo).length > 0;

const resolveInReftable = (repo: Repository, name: string): string | null =>
  askAboutRefs(repo, ['rev-parse', '-q', '--verify', name]);

/** The current branch, or null if HEAD is detached. It is cheap enough to call before every step of a run. */
export function currentBranch(repo: Repository): string | null {
  const head = usesReftable(repo)
    ? askAboutRefs(repo, ['symbolic-ref', '-q', 'HEAD'])
    : readText(join(repo.gitDir, 'HEAD'));
  return /^(?:ref: )?refs\/heads\/(.+)/.exec(head ?? '')?.[1]?.trim() ?? null;
}

/** The commit at HEAD. Null before the first commit. */
export function headCommit(repo: Repository): string | null {
  if (usesReftable(repo)) return resolveInReftable(repo, 'HEAD');
  const branch = currentBranch(repo);
  const packed = (): string | undefined =>
    readText(join(repo.commonDir, 'packed-refs'))
      ?.split('\n')
      .find((line) => line.endsWith(` refs/heads/${branch}`));
  const text = branch
    ? (readText(join(repo.commonDir, 'refs', 'heads', branch)) ?? packed())
    : readText(join(repo.gitDir, 'HEAD'));
  return /^[0-9a-f]{40,}/.exec(text ?? '')?.[0] ?? null;
}

/** Whether git has left this marker of an unfinished operation. A reftable holds two of them as refs. */
export function hasMarker(repo: Repository, name: string): boolean {
  const isRef = ['CHERRY_PICK_HEAD', 'REVERT_HEAD'].includes(name) && usesReftable(repo);
  return isRef ? resolveInReftable(repo, name) !== null : exists(join(repo.gitDir, name));
}
