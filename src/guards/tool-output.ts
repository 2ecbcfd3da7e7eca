// Recognises files that tools generate, such as caches and build output.
import { posix } from 'node:path';

/** Names of folders and files that only tools write, at any depth. A new project may not ignore them yet. */
export const CACHE_NAMES = [
  'node_modules',
  '__pycache__',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.tox',
  '.nox',
  '.venv',
  '.ipynb_checkpoints',
  '.coverage',
  '.nyc_output',
  '.eslintcache',
  '.stylelintcache',
  '.parcel-cache',
  '.turbo',
  '.next',
  '.nuxt',
  '.svelte-kit',
  '.astro',
  '.vite',
  '.cache',
  '.gradle',
  '.dart_tool',
  '.terraform',
  '.stack-work',
  '.zig-cache',
  '.phpunit.cache',
  '.phpunit.result.cache',
  '.DS_Store',
  'Thumbs.db',
];

const CACHE_ENDINGS = /\.(pyc|tsbuildinfo|egg-info|sw[op])$/;

/** Claude Code writes this one itself when the user answers a permission question with "always". */
const LOCAL_SETTINGS = '.claude/settings.local.json';

/** Folder names that are build output only next to a matching project file: `target` beside Cargo.toml. */
const OUTPUT_BESIDE: Record<string, RegExp> = {
  target: /^(Cargo\.toml|pom\.xml|build\.sbt)$/,
  build: /^build\.gradle(\.kts)?$/,
  obj: /\.(cs|fs|vb)proj$/,
  bin: /\.(cs|fs|vb)proj$/,
  _build: /^(mix\.exs|dune-project)$/,
};

/** Files that mark the whole folder that they are in as a tool's output. */
const OUTPUT_MARKS = new Set(['CACHEDIR.TAG', 'pyvenv.cfg', 'CMakeCache.txt']);
const COVERAGE_MARKS = new Set(['lcov.info', 'coverage-final.json', 'clover.xml']);

export function isCache(path: string): boolean {
  return (
    path.endsWith(LOCAL_SETTINGS) ||
    path.split('/').some((name) => CACHE_NAMES.includes(name) || CACHE_ENDINGS.test(name))
  );
}

/** Returns a test for whether an untracked file was made by a tool. `list` gives a folder's entries. */
export function toolOutput(list: (folder: string) => string[]): (path: string) => boolean {
  const known = new Map<string, boolean>([['.', false]]);
  const isOutput = (folder: string): boolean => {
    const name = posix.basename(folder);
    const beside = Object.hasOwn(OUTPUT_BESIDE, name) ? OUTPUT_BESIDE[name] : undefined;
    if (beside && list(posix.dirname(folder)).some((entry) => beside.test(entry))) return true;
    if (name === 'htmlcov') return list(folder).includes('status.json');
    const marks = name === 'coverage' ? COVERAGE_MARKS : OUTPUT_MARKS;
    return list(folder).some((entry) => marks.has(entry));
  };
  const within = (folder: string): boolean => {
    const answer = known.get(folder) ?? (within(posix.dirname(folder)) || isOutput(folder));
    known.set(folder, answer);
    return answer;
  };
  return (path) => isCache(path) || within(posix.dirname(path));
}

const BUILD_FOLDERS =
  /(^|\/)(dist|build|out|output|target|obj|bin|coverage|generated|__generated__|gen|vendor|Pods|tmp|temp|logs?|cache|test-results|playwright-report|storybook-static|_?site|\.(output|vercel|idea|vs|yarn|pnpm-store|git))\//;
const BUILD_ENDINGS =
  /(\.(log|tmp|pid|sock|lock|map|d\.ts|[ao]|so|dll|dylib|exe|obj|class|jar|pyd|wasm|vsix|tgz|whl|out|prof|lcov)|\.log\.\d+|-(wal|shm|journal))$|[._](gen|generated|pb|pb2)\./;

/**
 * Returns a test for whether an ignored file is one that a tool can make again, such as a build's output or a
 * log. A folder's path ends in a slash.
 */
export function generatedFile(list: (folder: string) => string[]): (path: string) => boolean {
  const isOutput = toolOutput(list);
  const isCompiled = (path: string): boolean => {
    const [, stem] = /^(.+)\.([cm]?js|css)$/.exec(posix.basename(path)) ?? [];
    const sources = ['ts', 'tsx', 'mts', 'cts', 'scss', 'less'].map((ending) => `${stem}.${ending}`);
    return stem !== undefined && list(posix.dirname(path)).some((name) => sources.includes(name));
  };
  return (path) =>
    BUILD_FOLDERS.test(path) ||
    BUILD_ENDINGS.test(path) ||
    /(^|\/)(lib|es|esm|cjs|public|static)\/.*\.([cm]?js|css)$/.test(path) ||
    isOutput(path.replace(/\/$/, '/*')) ||
    isCompiled(path);
}

/** Whether a path is in a `node_modules` inside test data. Those are written by hand, not installed. */
export const isFixtureModule = (path: string): boolean =>
  /(^|\/)_*(fixtures?|test-?data|mocks)_*\/(.*\/)?node_modules(\/|$)/i.test(path);

/** True when `after` is `before` with lines added, which is how workers share progress.md and context.md. */
export function onlyAddsLines(before: string, after: string): boolean {
  const lines = (text: string): string[] =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  const wanted = lines(before);
  let found = 0;
  for (const line of lines(after)) if (line === wanted[found]) found++;
  return found === wanted.length;
}

/**
 * Whether an ignored file looks like the user's own settings or keys, which no tool has a reason to rewrite.
 */
export const holdsSettings = (path: string): boolean =>
  /^\.env|\.(env|pem|key|tfvars)$|[._-]local\b|^local[._]|secret|credential/i.test(posix.basename(path));

export const holdsData = (path: string): boolean => /\.(db|sqlite3?|duckdb|csv|tsv|sql|tfstate)$/i.test(path);
