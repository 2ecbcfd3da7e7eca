import type { CommandRules } from './call';

/** Stands for the folder that `mktemp` made. No real path holds a NUL. */
export const SCRATCH = '/\0scratch';
const UNNAMED_PROJECT = '/\0/\0/\0/\0project';
const LONGEST_FOLDER = 260;

const isRooted = (path: string): boolean => /^([/~$`]|[a-z]:[\\/])/i.test(path);

/** `path` as seen from where the command began. */
export const from = (folder: string, path: string): string =>
  folder === '' || isRooted(path) ? path : tidy(`${folder}/${path}`);

/** Bounded, or a command made of `cd`s would take quadratic time. */
export function afterCd(folder: string, path: string): string {
  const next = tidy(folder === '' || isRooted(path) ? path : `${folder}/${path}`);
  return next.length > LONGEST_FOLDER ? '$UNKNOWN' : next;
}

/** One spelling for each path: `~` for home, forward slashes, no `.`, and `..` only in front. */
export function tidy(path: string): string {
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

/** `whole` is the project or a folder that holds it; `unknown` hangs on a variable or on where the project is. */
export type Place = 'whole' | 'inside' | 'scratch' | 'outside' | 'unknown';

export function placeOf(given: string, { folders }: CommandRules): Place {
  const project = tidy(folders?.project ?? UNNAMED_PROJECT);
  const top = /^\$(\(git rev-parse --show-toplevel\)|CLAUDE_PROJECT_DIR\b|\{CLAUDE_PROJECT_DIR\})/;
  const typed = tidy(given.replace(top, () => project));
  const path = from(tidy(folders?.cwd ?? project), typed);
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
