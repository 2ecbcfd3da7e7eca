import { posix } from 'node:path';
import type { CheckRun } from '../model/events';
import { ownedBy } from './file-writes';
import { isManifest } from './lock-files';

export const passed = (run: CheckRun): boolean => run.exit === 0;

/** The earlier run failed too, and this one names no failure that it did not. */
export function failsAsBefore(run: CheckRun, before: CheckRun): boolean {
  const known = new Set(before.failures);
  const named = run.failures ?? [];
  // A run that hangs, or dies before it names anything, may hide any number of failures.
  const hides = (run.timedOut && !before.timedOut) || (named.length === 0 && known.size > 0);
  return !passed(before) && !hides && named.every((line) => known.has(line));
}

const NOT_FOUND = [
  /command not found: (\S+)$/m,
  /([^\s:]+): (?:command )?not found$/m,
  /([^\s:]+): No such file or directory$/m,
  /no such file or directory: (\S+)$/m,
];

/** The program that a check lacks, unless it was the task's to create or to install. */
export function missingProgram(run: CheckRun, owns: string[]): string | null {
  if (run.exit !== 127) return null;
  const program = NOT_FOUND.map((pattern) => pattern.exec(run.output)?.[1]).find(Boolean);
  if (!program || ownedBy(owns)(posix.normalize(program))) return null;
  const calledDirectly = run.command.split(/[\s;&|()]+/).includes(program);
  // A script of the task's own, or a tool that its manifest should bring in, is its own mistake.
  const ownScript = pathsIn(run.command).some(ownedBy(owns));
  return calledDirectly || !(ownScript || owns.some(isManifest)) ? program : null;
}

/** Words that look like relative paths. The caller decides which of them are files. */
export function pathsIn(text: string): string[] {
  const words = text.replaceAll('\\', '/').split(/[\s:'"`,;<>|=]+/);
  const paths = words.map((word) => word.replace(/^[([]+(?![^/]*[)\]]\/)|^\.\/|\(\d+$|[).\]]+$/g, ''));
  return [...new Set(paths.filter((path) => path.length < 300 && /[\w\])]\.\w{1,10}$/.test(path)))];
}

/**
 * Whether a failing file has nothing to do with the task. A test that was written ahead for the task also
 * fails the same way before and after bad work, but its prompt or check names it, or it uses the task's files.
 */
export function isUnrelated(file: { path: string; text: string }, told: string, own: string[]): boolean {
  const stem = (path: string): string => {
    const name = posix.parse(path).name;
    return ['index', '__init__', 'mod', 'main'].includes(name) ? posix.basename(posix.dirname(path)) : name;
  };
  const words = new Set(`${file.path} ${file.text}`.toLowerCase().split(/[^\p{L}\p{N}]+/u));
  const mentions = (name: string): boolean =>
    name
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .every((word) => word === '' || words.has(word));
  return !told.includes(posix.basename(file.path)) && !own.map(stem).some(mentions);
}

/** The same files fail with the same words, apart from timings. */
export function sameFailure(now: string, before: string, files: string[]): boolean {
  const about = (output: string): string[] =>
    output
      .split('\n')
      .filter((line) => files.some((file) => line.includes(file)) || /error|fail|not ok/i.test(line))
      .map((line) => line.replace(/\d+(\.\d+)?/g, '#').trim());
  const known = new Set(about(before));
  return about(now).every((line) => known.has(line));
}
