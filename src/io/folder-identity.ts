// Tells one folder from another by what it is on disk, whatever path leads to it.
import { type BigIntStats, statSync } from 'node:fs';

function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder's inode number, which a rename keeps and a copy does not. Empty if the folder is not there. */
export const inodeOf = (path: string): string => String(statsOf(path)?.ino ?? '');

/** Whether both paths lead to one folder, as through a symlink or a second mount. */
export function isSameFolder(one: string, other: string): boolean {
  if (one === other) return true;
  const [a, b] = [statsOf(one), statsOf(other)];
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}
