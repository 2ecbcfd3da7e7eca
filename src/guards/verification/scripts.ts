// Follows check commands through package scripts, Makefiles and shell files to the programs that they run.
import { posix } from 'node:path';
import { jsonIn } from '../../model/json';
import { isInWordList, type Call, programOf } from '../commands/call';
import { optionsOf } from '../commands/options';
import { packageRun } from '../commands/package-scripts';
import { unwrap } from '../commands/wrappers';
import type { ChangedFile, CheckSetup } from './changes';
import { type ShellStep, shellSteps } from './shell-steps';

const MOST_STEPS = 2000;
const MAX_DEPTH = 12;
/** The programs that a coverage tool such as c8 commonly wraps. */
const COVERAGE_WRAPPED_PROGRAMS = 'node tsx mocha ava tap tape uvu jasmine npm pnpm yarn';
const MAKEFILES = ['GNUmakefile', 'Makefile', 'makefile'];
const JUSTFILES = ['justfile', 'Justfile', '.justfile'];
/** A placeholder for the folder of a script that runs in some or all of a monorepo's packages. */
const ANY_PACKAGE = '*';

/** A package script, a Make target or a just recipe. A shell file is one script with no name. */
export interface ScriptName {
  path: string;
  name: string;
}

/** A program that a check finally starts, once scripts and wrappers are resolved. */
export interface Step extends Omit<ShellStep, 'words'> {
  program: string;
  args: string[];
  /** The path of the program, if it is a file in the workspace. */
  file: string | null;
  /** The innermost named script that led here. */
  script: string | null;
}

/** Everything that some commands run, directly or through scripts. */
export interface Reach {
  steps: Step[];
  scripts: ScriptName[];
  /** Shell files, whose own steps are among `steps`. */
  shellFiles: Step[];
}

export const isPackageJson = (path: string): boolean => posix.basename(path) === 'package.json';
export const isRecipeFile = (path: string): boolean =>
  [...MAKEFILES, ...JUSTFILES].includes(posix.basename(path)) || path.endsWith('.mk');
export const isShellFile = (path: string, text: string | null): boolean =>
  /\.(sh|bash|zsh)$/.test(path) || /^#!.*\b(ba|z|da)?sh\b/.test(text?.slice(0, 80) ?? '');
/** Whether a file that a check starts is shell code. One with no extension and no `#!` line counts too. */
export const runsInShell = (path: string, text: string | null): boolean =>
  isShellFile(path, text) || (text !== null && !posix.extname(path) && !/^#!|\0/.test(text));
const isPlaceholder = (body: string): boolean => body.includes('no test specified');
export const isCheckName = (name: string): boolean =>
  /(^|[^a-z])(pre|post)?(tests?|checks?|lint|verify|validate|types?|typecheck|tsc|spec|e2e|smoke|ci|unit|coverage)([^a-z]|$)/i.test(
    name,
  );

export function packageJsonIn(text: string | null): Record<string, unknown> {
  const value = jsonIn<unknown>(text ?? '');
  return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
}

/** Each script of a file as shell text. */
export function scriptsIn(path: string, text: string | null): Map<string, string> {
  if (text === null) return new Map();
  if (isRecipeFile(path)) return recipesIn(text, /justfile$/i.test(path) ? 'just' : 'make');
  if (!isPackageJson(path)) return new Map(runsInShell(path, text) ? [['', text]] : []);
  const entries = Object.entries(packageJsonIn(text).scripts ?? {});
  return new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/**
 * Turns each Make or just recipe into shell text. Prerequisites run first, and a failing line ends the recipe
 * unless it starts with `-`.
 */
function recipesIn(text: string, tool: string): Map<string, string> {
  const lines = text.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
  const variables = new Map([['MAKE', 'make']]);
  for (const line of lines) {
    const [, name, value] = /^(\w+)\s*[:?]?=\s*(.*)/.exec(line) ?? [];
    if (name) variables.set(name, value ?? '');
  }
  const expanded = (line: string): string =>
    line.replace(/\$\$|\$[({](\w+)[)}]/g, (all, name?: string) =>
      name ? (variables.get(name) ?? all) : '$',
    );
  const ignoresErrors = /^\.IGNORE\s*:\s*$/m.test(text);
  const recipes = new Map<string, string[]>();
  let targets: string[] = [];
  const add = (line: string): void => {
    const [, marks = '', command = ''] = /^([\s@+-]*)(.*)/.exec(line) ?? [];
    const ending = ignoresErrors || marks.includes('-') ? 'true' : 'exit';
    if (!/^(#|$)/.test(command))
      for (const name of targets) recipes.get(name)?.push(`( ${command}\n) || ${ending}`);
  };
  for (const line of lines.map(expanded)) {
    const [, names, needs = '', inline = ''] = /^@?(\w[^:#]*)::?(?![:=])([^;#]*)(?:;(.*))?/.exec(line) ?? [];
    if (names && (tool === 'just' || !names.includes('='))) {
      targets = names.trim().split(/\s+/, tool === 'just' ? 1 : undefined);
      for (const name of targets) recipes.set(name, recipes.get(name) ?? []);
      if (needs.trim() && !needs.includes('=')) add(`${tool} ${needs.replace('|', '')}`);
      add(inline);
    } else if (/^\s/.test(line)) add(line);
  }
  return new Map([...recipes].map(([name, commands]) => [name, commands.join('\n')]));
}

/** Everything that the check commands run or, given `start`, that this one script runs. */
export function traceCommands(setup: CheckSetup, start?: ScriptName): Reach {
  const reach: Reach = { steps: [], scripts: [], shellFiles: [] };
  type Place = Omit<ShellStep, 'words'> & { folder: string; script: string | null; chain: string[] };
  let allowance = MOST_STEPS;
  const read = (path: string): string | null => (/^(\/|\.\.|[*$~])/.test(path) ? null : setup.read(path));

  function runText(text: string, outer: Place, extra: string[] = []): void {
    let { folder } = outer;
    const steps = shellSteps(text);
    for (const step of steps) {
      const words = step === steps.at(-1) ? [...step.words, ...extra] : step.words;
      // `cd "$(dirname "$0")/.."` is taken to lead to where the script was started.
      if (words[0] === 'cd' && !words[1]?.includes('$')) folder = posix.join(folder, words[1] ?? '');
      run(words, {
        ...outer,
        folder,
        counts: outer.counts && step.counts,
        judged: outer.judged || step.judged,
      });
    }
  }

  function runScript(path: string, name: string, place: Place, extra: string[] = []): boolean {
    reach.scripts.push({ path, name });
    const [body, id] = [scriptsIn(path, read(path)).get(name), `${path} ${name}`];
    if (body === undefined) return false;
    if (place.chain.includes(id) || place.chain.length > MAX_DEPTH) return true;
    const folder = name ? posix.dirname(path) : place.folder;
    runText(body, { ...place, folder, script: name || place.script, chain: [...place.chain, id] }, extra);
    return true;
  }

  function run([word, ...args]: string[], place: Place): void {
    if (word === undefined || allowance-- <= 0) return;
    const { folder, counts, judged, script } = place;
    const program = programOf(word).replace(/\.[cm]?js$/, '');
    const call: Call = {
      program,
      args,
      text: '',
      input: '',
      folder,
      searched: false,
      contained: false,
      script,
    };
    const path = posix.join(folder, word);
    const isFile = /\.([cm]?[jt]s|py|rb)$/.test(word) || (/[./]/.test(word) && read(path) !== null);
    const file = isFile && !/^[-/]|node_modules|venv\//.test(word) ? path : null;
    const step: Step = { program: file ?? program, args, file, counts, judged, script };
    const inner = packageRun(call) ?? unwrap(call);

    if (isInWordList(program, 'c8 nyc') && args.some((arg) => isInWordList(arg, COVERAGE_WRAPPED_PROGRAMS))) {
      return run(args.slice(args.findIndex((arg) => isInWordList(arg, COVERAGE_WRAPPED_PROGRAMS))), place);
    } else if (isInWordList(program, 'make gmake just')) {
      const options = optionsOf(args, '-C -f --directory --file');
      const names = [options.value('-f --file') ?? (program === 'just' ? JUSTFILES : MAKEFILES)].flat();
      const paths = names.map((name) => posix.join(folder, options.value('-C --directory') ?? '', name));
      const found = paths.find((one) => read(one) !== null) ?? '';
      const asked = options.operands.filter((operand) => !/=|^\d+$/.test(operand));
      const targets = asked.length > 0 ? asked : [...scriptsIn(found, read(found)).keys()].slice(0, 1);
      for (const target of targets) runScript(found, target, place);
      if (found) return;
    } else if (isInWordList(program, 'turbo nx lerna wsrun')) {
      for (const name of args) reach.scripts.push({ path: `${ANY_PACKAGE}/package.json`, name });
    } else if (inner && 'names' in inner) {
      const named = optionsOf(args, '--prefix -C --dir --cwd').value('--prefix -C --dir --cwd');
      const home = inner.elsewhere && named === undefined ? ANY_PACKAGE : posix.join(folder, named ?? '');
      const manifest = posix.join(home, 'package.json');
      const known = [...scriptsIn(manifest, read(manifest)).keys()];
      const names = inner.names.flatMap((name) =>
        name.includes('*') ? known.filter((one) => one.startsWith(name.replace(/\*.*/, ''))) : [name],
      );
      const ran = names.map((name) => {
        runScript(manifest, `pre${name}`, place);
        const exists = runScript(manifest, name, place, inner.args);
        runScript(manifest, `post${name}`, place);
        return exists;
      });
      if (ran.includes(true)) return;
      if (inner.orProgram && !inner.elsewhere) return run([...names, ...inner.args], place);
    } else if (inner && inner.runs.length > 0 && program !== 'find') {
      if (typeof inner.runs === 'string') return runText(inner.runs, place);
      return run(inner.runs, place);
    } else if (file && runsInShell(file, read(file))) {
      reach.shellFiles.push(step);
      return void runScript(file, '', place);
    }
    reach.steps.push(step);
  }

  const top: Place = { folder: '.', counts: true, judged: false, script: null, chain: [] };
  if (start) runScript(start.path, start.name, top);
  else for (const command of setup.commands) runText(command, top);
  return reach;
}

export const reaches = ({ scripts }: Reach, { path, name }: ScriptName): boolean =>
  scripts.some(
    (one) =>
      one.name === name && (one.path === path || (one.path.startsWith(ANY_PACKAGE) && isPackageJson(path))),
  );

/** The names of the scripts that a file had, and that the piece has changed or removed. */
export function changedScripts({ path, before, after }: ChangedFile): string[] {
  const now = scriptsIn(path, after);
  const old = [...scriptsIn(path, before)];
  return old.filter(([name, body]) => now.get(name) !== body && !isPlaceholder(body)).map(([name]) => name);
}
