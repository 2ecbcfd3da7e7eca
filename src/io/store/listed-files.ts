// Makes, compares and reads the entries of a listing.
import { type FileVersion, LARGE_FILE_BYTES } from '../../model/file-version';
import { fileStat, readVersion, stampOf } from '../disk-files';
import type { Repository } from '../workspace';
import { type ListedFile, storedBytes, storeVersion } from './file-copies';

/** Lists a file as it is now. Its bytes are stored unless it is very large. */
export function listFile(repo: Repository, root: string, path: string): ListedFile | null {
  const stat = fileStat(root, path);
  if (stat && stat.size > LARGE_FILE_BYTES) return { mode: stat.mode, copy: null, stamp: stampOf(stat) };
  return storeVersion(repo, readVersion(root, path), stampOf(stat));
}

export function isSameEntry(a: ListedFile | null, b: ListedFile | null): boolean {
  if (!a || !b) return a === b;
  const sizeAndTime = ({ stamp }: ListedFile): string => stamp.replace(/ \S+$/, '');
  return a.mode === b.mode && (a.copy ? a.copy === b.copy : sizeAndTime(a) === sizeAndTime(b));
}

/** Undefined for a file that was too large to store. */
export const versionOf = (repo: Repository, entry: ListedFile | null): FileVersion | null | undefined =>
  entry && (entry.copy ? { mode: entry.mode, bytes: storedBytes(repo, entry.copy) } : undefined);
