import { join } from 'node:path';
import { readText } from './files';
import { git, resolveRevision, runGit } from './git';
import type { Repository } from './workspace';

/** Null where HEAD is detached. Read from the file, since the supervisor asks before every move. */
export function currentBranch(repo: Repository): string | null {
  return /^ref: refs\/heads\/(.+)/.exec(readText(join(repo.gitDir, 'HEAD')) ?? '')?.[1]?.trim() ?? null;
}

/** The commit at HEAD, read from git's files so that `status` starts no process. Null where they do not tell. */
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

export async function isDefaultBranch(repo: Repository, name: string): Promise<boolean> {
  const [remote, configured] = await Promise.all([
    git(repo.top, ['symbolic-ref', '-q', '--short', 'refs/remotes/origin/HEAD'], { allow: [1] }),
    git(repo.top, ['config', 'init.defaultBranch'], { allow: [1] }),
  ]);
  return ['main', 'master', 'trunk', configured, remote.replace('origin/', '')].includes(name);
}

export async function freeBranch(repo: Repository, wanted: string): Promise<string> {
  // Git cannot have both a branch `a` and a branch `a/b`.
  const blocked = await resolveRevision(repo.top, `refs/heads/${wanted.split('/')[0]}`);
  const name = blocked ? wanted.replace('/', '-') : wanted;
  for (let number = 1; ; number++) {
    const free = number > 1 ? `${name}-${number}` : name;
    if (!(await resolveRevision(repo.top, `refs/heads/${free}`))) return free;
  }
}

/** Only HEAD moves: neither the files nor the index are touched. */
export async function branchOff(repo: Repository, name: string): Promise<void> {
  if (await resolveRevision(repo.top, 'HEAD')) await git(repo.top, ['branch', '--no-track', name]);
  await git(repo.top, [
    'symbolic-ref',
    '-m',
    `checkout: moving from ${currentBranch(repo) ?? 'HEAD'} to ${name}`,
    'HEAD',
    `refs/heads/${name}`,
  ]);
}

export async function remoteOf(repo: Repository): Promise<string | null> {
  const remotes = (await git(repo.top, ['remote'])).split('\n').filter(Boolean);
  return remotes.includes('origin') ? 'origin' : (remotes[0] ?? null);
}

export async function push(repo: Repository, remote: string, branch: string): Promise<void> {
  await git(repo.top, ['push', '--set-upstream', '--', remote, `refs/heads/${branch}`], { hooks: true });
}

export async function canCommit(repo: Repository): Promise<boolean> {
  return (await runGit(repo.top, ['var', 'GIT_COMMITTER_IDENT'], { allow: [128] })).exit === 0;
}
