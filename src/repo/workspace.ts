import {
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { digest } from '../model/digest';
import { RECORD } from '../model/job';

/** A working tree of a repository: the user's checkout, or a piece's worktree. */
export interface Tree {
  top: string;
  /** The workspace's place below `top`, such as `apps/web`. Often empty. */
  prefix: string;
}

export interface Repository extends Tree {
  gitDir: string;
  /** Names this workspace among those that share the repository. It survives moving the repository. */
  key: string;
  /** This machine's state for the workspace: under the git folder, it is never cloned or cleaned away. */
  state: string;
}

export interface Workspace {
  root: string;
  repo: Repository | null;
}

export const slashed = (path: string): string => path.split(sep).join('/');

export function* foldersUp(from: string): Generator<string> {
  for (let folder = from, last = ''; folder !== last; last = folder, folder = dirname(folder)) yield folder;
}

/** The nearest folder at or above `from` that holds a job, without leaving the repository; else `from`. */
export function findWorkspace(from: string): Workspace {
  for (const folder of foldersUp(realpathSync.native(from))) {
    if (existsSync(join(folder, RECORD))) return openWorkspace(folder);
    if (existsSync(join(folder, '.git'))) break;
  }
  return openWorkspace(from);
}

/** Runs nothing: git itself would run programs that an untrusted repository's settings name. */
export function openWorkspace(folder: string): Workspace {
  const root = realpathSync.native(folder);
  const top = [...foldersUp(root)].find((folder) => existsSync(join(folder, '.git')));
  if (!top) return { root, repo: null };
  const gitDir = gitDirOf(top);
  const pointer = join(gitDir, 'commondir');
  const common = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir;
  const prefix = slashed(relative(top, root));
  const key = digest(`${slashed(relative(common, gitDir))}:${prefix}`).slice(0, 12);
  return { root, repo: { top, prefix, gitDir, key, state: join(common, 'brigade', key) } };
}

export function gitDirOf(top: string): string {
  const entry = join(top, '.git');
  if (statSync(entry).isDirectory()) return entry;
  return resolve(top, readFileSync(entry, 'utf8').replace('gitdir:', '').trim());
}

/** Where a write to `path` would really go, even if the file or some of its folders do not exist yet. */
export function realTarget(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const real = join(realTarget(dirname(path), hops), basename(path));
  const dangling = hops < 40 && statOf(real)?.isSymbolicLink();
  return dangling ? realTarget(resolve(dirname(real), readlinkSync(real)), hops + 1) : real;
}

/** Null where nothing is there, also where a file stands in the place of one of its folders. */
export function statOf(path: string): Stats | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}
