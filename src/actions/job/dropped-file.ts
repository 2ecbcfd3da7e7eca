// Decides what stands for a dropped file in a text box: its path in the workspace, its text, or a copy's path.
import { basename, join, posix, relative } from 'node:path';
import { CACHE_NAMES } from '../../guards/tool-output';
import { filesBeneath, readText } from '../../io/files';
import { realTarget, slashed } from '../../io/paths';
import { isInside } from '../../io/process/platform';
import { keepDropped, regularFile } from '../../io/store/dropped-files';
import { droppedText, refuseIfHuge } from '../../model/dropped-file';
import { Refusal } from '../../model/refusal';

/** How many of the workspace's files are looked through for one that came with no path. */
const MOST_LOOKED_AT = 5000;

/** For a file on this machine. `room` is how many more characters the box takes. */
export function wordsForPath(root: string, path: string, room: number): string {
  const [name, file, real] = [basename(path), regularFile(path), realTarget(path)];
  if (!file) throw new Refusal(`${name} is not a file.`);
  const own = isInside(root, real) ? slashed(relative(root, real)) : null;
  // Claude Code reads a PDF itself.
  if (own && /\.pdf$/i.test(name)) return own;
  refuseIfHuge(name, file.size);
  const text = droppedText(name, file.read());
  return own ?? textOrCopy(name, text, room);
}

/** For a file of which the browser gives only the name and the text. */
export function wordsForText(root: string, name: string, text: string, room: number): string {
  const isSkipped = (path: string): boolean => ['.git', ...CACHE_NAMES].includes(posix.basename(path));
  const own = filesBeneath(root, isSkipped, MOST_LOOKED_AT).find(
    (path) => posix.basename(path) === name && readText(join(root, path))?.trim() === text.trim(),
  );
  return own ?? textOrCopy(name, text, room);
}

const textOrCopy = (name: string, text: string, room: number): string =>
  text.length <= room ? text.trim() : keepDropped(name, text);
