import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { digest } from '../model/digest';
import { JOB_DIR } from '../model/job';
import { foldersUp, slashed } from './paths';

/** A working tree of a repository: the user's checkout, or a piece's worktree. */
export interface Tree {
  /** The absolute path of the working tree's root. */
  top: string;
  /** The workspace's place below `top`, such as `apps/web`. Often empty. */
  prefix: string;
}

export interface Repository extends Tree {
  gitDir: string;
  /** The git folder that all worktrees of the repository share. */
  commonDir: string;
  /** An id for this workspace among those that share the repository. It survives moving the repository. */
  key: string;
  /**
   * The folder with the workspace's local state. It is inside the git folder, so it is never cloned or
   * cleaned.
   */
  state: string;
}

export interface Workspace {
  root: string;
  repo: Repository | null;
}

/** The nearest folder at or above `from` that holds a job, without leaving the repository; else `from`. */
export function findWorkspace(from: string): Workspace {
  for (const folder of foldersUp(realpathSync.native(from))) {
    if (existsSync(join(folder, JOB_DIR))) return openWorkspace(folder);
    if (existsSync(join(folder, '.git'))) break;
  }
  return openWorkspace(from);
}

/** Finds a folder's repository by reading files, since git may run programs that an untrusted one names. */
export function openWorkspace(folder: string): Workspace {
  const root = realpathSync.native(folder);
  const top = [...foldersUp(root)].find((folder) => existsSync(join(folder, '.git')));
  if (!top) return { root, repo: null };
  const gitDir = gitDirOf(top);
  const pointer = join(gitDir, 'commondir');
  const common = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
  const prefix = slashed(relative(top, root));
  const key = digest(`${slashed(relative(common, gitDir))}:${prefix}`).slice(0, 12);
  return { root, repo: { top, prefix, gitDir, commonDir: common, key, state: join(common, 'brigade', key) } };
}

export function gitDirOf(top: string): string {
  const entry = join(top, '.git');
  if (statSync(entry).isDirectory()) return entry;
  return resolve(top, readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
}
