import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { digest, GONE } from '../model/digest';
import type { Fingerprint } from '../model/events';
import { foldersUp, statOf } from './paths';
import { isInside } from './process/platform';

const MOST_BYTES_READ = 64 * 1024 * 1024;

export const exists = existsSync;

export function fingerprint(file: string): Fingerprint {
  const stat = statOf(file);
  if (!stat) return { digest: GONE, size: 0, mtime: 0 };
  const readable = stat.isFile() && stat.size <= MOST_BYTES_READ;
  const content = readable
    ? readFileSync(file)
    : stat.isSymbolicLink()
      ? readlinkSync(file)
      : `${stat.size} ${stat.mtimeMs}`;
  return { digest: digest(content), size: stat.size, mtime: stat.mtimeMs };
}

export function stillHolds(file: string, print: Fingerprint): boolean {
  const stat = statOf(file);
  return (
    (stat?.size === print.size && stat.mtimeMs === print.mtime) || fingerprint(file).digest === print.digest
  );
}

/** When the file and then each of its folders up to `top` last changed. Unlike mtime, no program can set this. */
export function changeTimes(top: string, file: string): { own: number | null; folders: number[] } {
  const folders = [...foldersUp(dirname(file))].filter((folder) => isInside(top, folder));
  return {
    own: statOf(file)?.ctimeMs ?? null,
    folders: folders.flatMap((folder) => statOf(folder)?.ctimeMs ?? []),
  };
}

/** Null for anything but a file of reasonable size. */
export function readText(file: string): string | null {
  const stat = statOf(file);
  return stat?.isFile() && stat.size <= MOST_BYTES_READ ? readFileSync(file, 'utf8') : null;
}

export function writeText(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text, { mode, fsync: false });
}

export function namesIn(folder: string): string[] {
  return statOf(folder)?.isDirectory() ? readdirSync(folder) : [];
}

/** For a folder that may be unreadable, such as a database's that belongs to a container's user. */
export function namesOrNone(folder: string): string[] {
  try {
    return namesIn(folder);
  } catch {
    return [];
  }
}

/** The file itself, or each file beneath a folder. */
export function filesAt(path: string): string[] {
  return statOf(path)?.isDirectory() ? namesIn(path).flatMap((name) => filesAt(join(path, name))) : [path];
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 10 });
}

/** `path`, with each name that its folder holds only in other letter case spelt as it is there. */
export function spellingOnDisk(root: string, path: string): string {
  const spelt: string[] = [];
  for (const name of path.split('/')) {
    const names = namesIn(join(root, ...spelt));
    const alike = names.find((other) => other.toLowerCase() === name.toLowerCase());
    spelt.push(names.includes(name) ? name : (alike ?? name));
  }
  return spelt.join('/');
}
