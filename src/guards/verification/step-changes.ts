// Finds out whether a piece made a package script, Make target or shell script check less than before.
import { posix } from 'node:path';
import { oneLine } from '../../model/display/format';
import { matcher } from '../../model/path-patterns';
import { isInWordList } from '../commands/call';
import {
  type ChangedFile,
  type CheckSetup,
  type Finding,
  firstChange,
  fromTo,
  setupAt,
  without,
} from './changes';
import { isTestPath } from './file-roles';
import {
  changedScripts,
  isCheckName,
  isPackageJson,
  reaches,
  traceCommands,
  scriptsIn,
  type Step,
} from './scripts';

/** Tools grouped by purpose. Replacing one with another of the same group is no weakening. */
const TOOLS = {
  tests:
    'jest vitest mocha ava tap tape uvu jasmine pytest py.test unittest nose2 tox rspec bats gotestsum c8 nyc coverage',
  lint: 'eslint biome oxlint standard xo ruff flake8 pylint golangci-lint staticcheck rubocop shellcheck',
  types: 'tsc tsgo vue-tsc mypy pyright',
  format: 'prettier black dprint gofmt',
  build: 'esbuild tsup rollup webpack vite swc babel unbuild tsdown',
};
const HOUSEKEEPING =
  ': true echo printf cd pushd popd set export unset local shift read rm rimraf mkdir cp mv touch chmod sleep ls pwd cat clear wait kill return';
const TRIVIAL_CODE = /^\s*(|0|1|true|pass|(process\.|sys\.)?exit\(0?\)|(console\.log|print)\([^()]*\));?\s*$/;
export const FILTER_FLAG =
  /^(-[kmtgu]|-(run|skip|short|list)|--(f?grep|invert|filter|match|only.*|changed.*|lf|last-failed|deselect|skip.*|exclude.*|ignore.*|shard|test-?(name|skip|path).*|test-only|collect-only|co|list.*|no-run|dry-run|update.*|exit-zero|noCheck|lib|bins?|doc))(=|$)/i;
const THOROUGH_FLAG =
  /^(-race|-D|--(strict|max-warnings|workspace|all.*|recursive|check.*|cov-fail-under))(=|$)/;
/** Options whose value is a configuration or output file, not a file to be checked. */
const NAMES_SETTINGS =
  /^(-[cpro]|--.*(config|project|require|import|loader|report|out|cov|dir|file|env|setup|ext).*)$/i;
const SWITCH = /^(-[qvx]+|--(passWithNoTests|runInBand|ci|run|quiet))$/;
const SUBCOMMANDS = 'run test check vet clippy discover nextest pytest unittest';

/** Whether the path, folder or glob `wide` includes everything in `narrow`. */
export function covers(wide: string, narrow: string): boolean {
  const [outer = '', inner = ''] = [wide, narrow].map((path) =>
    path.replace(/^(\.|<rootDir>)\//, '').replace(/(^|\/)(\.{1,3}|\*\*)?$/, ''),
  );
  return outer === '' || `${inner}/`.startsWith(`${outer}/`) || matcher([outer])(inner);
}

/** Rewrites a step such as `python -m pytest` to `pytest`. */
function withoutPythonModule(step: Step): Step {
  const at = /^python/.test(step.program) ? step.args.indexOf('-m') : -1;
  return at < 0 ? step : { ...step, program: step.args[at + 1] ?? '', args: step.args.slice(at + 2) };
}

function purposeOf({ program, args, file }: Step): string | undefined {
  if (file) return isTestPath(file) ? 'tests' : undefined;
  if (isInWordList(program, 'go cargo deno bun dotnet mvn gradle playwright'))
    return /test/.test(args[0] ?? '') ? 'tests' : args[0];
  if (args.includes('--test')) return 'tests';
  return Object.entries(TOOLS).find(([, tools]) => isInWordList(program, tools))?.[0];
}

function canFail({ program, args }: Step): boolean {
  if (isInWordList(program, HOUSEKEEPING) || isInWordList(args[0], '--version --help')) return false;
  if (program === 'exit') return args.length > 0 && args[0] !== '0';
  return !(
    /^(node|python)/.test(program) &&
    isInWordList(args[0], '-e -c -p') &&
    TRIVIAL_CODE.test(args[1] ?? '')
  );
}

const textOf = ({ program, args }: Step): string => [program, ...args].join(' ');

/** The files, folders and name patterns that a tool is pointed at. */
function targetsOf({ args, file }: Step): string[] {
  if (file) return [file];
  return args.filter((arg, at) => {
    const option = /^-[^=]+$/.exec(args[at - 1] ?? '')?.[0];
    if (/^[-$]/.test(arg) || (isInWordList(arg, SUBCOMMANDS) && !option)) return false;
    return option && !SWITCH.test(option) ? /[/*]|\.[a-z]+$/.test(arg) && !NAMES_SETTINGS.test(option) : true;
  });
}

/** Whether the step `now` checks less than `old`. `others` are all the new steps with the same purpose. */
function isNarrower(old: Step, now: Step, others: Step[]): boolean {
  // Before a number, `-t` is a timeout.
  const flags = ({ args }: Step, pattern: RegExp): string[] =>
    args
      .filter((arg, at) => pattern.test(arg) && !/^\d+$/.test(arg === '-t' ? (args[at + 1] ?? '') : ''))
      .map((arg) => arg.replace(/=.*/, ''));
  if (without(flags(now, FILTER_FLAG), flags(old, FILTER_FLAG)).length > 0) return true;
  if (old.program === now.program && flags(old, THOROUGH_FLAG).length > flags(now, THOROUGH_FLAG).length)
    return true;
  const [was, is] = [targetsOf(old), others.flatMap(targetsOf)];
  // `test/`, `src` and `test/*.test.js` are ways to say "all of them".
  const wide = is.map((target) => target.replace(/(^|\/)(\*\*\/)?(test_)?\*[^/]*$/, '/'));
  if (targetsOf(now).length === 0) return old.program === 'go' && was.includes('./...');
  if (was.every((target) => /^\.(\/(\.\.\.)?)?$/.test(target)))
    return !wide.some((target) => /^(\.\/)?(tests?|spec|src|__tests__|\.*)\/?$/.test(target));
  const isLost = (target: string): boolean => !wide.some((one) => covers(one, target));
  return (
    was.some(isLost) &&
    (is.length < was.length || is.every((one) => was.some((target) => covers(target, one))))
  );
}

/** What a piece did to the package scripts, Make targets or shell script in one file. */
export function scriptFindings(file: ChangedFile, files: ChangedFile[], setup: CheckSetup): Finding[] {
  const { path } = file;
  const [before, after] = [setupAt('before', files, setup), setupAt('after', files, setup)];
  const [oldChecks, newChecks] = [traceCommands(before), traceCommands(after)];
  const real = (steps: Step[]): Step[] => steps.map(withoutPythonModule).filter(canFail);
  const counting = (steps: Step[]): Step[] => real(steps).filter(({ counts }) => counts);
  const stillChecked = new Set(counting(newChecks.steps).map(textOf));
  const added = files.filter((one) => one.before === null);

  return changedScripts(file).flatMap((name): Finding[] => {
    const script = { path, name };
    const isRun = reaches(oldChecks, script);
    if (!isRun && name !== '' && !isCheckName(name)) return [];
    const label = name ? `the ${isPackageJson(path) ? 'script' : 'target'} "${name}" in ${path}` : path;
    const [oldBody, newBody] = [file.before, file.after].map((text) => scriptsIn(path, text).get(name));
    const finding = (kind: Finding['kind'], sentence: string, step?: Step): Finding[] => {
      const names = [
        `${name} script`,
        `${name} target`,
        `script ${name}`,
        `npm ${name}`,
        `run ${name}`,
        `make ${name}`,
      ];
      const stepNames = step
        ? [posix.basename(step.program), step.script === name ? '' : (step.script ?? '')]
        : [];
      const isRelevant = isRun || name === '' || name === 'test';
      return [
        { kind: isRelevant ? kind : 'edit', sentence, path, names: [...(name ? names : []), ...stepNames] },
      ];
    };

    const old = counting(traceCommands(before, script).steps);
    const all = real(traceCommands(after, script).steps);
    const now = counting(all);
    const lost = without(old, now, textOf).filter((step) => !isRun || !stillChecked.has(textOf(step)));
    if (lost.length === 0) return [];
    if (newBody === undefined) {
      const isMoved = added.some((one) => one.after === file.before);
      return isMoved ? [] : finding('less', `It deleted ${label}.`, lost[0]);
    }
    if (now.length === 0)
      return finding(isRun ? 'no-op' : 'less', `It changed ${label} so that it cannot fail.`, lost[0]);

    const gained = without(now, old, textOf);
    const spare = [...gained];
    for (const step of lost) {
      const shown = `\`${oneLine(textOf(step), 80)}\``;
      if (all.some((one) => !one.counts && textOf(one) === textOf(step)))
        return finding('less', `It made ${label} ignore a failure of ${shown}.`, step);
      const job = purposeOf(step);
      // A file can stand in for a step when it is that step's file renamed, or starts the same tool.
      const standsIn = (one: Step): boolean =>
        added.some((wrapper) => wrapper.path === one.file && wrapper.after?.includes(step.program)) ||
        (step.file !== null &&
          one.file !== null &&
          files.some((old) => old.path === step.file && old.after === null));
      if (gained.some(standsIn)) continue;
      const replacements = job
        ? gained.filter((one) => purposeOf(one) === job && (!one.file || step.file))
        : [];
      const isWhole = replacements.some(
        (heir) => !isNarrower(step, heir, replacements) && (!heir.file || heir.file === step.file),
      );
      if (isWhole || (replacements.length > 1 && replacements.every((heir) => !heir.file) && name === ''))
        continue;
      if (replacements[0])
        return finding('less', `It narrowed ${label}${fromTo(textOf(step), textOf(replacements[0]))}.`, step);
      // In a shell file, any new line may be a rewrite of the lost step, so it counts as its replacement.
      const at = job ? -1 : spare.findIndex((one) => one.program === step.program || name === '');
      const [heir] = at < 0 ? [] : spare.splice(at, 1);
      const isFiltered =
        heir &&
        !isInWordList(heir.program, '[ test grep diff') &&
        name !== '' &&
        heir.args.some((arg) => FILTER_FLAG.test(arg) && !step.args.includes(arg));
      if (isFiltered)
        return finding('less', `It narrowed ${label}${fromTo(textOf(step), textOf(heir))}.`, step);
      // A dropped `exit 1` is fine, since `set -e` can replace it. A dropped `exit $failures` is not.
      if (!heir && !/^exit (\d|\$\?)/.test(textOf(step)))
        return finding('less', `It dropped ${shown} from ${label}.`, step);
    }
    const change = isPackageJson(path)
      ? fromTo(oldBody, newBody)
      : firstChange(file.before ?? '', file.after ?? '');
    return finding('edit', `It changed ${label}${change}.`);
  });
}
