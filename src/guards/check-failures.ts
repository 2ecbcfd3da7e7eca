// Works out whether a failing check is the task's fault, failed before it, or lacks a program.
import { posix } from 'node:path';
import type { CheckRun } from '../model/events';
import { ownedBy } from './file-writes';
import { isManifest } from './lock-files';

export const passed = (run: CheckRun): boolean => run.exit === 0;

/** Whether the earlier run failed too, and `run` reports no new failure. */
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

/**
 * The name of the program that a check could not find. Null if the check failed for another reason, or if the
 * task should have created or installed the program.
 */
export function missingProgram(run: CheckRun, owns: string[]): string | null {
  if (run.exit !== 127) return null;
  const program = NOT_FOUND.map((pattern) => pattern.exec(run.output)?.[1]).find(Boolean);
  if (!program || ownedBy(owns)(posix.normalize(program))) return null;
  const calledDirectly = run.command.split(/[\s;&|()]+/).includes(program);
  // The task is at fault if its own script calls the program, or if it owns a manifest that could add it.
  const ownScript = pathsIn(run.command).some(ownedBy(owns));
  return calledDirectly || !(ownScript || owns.some(isManifest)) ? program : null;
}

/** The words in `text` that look like file paths. The caller checks which of them exist. */
export function pathsIn(text: string): string[] {
  const words = text.replaceAll('\\', '/').split(/[\s:'"`,;<>|=]+/);
  const paths = words.map((word) => word.replace(/^[([]+(?![^/]*[)\]]\/)|^\.\/|\(\d+$|[).\]]+$/g, ''));
  return [...new Set(paths.filter((path) => path.length < 300 && /[\w\])]\.\w{1,10}$/.test(path)))];
}

/**
 * Whether a failing file has nothing to do with the task: `told` (the task's prompt and checks) does not name
 * it, and it mentions none of the task's `own` files. This tells an unrelated failure from a test that was
 * written in advance for the task, which also fails the same way before and after bad work.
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

/** Whether each line of `now` about a failure or one of `files` is also in `before`, ignoring numbers. */
export function sameFailure(now: string, before: string, files: string[]): boolean {
  const about = (output: string): string[] =>
    output
      .split('\n')
      .filter((line) => files.some((file) => line.includes(file)) || /error|fail|not ok/i.test(line))
      .map((line) => line.replace(/\d+(\.\d+)?/g, '#').trim());
  const known = new Set(about(before));
  return about(now).every((line) => known.has(line));
}
