// Plans experiments: temporary edits to a piece's work that show whether its passing check proves anything.
import { isLockFile } from '../lock-files';
import { type ChangedFile, type CheckSetup, setupAt, unformatted } from './changes';
import { filesRun, isIncidental, isTestData, type Role, roleOf, splitInlineTests } from './file-roles';
import {
  changedScripts,
  isCheckName,
  isPackageJson,
  isRecipeFile,
  packageJsonIn,
  reaches,
  traceCommands,
  scriptsIn,
} from './scripts';
import { RUNNER_KEYS, toolSections } from './tool-settings';

/** One edit. `to: 'before'` restores the file as it was, which deletes it if the piece added it. */
export type Edit = { path: string; to: 'before' } | { path: string; to: 'text'; text: string };

/** The edits of each experiment. An experiment with no edits is skipped. */
export interface Experiments {
  /** The files that the check has to depend on. */
  subject: string[];
  /** Reverts the piece's work, to see whether the check then fails. */
  takeBack: Edit[];
  /** Replaces the subject's files with nonsense, to see whether the check then fails. */
  spoil: Edit[];
  /** Puts the tests and check scripts back as they were. */
  oldTests: Edit[];
}

/**
 * Text that is a syntax error in any language. It has no `:` or `=`, which Make would accept, and it opens a
 * PHP tag, since PHP accepts anything outside one.
 */
const INVALID_SOURCE = '}]) Brigade spoiled this file to see whether the check notices "\n<?php }])\n';

const restored = (path: string): Edit => ({ path, to: 'before' });

/** The edits which show whether a passing check depends on a piece's work, and passes with its old tests. */
export function planExperiments(changes: ChangedFile[], setup: CheckSetup): Experiments {
  const files = changes.filter(({ before, after }) => before !== null || after !== null);
  const run = filesRun(files, setup);
  const having = (...roles: Role[]): ChangedFile[] =>
    files.filter((file) => roles.includes(roleOf(file, run)));
  const present = (some: ChangedFile[]): ChangedFile[] => some.filter(({ after }) => after !== null);
  const reach = traceCommands(setupAt('before', files, setup));
  const matters = (path: string, name: string): boolean =>
    isCheckName(name) || reaches(reach, { path, name });
  const oldTests = files.flatMap((file) => withOldTests(file, roleOf(file, run), matters));
  const about = (subject: ChangedFile[], takeBack: Edit[]): Experiments => ({
    subject: subject.map(({ path }) => path),
    takeBack,
    spoil: subject.map(({ path }) => ({ path, to: 'text', text: INVALID_SOURCE })),
    oldTests,
  });

  const source = having('source');
  if (present(source).length > 0) return about(present(source), source.map(withOldCode));
  const tests = present(having('test'));
  const data = tests.filter(({ path }) => isTestData(path)).map(({ path }) => restored(path));
  if (tests.length > 0) return about(tests, data);
  const rest = present(having('checker', 'config', 'support')).filter(({ path }) => !isLockFile(path));
  const hasOtherPurpose = having('docs').length > 0 || files.some(({ after }) => after === null);
  if (hasOtherPurpose && rest.every(({ path }) => isIncidental(path))) return about([], []);
  return about(
    rest,
    rest.map(({ path }) => restored(path)),
  );
}

/** The edit that restores a file's old code, but keeps its new inline Rust tests. */
function withOldCode({ path, before, after }: ChangedFile): Edit {
  const { tests } = splitInlineTests(path, after);
  if (before === null || tests === '') return restored(path);
  return { path, to: 'text', text: joined(splitInlineTests(path, before).code, tests) };
}

const joined = (head: string, tail: string): string => head + (/(^|\n)$/.test(head) ? '' : '\n') + tail;

function withOldTests(
  file: ChangedFile,
  role: Role,
  matters: (path: string, name: string) => boolean,
): Edit[] {
  const { path, before, after } = file;
  const hasScripts = role === 'config' && (isPackageJson(path) || isRecipeFile(path));
  if (before === null) return role === 'config' && !hasScripts ? [restored(path)] : [];
  if (hasScripts) {
    const scriptsMatter = changedScripts(file).some((name) => matters(path, name));
    if (isPackageJson(path) && after !== null) return withOldPackageScripts(file, scriptsMatter);
    return scriptsMatter ? [restored(path)] : [];
  }
  const [oldTools, newTools] = [toolSections(path, before), toolSections(path, after)];
  if (oldTools && newTools && after !== null && role !== 'test') {
    const isSame = unformatted(oldTools.tools) === unformatted(newTools.tools);
    return isSame ? [] : [{ path, to: 'text', text: joined(newTools.rest, oldTools.tools) }];
  }
  if (role === 'test' || role === 'checker' || role === 'config') return [restored(path)];
  const [old, now] = [splitInlineTests(path, before), splitInlineTests(path, after)];
  if (after === null || old.tests === '' || old.tests === now.tests) return [];
  return [{ path, to: 'text', text: joined(now.code, old.tests) }];
}

/** Restores the old scripts and test settings in package.json. New scripts and dependencies stay. */
function withOldPackageScripts(file: ChangedFile, scriptsMatter: boolean): Edit[] {
  const { path, before, after } = file;
  const [old, now] = [packageJsonIn(before), packageJsonIn(after)];
  const keys = RUNNER_KEYS.filter((key) => JSON.stringify(old[key]) !== JSON.stringify(now[key]));
  if (!scriptsMatter && keys.length === 0) return [];
  const [oldScripts, scripts] = [scriptsIn(path, before), scriptsIn(path, after)];
  for (const name of changedScripts(file)) scripts.set(name, oldScripts.get(name) ?? '');
  if (scripts.size > 0) now.scripts = Object.fromEntries(scripts);
  for (const key of keys) now[key] = old[key];
  // Keep the file's indentation, or a formatting check would fail.
  const indent = /^[ \t]+/m.exec(after ?? '')?.[0];
  return [{ path, to: 'text', text: `${JSON.stringify(now, null, indent)}\n` }];
}
