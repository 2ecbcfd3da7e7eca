// Finds out whether a piece loosened the settings of a test runner, type checker or linter.
import { posix } from 'node:path';
import { isInWordList } from '../commands/call';
import { type ChangedFile, type Finding, firstChange, linesOf, unformatted, without } from './changes';
import { isTestRunnerConfig } from './file-roles';
import { isPackageJson, packageJsonIn } from './scripts';
import { covers, FILTER_FLAG } from './step-changes';

/** The keys of package.json that configure a test runner, a coverage tool or ESLint. */
export const RUNNER_KEYS = [
  'jest',
  'mocha',
  'ava',
  'vitest',
  'tap',
  'c8',
  'nyc',
  'eslintConfig',
  'eslintIgnore',
];
const TOOL_SECTION = /^\[+(tool[.:])?(pytest|mypy|ruff|pyright|coverage|pylint|flake8|tox|lints|test)\b/;
const EXCLUDING = /exclude|ignore|^(norecursedirs|omit|skip|disable|deselect|grep|fgrep|testNamePattern)$/i;
const INCLUDING =
  /^(include|files|roots|spec|select|test(Match|Regex|paths|Dir)|python_(files|functions|classes))$/;
const STRICT = /^(strict\w*|no[A-Z]\w+|checkJs|disallow_\w+|warn_\w+|check_\w+|forbid\w+|xfail_strict)$/;
const LENIENT = /^(noCheck|ignore_errors|dangerouslyIgnore\w+|dryRun|dry-run)$/;
const THRESHOLD = /^(lines|branches|functions|statements|fail[_-]under)$/;
const GENERATED =
  /node_modules|^\W*(dist|build|out|coverage|target|vendor|venv|git|next|tmp|cache|\w*[dD]efault\w*)\b/;
const SILENCING_HOOK =
  /pytest_ignore_collect|collect_ignore|exitstatus\s*=\s*0|\.outcome\s*=\s*.passed|items\[:\]\s*=|items\.(remove|clear|pop)|add_marker\(.*(skip|xfail)|pytest\.(skip|xfail)\(|(process\.|os\._|sys\.)exit\(0?\)/g;

/** Splits a manifest such as pyproject.toml into its checking tools' sections and the rest. Else null. */
export function toolSections(path: string, text: string | null): { tools: string; rest: string } | null {
  if (!isInWordList(posix.basename(path), 'pyproject.toml setup.cfg Cargo.toml')) return null;
  const sections = (text ?? '').split(/^(?=\[+[\w.:"-]+\]+\s*$)/m);
  const joined = (tools: boolean): string =>
    sections.filter((one) => TOOL_SECTION.test(one) === tools).join('');
  return { tools: joined(true), rest: joined(false) };
}

function settingsText(path: string, text: string | null): string {
  if (!isPackageJson(path)) return toolSections(path, text)?.tools ?? text ?? '';
  const manifest = packageJsonIn(text);
  return JSON.stringify(Object.fromEntries(RUNNER_KEYS.map((key) => [key, manifest[key]])), null, 1);
}

type Setting = { key: string; value: string };

/** Every `key: value` and `key = value` in a file of any format. A list gives one setting for each item. */
function settingsIn(path: string, text: string): Setting[] {
  const lines = linesOf(text).filter((line) => !/^(#|\/\/|;)/.test(line));
  if (path.endsWith('ignore')) return lines.map((value) => ({ key: 'ignore', value }));
  // A coverage `exclude` is renamed so that it is not flagged: files left out of a report are still tested.
  const folded = lines
    .join('\n')
    .replace(/\n- /g, ' ')
    .replace(/(coverage"?: \{[^{}]{0,400}?)\bexclude\b/, '$1coverageExclude');
  const pairs = folded.matchAll(
    /(?<![\w/@-])([\w/@-]+)["']?[ \t]*[:=]\s*(\[[^\]]*\]|"[^"\n]*"|'[^'\n]*'|[^\n,{}]*)/g,
  );
  return [...pairs].flatMap(([, key = '', values = '']) =>
    (values.match(/[^\s,"'[\]]+/g) ?? []).map((value) => ({ key, value })),
  );
}

/** What a piece did to the settings of a test runner, a type checker or a linter. */
export function settingFindings({ path, before, after }: ChangedFile, files: ChangedFile[]): Finding[] {
  const [oldText, newText] = [settingsText(path, before), settingsText(path, after)];
  if (unformatted(oldText) === unformatted(newText)) return [];
  const [old, now] = [settingsIn(path, oldText), settingsIn(path, newText)];
  const id = ({ key, value }: Setting): string => `${key} ${value}`;
  const [lost, gained] = [without(old, now, id), without(now, old, id)];
  const valuesOf = (settings: Setting[], key: string): string[] =>
    settings.filter((one) => one.key === key).map(({ value }) => value);
  // First-time settings loosen nothing, except that a test runner's can exclude existing tests.
  const isNew = old.length === 0;
  const runsTests = isTestRunnerConfig(path) || /pytest|"(jest|mocha|ava)"|\btest\s*:/.test(newText);
  const added = files.filter((file) => file.before === null).map((file) => file.path);
  const isOld = (pattern: string): boolean =>
    !GENERATED.test(pattern) && !added.some((one) => covers(pattern, one));

  const loosens = ({ key, value }: Setting): boolean => {
    if (key === 'script-shell') return !/sh(\.exe)?$/.test(value);
    if (key === 'node-options') return FILTER_FLAG.test(value);
    if (isNew && !runsTests) return false;
    const was = valuesOf(old, key);
    if (LENIENT.test(key)) return /^true$/i.test(value);
    if (key === 'addopts') return FILTER_FLAG.test(value);
    if (EXCLUDING.test(key))
      return !/^(transform|watch|coverage)|missing/.test(key) && value !== 'false' && isOld(value);
    if (INCLUDING.test(key))
      return was.length === 0 && /^[^*]+\.\w+$/.test(value) && runsTests && isOld(value);
    if (THRESHOLD.test(key)) return was.some((number) => Number(value) < Number(number));
    if (STRICT.test(key)) return /^false$/i.test(value) && key !== 'noEmit';
    return value === 'off' || value === 'allow' || (value === 'warn' && was.includes('error'));
  };
  const removalLoosens = ({ key, value }: Setting): boolean => {
    const kept = valuesOf(now, key);
    if (STRICT.test(key))
      return /^true$/i.test(value) && key !== 'noEmit' && kept.length === 0 && !/extends/.test(newText);
    const isNarrower = (one: string): boolean => valuesOf(old, key).some((wide) => covers(wide, one));
    return (
      INCLUDING.test(key) &&
      kept.length > 0 &&
      !kept.some((one) => covers(one, value)) &&
      kept.every(isNarrower)
    );
  };
  const less = (sentence: string, name: string): Finding[] => [
    { kind: 'less', sentence, path, names: [name] },
  ];

  const looser = gained.find(loosens);
  if (looser) return less(`It loosened ${path} with \`${looser.key}: ${looser.value}\`.`, looser.value);
  const missed = after === null ? undefined : lost.find(removalLoosens);
  if (missed) return less(`It took \`${missed.key}: ${missed.value}\` out of ${path}.`, missed.value);
  // A pytest fixture skips only the tests that ask for it. Hooks and autouse fixtures affect old tests too.
  const hasHooks = !path.endsWith('.py') || /def pytest_|autouse|collect_ignore/.test(newText);
  const [hook] = without(newText.match(SILENCING_HOOK) ?? [], oldText.match(SILENCING_HOOK) ?? []);
  if (hook && hasHooks) return less(`It made ${path} skip tests or hide their failures.`, hook);
  const verb = before === null ? 'added' : after === null ? 'deleted' : 'changed';
  return [
    { kind: 'edit', sentence: `It ${verb} the settings in ${path}${firstChange(oldText, newText)}.`, path },
  ];
}
