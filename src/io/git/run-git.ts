import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { Refusal } from '../../model/refusal';
import { onPath } from '../process/on-path';

export interface GitOptions {
  input?: string | Uint8Array;
  /** A temporary index, so that what the user staged is left alone. */
  index?: string;
  env?: Record<string, string>;
  /** Exit codes that are answers, not failures. */
  allow?: number[];
  /** Only a commit that the user asked for runs their hooks. */
  hooks?: boolean;
}

/** Set when Brigade is itself started from a git hook, these would point git at another repository. */
const CLEARED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_PREFIX: undefined };

const QUIETLY = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.safecrlf=false', '-c', 'core.quotePath=false'];

/** Shorter than anybody waits for the mutex, which a commit holds. */
const HOOKS_MS = 10 * 60_000;
let program: string | null = null;

export function findGit(): string {
  program ??= onPath('git');
  if (program) return program;
  throw new Refusal('Brigade needs git, and there is none on PATH. Install git, then try again.', 'setup');
}

/** The one place that starts git. */
export async function runGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<{ exit: number; bytes: Buffer }> {
  const child = execa(findGit(), options.hooks ? args : [...QUIETLY, ...args], {
    cwd,
    env: { ...CLEARED, GIT_INDEX_FILE: options.index, GIT_OPTIONAL_LOCKS: '0', ...options.env },
    input: options.input ?? '',
    encoding: 'buffer',
    stripFinalNewline: false,
    maxBuffer: 1024 ** 3,
    reject: false,
    // A signer that waits for a passphrase would hold a run up for ever.
    timeout: options.hooks ? HOOKS_MS : undefined,
  });
  // What a hook leaves running in the background holds the pipes open.
  if (options.hooks)
    child.once('exit', () =>
      setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), 500).unref(),
    );
  const result = await child;
  const exit = result.exitCode ?? -1;
  if (exit !== 0 && !options.allow?.includes(exit)) {
    const said = Buffer.concat([result.stderr, ...(options.hooks ? [result.stdout] : [])])
      .toString()
      .trim();
    throw new Refusal(
      `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== '-')} failed: ${said || (options.hooks && exit > 0 ? 'a hook refused it and did not say why.' : result.shortMessage)}`,
    );
  }
  return { exit, bytes: Buffer.from(result.stdout) };
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(cwd, args, options)).bytes.toString().replace(/\n$/, '');
}

/** For commands given `-z`. */
export async function gitList(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await runGit(cwd, args, options)).bytes.toString().split('\0').filter(Boolean);
}

export const nulList = (items: string[]): string => items.map((item) => `${item}\0`).join('');

/** Null where the name leads nowhere, such as HEAD before the first commit. */
export async function resolveRevision(cwd: string, name: string): Promise<string | null> {
  return (await git(cwd, ['rev-parse', '-q', '--verify', '--end-of-options', name], { allow: [1] })) || null;
}

export async function submodulesIn(top: string, index?: string): Promise<string[]> {
  if (!existsSync(join(top, '.gitmodules'))) return [];
  const rows = await gitList(top, ['ls-files', '--stage', '-z'], { index });
  return rows.filter((row) => row.startsWith('160000 ')).map((row) => row.slice(row.indexOf('\t') + 1));
}
