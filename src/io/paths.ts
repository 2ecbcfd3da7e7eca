import { existsSync, lstatSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';

export const slashed = (path: string): string => path.split(sep).join('/');

export function* foldersUp(from: string): Generator<string> {
  for (let folder = from, last = ''; folder !== last; last = folder, folder = dirname(folder)) yield folder;
}

/** Where a write to `path` would really go, even if the file or some of its folders do not exist yet. */
export function realTarget(path: string, hops = 0): string {
  if (existsSync(path)) return realpathSync.native(path);
  if (dirname(path) === path) return path;
  const real = join(realTarget(dirname(path), hops), basename(path));
  const dangling = hops < 40 && statOf(real)?.isSymbolicLink();
  return dangling ? realTarget(resolve(dirname(real), readlinkSync(real)), hops + 1) : real;
}

/** `lstat` that returns null instead of throwing, such as when the path or one of its folders is missing. */
export function statOf(path: string): Stats | null {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) ?? null;
  } catch {
    return null;
  }
}
