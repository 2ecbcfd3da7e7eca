// Reads HEAD from git's files without running git, so that `status` need not load the code for processes.
import { join } from 'node:path';
import { readText } from '../files';
import type { Repository } from '../workspace';

/** The current branch, or null if HEAD is detached. It is cheap enough to call before every step of a run. */
export function currentBranch(repo: Repository): string | null {
  return /^ref: refs\/heads\/(.+)/.exec(readText(join(repo.gitDir, 'HEAD')) ?? '')?.[1]?.trim() ?? null;
}

/** The commit at HEAD. Null if git's files do not show it, as in a reftable repository. */
export function headCommit(repo: Repository): string | null {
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
