import { posix } from 'node:path';
import { quoted } from '../commands/syntax';
import { CACHE_NAMES } from '../tool-output';

/** Read access to a project's files, by paths relative to the project's folder. */
export interface ProjectFiles {
  list: (folder: string) => string[];
  read: (path: string) => string | null;
  /** Whether this machine lacks a program. */
  lacks?: (program: string) => boolean;
}

/** Folders that hold samples, third-party code or build output. Manifests in them are not the project's. */
const NOT_THE_PROJECT =
  /^(\..*|_*(fixtures?|tests?|mocks)_*|test-?data|examples?|samples?|templates?|vendor|third[-_]party|deps|dist|build|out|target|venv|tmp|fuzz)$/i;
const MAX_DEPTH = 2;
const MOST_SUBFOLDERS = 200;

/** The project's own folder, as `.`, and those below it that may hold a manifest of their own. */
export function projectFolders(files: ProjectFiles, folder = '.', depth = 0): string[] {
  const names = files.list(folder);
  if (names.length === 0 || (depth > 0 && (names.includes('.git') || names.includes('pyvenv.cfg'))))
    return [];
  const below = depth === MAX_DEPTH || (depth > 0 && names.length > MOST_SUBFOLDERS) ? [] : names;
  return [
    folder,
    ...below
      .filter((name) => !NOT_THE_PROJECT.test(name) && !CACHE_NAMES.includes(name))
      .flatMap((name) => projectFolders(files, posix.join(folder, name), depth + 1)),
  ];
}

export const isBelow = (folder: string, parent: string): boolean =>
  folder !== parent && (parent === '.' || folder.startsWith(`${parent}/`));

/** `folder` and each of its parents up to `top`, which is a relative path such as `.`, `..` or `../..`. */
export const foldersUp = (folder: string, top: string): string[] =>
  folder === top ? [top] : [folder, ...foldersUp(posix.join(folder, '..'), top)];

export const inFolder = (folder: string, command: string): string =>
  folder === '.' ? command : `cd ${quoted(folder)} && ${command}`;
