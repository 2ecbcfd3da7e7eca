// Where HEAD is, read from git's files. `status` needs this, and must not load what starts processes.
import { join } from 'node:path';
import { readText } from '../files';
import type { Repository } from '../workspace';

/** Null where HEAD is detached. Read from the file, since the supervisor asks before every move. */
export function currentBranch(repo: Repository): string | null {
  return /^ref: refs\/heads\/(.+)/.exec(readText(join(repo.gitDir, 'HEAD')) ?? '')?.[1]?.trim() ?? null;
}

/** The commit at HEAD. Null where the files do not tell, as in a reftable repository. */
export function headCommit(repo: Repository): string | null {
  const branch = currentBranch(repo);
  const common = join(repo.state, '..', '..');
  const packed = (): string | undefined =>
    readText(join(common, 'packed-refs'))
      ?.split('\n')
      .find((line) => line.endsWith(` refs/heads/${branch}`));
  const text = branch
    ? (readText(join(common, 'refs', 'heads', branch)) ?? packed())
    : readText(join(repo.gitDir, 'HEAD'));
  return /^[0-9a-f]{40,}/.exec(text ?? '')?.[0] ?? null;
}
