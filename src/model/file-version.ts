/** One version of a file: its bytes, or a symlink's target, and its mode with the type bits of `stat`. */
export interface FileVersion {
  mode: number;
  bytes: Buffer;
}

/**
 * A larger file is not copied or merged. If git tracks it, it comes back as git checks it out. If not, it is
 * stored only once it is known to be a task's work.
 */
export const LARGE_FILE_BYTES = 20 * 1024 ** 2;

const TYPE_BITS = 0o170000;
export const isSymlinkMode = (mode: number): boolean => (mode & TYPE_BITS) === 0o120000;
export const isFileMode = (mode: number): boolean => (mode & TYPE_BITS) === 0o100000;

export function isSameVersion(a: FileVersion | null, b: FileVersion | null): boolean {
  return a && b ? a.mode === b.mode && a.bytes.equals(b.bytes) : a === b;
}
