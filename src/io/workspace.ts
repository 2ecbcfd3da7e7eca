import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { digest } from '../model/digest';
import { JOB_DIR } from '../model/job';
import type { JobFolder } from '../model/job-folder';
import { jsonIn } from '../model/json';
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
  /** Set where this is a job's own folder, which the core then takes for the checkout. */
  jobFolder?: JobFolder;
}

/** The top of the checkout in which the user works. */
export const usersCheckout = (repo: Repository): string => repo.jobFolder?.checkout ?? repo.top;

/** The folder for what all jobs of the repository share. */
export const sharedState = ({ commonDir }: Pick<Repository, 'commonDir'>): string =>
  join(commonDir, 'brigade');

/** Where the records of jobs that had a folder of their own are archived. */
export const sharedArchive = (repo: Repository): string => join(sharedState(repo), 'archive');

export const jobFolderNotes = (repo: Pick<Repository, 'commonDir'>): string =>
  join(sharedState(repo), 'jobs');

export const jobFolderNote = (repo: Pick<Repository, 'commonDir'>, top: string): string =>
  join(jobFolderNotes(repo), `${basename(top)}.json`);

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
  const workspace = openWorkspace(from);
  const own = workspace.repo?.jobFolder;
  return own ? openWorkspace(join(own.top, own.prefix)) : workspace;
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
  const repo: Repository = {
    top,
    prefix,
    gitDir,
    commonDir: common,
    key,
    state: join(common, 'brigade', key),
  };
  const note = gitDir !== common && jobFolderNote(repo, top);
  const noted = note && existsSync(note) ? jsonIn<JobFolder>(readFileSync(note, 'utf8')) : null;
  return { root, repo: noted?.top === top && noted.prefix === prefix ? { ...repo, jobFolder: noted } : repo };
}

export function gitDirOf(top: string): string {
  const entry = join(top, '.git');
  if (statSync(entry).isDirectory()) return entry;
  return resolve(top, readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
}

/** The workspace as it lies in the user's checkout. */
export const usersRoot = ({ root, repo }: Workspace): string =>
  repo?.jobFolder ? join(repo.jobFolder.checkout, repo.prefix) : root;

/** The user's own workspace, from a job's folder or from itself. A folder outlives a checkout that is deleted. */
export function usersWorkspace(workspace: Workspace): Workspace {
  const root = usersRoot(workspace);
  return root === workspace.root || !existsSync(root) ? workspace : openWorkspace(root);
}
