// Classifies a changed file as source, test, configuration and so on.
import { posix } from 'node:path';
import { bringsDependencies } from '../lock-files';
import { type ChangedFile, type CheckSetup, setupAt } from './changes';
import {
  isCheckName,
  isPackageJson,
  isRecipeFile,
  isShellFile,
  traceCommands,
  runsInShell,
  type Step,
} from './scripts';
import { sourceText } from './source-text';

/** A `checker` is a program that a check runs to judge the work. `config` says what tools run, and how. */
export type Role = 'test' | 'checker' | 'config' | 'support' | 'docs' | 'source';

const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|cypress|__tests?__|[\w.]+[._-]tests|(unit|integration)[_-]?tests?)\//i;
const DATA_FOLDER = /(^|\/)(_*(fixtures?|snapshots|mocks)_*|test[_-]?data|goldens?)\//i;
const TEST_NAME =
  /[._-](test|spec|cy|test-d)\.\w+$|^test_.*\.\w+$|^test-.*\.([cm]?js|sh)$|^tests?\.\w+$|_tests\.\w+$|\w(Tests?|Spec|IT)\.(java|kt|cs|php|scala|swift)$|\.bats$/;
const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|scala|cs|swift|php|exs?|dart|c|cc|cpp|lua|pl|t|sh|bash|zsh|bats)$/;
const TEST_RUNNER_CONFIG =
  /^((jest|vitest|playwright|cypress|karma|ava)\.(.+\.)?(config|conf|workspace|setup)\.\w+|\.mocharc.*|\.(nycrc|c8rc|taprc|rspec|coveragerc).*|conftest\.py|\.?pytest\.(ini|toml)|tox\.ini|noxfile\.py|phpunit\.xml.*|nextest\.toml)$/;
const OTHER_TOOL_CONFIG =
  /^([jt]sconfig.*\.json|eslint\.config\.\w+|\.eslint(rc.*|ignore)|biome\.jsonc?|\.?(mypy\.ini|ruff\.toml|clippy\.toml|pylintrc)|\.flake8|pyrightconfig\.json|\.golangci\.\w+|\.rubocop\.yml|\.npmrc|Rakefile)$/;
const SUPPORT_NAME =
  /^(.+\.config\.\w+|(requirements|constraints).*\.txt|setup\.(py|cfg)|MANIFEST\.in|go\.work.*|pom\.xml|.+\.(gradle(\.kts)?|csproj|sln|gemspec|lock)|CMakeLists\.txt|(turbo|nx|lerna|renovate)\.json|pnpm-workspace\.yaml|rust(fmt\.toml|-toolchain.*)|Dockerfile.*|(docker-)?compose\.ya?ml|py\.typed)$/;
const INCIDENTAL =
  /(^|\/)(\.[^/]|(mkdocs\.ya?ml|book\.toml|_config\.yml|typedoc\.json|CODEOWNERS)$)|^docs?\/(conf\.py|requirements\.txt)$/;
const DOC_NAME =
  /^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES|CONTRIBUTING)([-_][A-Z\d-]+)?(\.txt)?$/;
const CHECKING_SHELL =
  /\b(pytest|unittest|jest|vitest|mocha|rspec|(npm|pnpm|yarn|go|cargo|make) test|node --test|assert\w*|FAIL)\b/;
const NAMES_TESTS = /["'`/](tests?|specs?)\/|\.(test|spec)\.\w+["'`]|\b(unittest|pytest|node:test)\b/;
const PROSE = /\.(mdx?|markdown|rst|adoc)$/i;
const DOCSTRING = /(?<=^|: *\n)\s*"""[^]*?"""/g;
const ASKS_FOR_COMMENTS = /\b(comments?|doc(s|ument\w*|strings?)|[jt]sdoc|explain|typos?|licen[cs]e)\b/i;
const IN_DOCS =
  /(^|\/)(docs?|documentation|changelog\.d|newsfragments)\/.*\.(txt|png|jpe?g|gif|svg|webp|pdf)$/i;

export const isNamedLikeTest = (path: string): boolean => TEST_NAME.test(posix.basename(path));
export const isTestPath = (path: string): boolean =>
  TEST_FOLDER.test(path) || DATA_FOLDER.test(path) || isNamedLikeTest(path) || /\.(snap|golden)$/.test(path);
/** Whether a file among the tests is data that no runner runs, such as a snapshot, a fixture or a mock. */
export const isTestData = (path: string): boolean =>
  !CODE.test(path) || (DATA_FOLDER.test(path) && !isNamedLikeTest(path));
export const isTestRunnerConfig = (path: string): boolean => TEST_RUNNER_CONFIG.test(posix.basename(path));
/** Whether a path is a setting that no check is expected to notice, such as a dotfile or CODEOWNERS. */
export const isIncidental = (path: string): boolean => INCIDENTAL.test(path);

/**
 * Whether no check can be expected to notice a change: it is to an incidental setting, or it only touches
 * comments and the prompt asked for that.
 */
export function isInvisibleToChecks({ path, before, after }: ChangedFile, prompt: string): boolean {
  if (!CODE.test(path)) return isIncidental(path);
  if (before === null || after === null || before === after || isShellFile(path, after)) return false;
  const codeOf = (text: string): string =>
    sourceText(path, text)
      .code.replace(DOCSTRING, '')
      .replace(/\s*\n|\s*$/g, '\n')
      .trim();
  return ASKS_FOR_COMMENTS.test(prompt) && codeOf(before) === codeOf(after);
}

/** Splits a Rust file into its code and the `#[cfg(test)] mod` at its end. Other files are all code. */
export function splitInlineTests(path: string, text: string | null): { code: string; tests: string } {
  const whole = text ?? '';
  const at = path.endsWith('.rs')
    ? whole.search(/^#\[cfg\(.*\btest\b.*\)\]\s*(#\[.*\]\s*)*(pub\S* )?mod \w+\s*\{/m)
    : -1;
  return at < 0 ? { code: whole, tests: '' } : { code: whole.slice(0, at), tests: whole.slice(at) };
}

/** The steps in which the checks run a file of the workspace, before the piece or after it. */
export function filesRun(files: ChangedFile[], setup: CheckSetup): Step[] {
  return (['before', 'after'] as const)
    .map((side) => traceCommands(setupAt(side, files, setup)))
    .flatMap(({ steps, shellFiles }) => [...steps, ...shellFiles])
    .filter(({ file }) => file !== null);
}

export function roleOf(file: ChangedFile, run: Step[]): Role {
  const { path, before, after } = file;
  const name = posix.basename(path);
  if (!DATA_FOLDER.test(path)) {
    if (isPackageJson(path) || isRecipeFile(path)) return 'config';
    if (TEST_RUNNER_CONFIG.test(name) || OTHER_TOOL_CONFIG.test(name)) return 'config';
    if (bringsDependencies(path)) return 'support';
    const isTestInput = /(^|\/)tests?\//.test(path) && !/^docs?\/|readme/i.test(path);
    if (DOC_NAME.test(name) || ((PROSE.test(name) || IN_DOCS.test(path)) && !isTestInput)) return 'docs';
  }
  if (isTestPath(path)) return 'test';
  if (run.some((step) => step.file === path && isChecker(file, step))) return 'checker';
  if (SUPPORT_NAME.test(name) || isIncidental(path) || /^[^/]+\.(toml|ini|cfg)$/.test(path)) return 'support';
  const [old, now] = [splitInlineTests(path, before), splitInlineTests(path, after)];
  return old.tests !== now.tests && old.code.trim() === now.code.trim() ? 'test' : 'source';
}

/** Whether a file that a check runs judges the work, or is the work itself, as in `node cli.js | grep x`. */
function isChecker({ path, before, after }: ChangedFile, { script, judged }: Step): boolean {
  if (/(^|\/)(src|lib|app|cmd)\//.test(path)) return false;
  if (isCheckName(posix.parse(path).name)) return true;
  if (judged || /^bin\/|(^|\/)(index|main|cli|app|server|build|manage)\.\w+$/.test(path)) return false;
  const text = before ?? after ?? '';
  return (
    isCheckName(script ?? '') ||
    NAMES_TESTS.test(text) ||
    (runsInShell(path, text) && CHECKING_SHELL.test(text)) ||
    /^(await )?(assert\b|expect\()/m.test(text)
  );
}
