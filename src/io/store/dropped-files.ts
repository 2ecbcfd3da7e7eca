// Reads a file that was dropped on a text box, and keeps one that is too long for the box.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../model/digest';
import { writeText } from '../files';
import { inDataFolder } from './data-folder';

/** It is outside every checkout, so a dropped file is never committed or taken for a stray. */
export const droppedFolder = (): string => inDataFolder('dropped');

/** Returns the path of the copy. */
export function keepDropped(name: string, text: string): string {
  const safe = name.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(-60);
  const file = join(droppedFolder(), `${digest(text).slice(0, 8)}-${safe}`);
  writeText(file, text, 0o600);
  return file;
}

/** The size of a regular file, through any links, and a way to read it. Null for anything else. */
export function regularFile(path: string): { size: number; read: () => Uint8Array } | null {
  const stat = statSync(path, { throwIfNoEntry: false });
  return stat?.isFile() ? { size: stat.size, read: () => readFileSync(path) } : null;
}
