// Works out from text alone where a path in a shell command leads: into the project, or outside it.
import type { CommandRules } from './call';

/** A placeholder for the folder that `mktemp` makes. The NUL keeps it distinct from every real path. */
export const SCRATCH = '/\0scratch';
const UNNAMED_PROJECT = '/\0/\0/\0/\0project';
const LONGEST_FOLDER = 260;

const isRooted = (path: string): boolean => /^([/~$`]|[a-z]:[\\/])/i.test(path);

/** Resolves `path` against `folder`. The result is absolute, or relative to where the command began. */
export const resolveFrom = (folder: string, path: string): string =>
  folder === '' || isRooted(path) ? path : normalizePath(`${folder}/${path}`);

/** The folder after `cd path`. A very long one becomes `$UNKNOWN`, which keeps many `cd`s linear in time. */
export function afterCd(folder: string, path: string): string {
  const next = normalizePath(folder === '' || isRooted(path) ? path : `${folder}/${path}`);
  return next.length > LONGEST_FOLDER ? '$UNKNOWN' : next;
}

/** Normalises a path: `~` for home, forward slashes, no `.`, and `..` only at the start. */
export function normalizePath(path: string): string {
  const plain = path
    .replace(/^\$(HOME\b|\{HOME(:?\?[^}]*)?\}|USERPROFILE\b)/, '~')
    .replace(/^(\$PWD\b|\$\{PWD\}|\$\(pwd\)|`pwd`)/, '.')
    .replace(/^(\$TMPDIR\b|\$\{TMPDIR(:-[^}]*)?\})/, '/tmp')
    .replace(/^([a-z]):[\\/]/i, (_, drive: string) => `/${drive.toLowerCase()}/`);
  const parts: string[] = [];
  for (const part of plain.split(/[\\/]/)) {
    if (part === '..' && !/^(\.\.|~|)$/.test(parts.at(-1) ?? '')) parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return (plain.startsWith('/') ? '/' : '') + parts.join('/');
}

/**
 * Where a path is. `whole` is the project or a parent of it, and `scratch` is a temporary folder. `unknown`
 * means that it depends on a variable, or on the project's location where that was not given.
 */
export type Place = 'whole' | 'inside' | 'scratch' | 'outside' | 'unknown';

export function placeOf(given: string, { folders }: CommandRules): Place {
  const project = normalizePath(folders?.project ?? UNNAMED_PROJECT);
  const top = /^\$(\(git rev-parse --show-toplevel\)|CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR\})/;
  const typed = normalizePath(given.replace(top, () => project));
  const path = resolveFrom(normalizePath(folders?.cwd ?? project), typed);
  if (isWithin(path, project)) return 'whole';
  if (isWithin(project, path)) return 'inside';
  if (path.startsWith(SCRATCH)) return 'scratch';
  if (!path.startsWith('/') || (!folders && isRooted(typed))) return 'unknown';
  return isTemporary(path) ? 'scratch' : 'outside';
}

const isWithin = (folder: string, path: string): boolean =>
  folder === '/' || `${path}/`.startsWith(`${folder}/`);

export const isTemporary = (path: string): boolean =>
  path.startsWith(SCRATCH) || /^(\/private)?(\/tmp|\/var\/tmp|\/var\/folders|\/dev\/shm)\/./.test(path);
