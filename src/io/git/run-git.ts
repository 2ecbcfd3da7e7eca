import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { oneLine } from '../../model/display/format';
import { Refusal } from '../../model/refusal';
import { captureOutput } from '../process/capture-output';
import { endTree } from '../process/end-process';
import { onPath } from '../process/on-path';
import { procOf } from '../process/process-identity';
import { reportGitCall } from './call-logger';

export interface GitOptions {
  input?: string | Uint8Array;
  /** A temporary index, so that what the user staged is left alone. */
  index?: string;
  env?: Record<string, string>;
  /** Exit codes that are answers, not failures. */
  allow?: number[];
  /** Run the user's git hooks. They are off by default, and on only for commits and pushes. */
  hooks?: boolean;
  /** Ends git, which then throws a `GitError` that is `cancelled`. */
  stop?: AbortSignal;
}

/** One call of git, as it ended. */
export interface GitCall {
  cwd: string;
  args: string[];
  /** Null where git could not start, or was ended. */
  exit: number | null;
  ms: number;
}

export class GitError extends Refusal {
  constructor(
    readonly call: GitCall,
    readonly stderr: string,
    readonly cancelled: boolean,
    /** Why git failed: its stderr, and its stdout too if hooks ran. */
    readonly said: string,
  ) {
    const name = call.args.find((arg) => /^[a-z][a-z-]*$/.test(arg));
    super(cancelled ? `git ${name} was stopped.` : `git ${name} failed: ${said}`);
  }
}

/** A line for a log: `git diff-tree -r … (exit 0, 12 ms)`. Credentials in a URL are left out. */
function describeGitCall({ args, exit, ms }: GitCall): string {
  const command = oneLine(args.join(' ').replace(/:\/\/[^/@\s]+@/g, '://…@'), 300);
  return `git ${command} (${exit === null ? 'ended' : `exit ${exit}`}, ${ms} ms)`;
}

/** Variables to unset. If a git hook started Brigade, they would point git at another repository. */
const CLEARED = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_PREFIX: undefined };

const QUIETLY = [
  'core.hooksPath=/dev/null',
  'core.safecrlf=false',
  'core.quotePath=false',
  // All refs of a reftable share one lock, which git would wait for only a tenth of a second.
  'reftable.lockTimeout=5000',
].flatMap((setting) => ['-c', setting]);

/** The time limit for git with hooks. A commit holds the job's lock, so this is below the wait for that. */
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
  const began = Date.now();
  let end = (): void => undefined;
  const result = await captureOutput(findGit(), options.hooks ? args : [...QUIETLY, ...args], {
    cwd,
    env: { ...CLEARED, GIT_INDEX_FILE: options.index, GIT_OPTIONAL_LOCKS: '0', ...options.env },
    input: options.input,
    // A signer that waits for a passphrase would hold a run up for ever.
    timeout: options.hooks ? HOOKS_MS : undefined,
    onStart(child) {
      // A hook's background process would hold the pipes open, so close them soon after git exits.
      if (options.hooks)
        child.once('exit', () =>
          setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe?.destroy()), 500).unref(),
        );
      if (!options.stop) return;
      // A stop ends git and everything that it has started, such as a filter or ssh.
      const proc = procOf(child.pid ?? 0);
      end = () => void endTree(proc);
      options.stop.addEventListener('abort', end);
      if (options.stop.aborted) end();
    },
  });
  options.stop?.removeEventListener('abort', end);

  const { exit } = result;
  const call: GitCall = { cwd, args, exit, ms: Date.now() - began };
  const isAnswer = exit !== null && (exit === 0 || options.allow?.includes(exit) === true);
  reportGitCall(() => describeGitCall(call), !isAnswer);
  if (isAnswer) return { exit, bytes: result.stdout };
  const stderr = result.stderr.toString().trim();
  // A hook may give its reason on either stream.
  const said = options.hooks ? Buffer.concat([result.stderr, result.stdout]).toString().trim() : stderr;
  const silent = options.hooks && exit ? 'a hook refused it and did not say why.' : result.ending;
  throw new GitError(call, stderr, options.stop?.aborted ?? false, said || silent);
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return (await runGit(cwd, args, options)).bytes.toString().replace(/\n$/, '');
}

/** Runs a git command that was given `-z`, and splits its output at the NULs. */
export async function gitList(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return (await runGit(cwd, args, options)).bytes.toString().split('\0').filter(Boolean);
}

export const nulList = (items: string[]): string => items.map((item) => `${item}\0`).join('');

/** The object id for a name. Null if there is none, as for HEAD before the first commit. */
export async function resolveRevision(cwd: string, name: string): Promise<string | null> {
  return (await git(cwd, ['rev-parse', '-q', '--verify', '--end-of-options', name], { allow: [1] })) || null;
}

export async function submodulesIn(top: string, index?: string): Promise<string[]> {
  if (!existsSync(join(top, '.gitmodules'))) return [];
  const rows = await gitList(top, ['ls-files', '--stage', '-z'], { index });
  return rows.filter((row) => row.startsWith('160000 ')).map((row) => row.slice(row.indexOf('\t') + 1));
}

/** Those of the object ids that the repository does not have. */
export async function missingAmong(cwd: string, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await git(cwd, ['cat-file', '--batch-check'], { input: ids.map((id) => `${id}\n`).join('') });
  return new Set(rows.split('\n').flatMap((row) => /^(\w+) missing$/.exec(row)?.[1] ?? []));
}
