import type { Approval } from '../../model/route';

export interface CommandRules {
  approvals: Approval[];
  /** True where the worker has a git worktree of its own, false where it shares the user's checkout. */
  isolated: boolean;
  /** Gets a path as typed, behind the folder of any `cd` or `git -C` in the same command. */
  owns(path: string): boolean;
  /** The body of a package.json script. */
  script(name: string): string | undefined;
  /** Absolute paths of the shell's folder and the worker's project. Without them the shell is taken to be at the top. */
  folders?: { cwd: string; project: string };
}

/** One program that a command would start, with quotes and wrappers taken off. */
export interface Call {
  /** In lower case, without its folder or `.exe`. */
  program: string;
  args: string[];
  /** The simple command as typed. */
  text: string;
  /** What a heredoc or an `echo` feeds it. */
  input: string;
  /** Where `cd` has led. Empty where the command began. */
  folder: string;
  /** Its arguments come from a search of the machine's processes. */
  searched: boolean;
  /** It runs in a container, whose files and processes are its own. */
  contained: boolean;
  /** The package script that it is part of. */
  script: string | null;
}

/** A word list is one string, searched on demand, so that loading the tables builds nothing. */
export const among = (word: string | undefined, list: string): boolean =>
  word !== undefined && word !== '' && !word.includes(' ') && ` ${list} `.includes(` ${word} `);

/** A program may be called `constructor`. */
export const entry = <T>(table: Record<string, T>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export function programOf(word: string): string {
  // A package such as `@railway/cli` is known by its scope.
  const scope = /^@([\w-]+)\/cli(@|$)/.exec(word)?.[1];
  if (scope) return scope;
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1).toLowerCase();
  const version = name.indexOf('@', 1);
  return (version > 0 ? name.slice(0, version) : name).replace(/\.(exe|cmd|bat)$/, '');
}
