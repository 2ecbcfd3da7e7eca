import type { Repository } from '../workspace';
import { currentBranch } from './head';
import { git, resolveRevision, runGit } from './run-git';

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

/** Creates a branch and switches to it. Only HEAD moves: the files and the index are not touched. */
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

export async function push(
  repo: Repository,
  remote: string,
  branch: string,
  stop?: AbortSignal,
): Promise<void> {
  await git(repo.top, ['push', '--set-upstream', '--', remote, `refs/heads/${branch}`], {
    hooks: true,
    stop,
  });
}

export async function canCommit(repo: Repository): Promise<boolean> {
  return (await runGit(repo.top, ['var', 'GIT_COMMITTER_IDENT'], { allow: [128] })).exit === 0;
}
