// The project checks and the setup that Brigade proposes for the shapes that real repositories have.
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isRefusedCheck, proposeChecks } from '../../src/guards/project/checks';
import { packageLockFor, proposeSetup, unusedLocks } from '../../src/guards/project/setup';

/** A repository's files as the workspace in its folder `at` sees them. An object stands for its JSON. */
function filesOf(all, at = '.') {
  const full = (path) => posix.join('/repo', at, path);
  const texts = new Map(
    Object.entries(all).map(([path, text]) => [
      `/repo/${path}`,
      typeof text === 'string' ? text : JSON.stringify(text),
    ]),
  );
  const inside = (folder) => [...texts.keys()].filter((path) => path.startsWith(`${folder}/`));
  return {
    read: (path) => texts.get(full(path)) ?? null,
    list: (folder) => [
      ...new Set(inside(full(folder)).map((path) => posix.relative(full(folder), path).split('/')[0])),
    ],
  };
}

/** A row is a name, the files, the checks, the setup, and the workspace's folder. */
const proposes = (rows) =>
  test.for(rows)('%s', ([, all, checks, setup = '', at = '.']) => {
    const [files, top] = [filesOf(all, at), posix.relative(`/${at}`, '/') || '.'];
    expect({ checks: proposeChecks(files, top), setup: proposeSetup(files, top, false) }).toEqual({
      checks,
      setup,
    });
  });

const pkg = (scripts, more = {}) => ({ 'package.json': { scripts, ...more } });
const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));

const JEST = pkg({ test: 'jest' });
const NPM = empty('package-lock.json');
const NEEDS = { dependencies: { left: '1' } };
const PLACEHOLDER = 'echo "Error: no test specified" && exit 1';
const PNPM_INSTALL = 'pnpm install --no-frozen-lockfile';
const UNLOCKED = 'npm install --no-package-lock';

describe('one package', () => {
  proposes([
    ['no manifest', empty('README.md'), []],
    [
      'the usual scripts, the build first',
      {
        ...pkg({ test: 'vitest', dev: 'vite', lint: 'eslint .', types: 'tsc', build: 'vite build' }),
        ...NPM,
      },
      ['npm run build', 'npm run types', 'npm run lint', 'npm test'],
      'npm install',
    ],
    ['pnpm', { ...JEST, ...empty('pnpm-lock.yaml') }, ['pnpm test'], PNPM_INSTALL],
    ['yarn', { ...JEST, ...empty('yarn.lock') }, ['yarn test'], 'yarn install'],
    [
      'bun, whose own `test` is not the script',
      { ...JEST, ...empty('bun.lockb') },
      ['bun run test'],
      'bun install',
    ],
    [
      'packageManager decides between two lock files',
      { ...pkg({ test: 'jest' }, { packageManager: 'npm@10.8.0' }), ...NPM, ...empty('yarn.lock') },
      ['npm test'],
      'npm install',
    ],
    ['no lock file', pkg({ test: 'jest' }, NEEDS), ['npm test'], UNLOCKED],
    [
      'no lock file, and not npm',
      pkg({ test: 'jest' }, { ...NEEDS, packageManager: 'yarn@4' }),
      ['yarn test'],
    ],
    ['a lock file that has lost its manifest', NPM, []],
    ['a BOM and CRLF', { 'package.json': '\uFEFF{\r\n"scripts": {"test": "jest"}\r\n}\r\n' }, ['npm test']],
    ...['', '{', 'null', '[]', '"x"', '{"scripts":null}', '{"scripts":{"test":1},"packageManager":{}}'].map(
      (text) => [`a package.json of ${text}`, { 'package.json': text }, []],
    ),
    ['Create React App', pkg({ test: 'craco test' }), ['CI=true npm test']],
    ['Angular', pkg({ test: 'ng test' }), ['npm test -- --watch=false']],
    [
      'the script beside one that writes or watches',
      pkg({ lint: 'eslint --fix', 'lint:check': 'eslint', test: 'vitest watch', 'test:run': 'vitest run' }),
      ['npm run lint:check', 'npm run test:run'],
    ],
    ['a script that writes first', pkg({ pretest: 'npm run tidy', tidy: 'eslint --fix', test: 'jest' }), []],
    ...[
      PLACEHOLDER,
      'jest --watchAll',
      'jest -u',
      'tsc -w',
      'npx prettier -w .',
      'cross-env A=1 mocha -w',
      'nodemon --exec mocha',
      'cypress open',
      'biome check --write',
    ].map((script) => [`not ${script}`, pkg({ test: script }), []]),
    ...[
      'jest -w 2',
      'jest --watchAll=false',
      'mocha -u tdd',
      'eslint --fix-dry-run',
      'node test/watch.js',
    ].map((script) => [script, pkg({ test: script }), ['npm test']]),
  ]);
});

describe('monorepos', () => {
  const PNPM = empty('pnpm-lock.yaml', 'pnpm-workspace.yaml');
  const members = (a, b) => ({ ...within('packages/a', pkg(a, NEEDS)), ...within('packages/b', pkg(b)) });
  const BOTH = members({ test: 'jest' }, { test: 'jest', build: 'tsc' });
  const root = pkg({}, { workspaces: ['packages/*'] });
  proposes([
    [
      "the root's scripts, then the members'",
      { ...pkg({ build: 'turbo run build' }), ...PNPM, ...BOTH },
      ['pnpm run build', 'pnpm -r --if-present run test'],
      PNPM_INSTALL,
    ],
    [
      'npm workspaces with no lock file',
      { ...root, ...BOTH },
      ['npm run --workspaces --if-present build', 'npm run --workspaces --if-present test'],
      UNLOCKED,
    ],
    [
      'pnpm workspaces with no lock file',
      { ...pkg({}, NEEDS), ...empty('pnpm-workspace.yaml'), ...members({ test: 'jest' }, {}) },
      ['pnpm -r --if-present run test'],
    ],
    [
      'yarn workspaces',
      { ...root, ...BOTH, ...empty('yarn.lock') },
      ['cd packages/b && yarn run build', 'cd packages/a && yarn test', 'cd packages/b && yarn test'],
      'yarn install',
    ],
    [
      'one member with no tests yet',
      { ...root, ...PNPM, ...members({ test: 'jest' }, { test: PLACEHOLDER }) },
      ['cd packages/a && pnpm test'],
      PNPM_INSTALL,
    ],
    [
      'members that name a script differently',
      { ...root, ...PNPM, ...members({ types: 'tsc' }, { typecheck: 'tsc' }) },
      ['cd packages/a && pnpm run types', 'cd packages/b && pnpm run typecheck'],
      PNPM_INSTALL,
    ],
    [
      'a root script that reaches a member that writes',
      { ...pkg({ lint: 'pnpm -r lint' }), ...PNPM, ...members({ lint: 'eslint' }, { lint: 'eslint --fix' }) },
      ['cd packages/a && pnpm run lint'],
      PNPM_INSTALL,
    ],
    [
      'a site with its own lock file is no member',
      { ...root, ...PNPM, ...within('site', { ...JEST, ...NPM }) },
      ['cd site && npm test'],
      `${PNPM_INSTALL} && (cd site && npm install)`,
    ],
    [
      'the workspace is one member',
      { ...root, ...PNPM, ...BOTH },
      ['pnpm test'],
      `(cd ../.. && ${PNPM_INSTALL})`,
      'packages/a',
    ],
    [
      'the workspace is a member, and the monorepo a subfolder',
      within('web', { ...root, ...PNPM, ...BOTH }),
      ['pnpm test'],
      `(cd ../.. && ${PNPM_INSTALL})`,
      'web/packages/a',
    ],
  ]);

  test('a script that deploys is never hidden from the command guard', () => {
    const deploys = members({ build: 'tsc' }, { build: 'tsc && npm publish' });
    for (const scripts of [{}, { build: 'pnpm -r build' }]) {
      const files = filesOf({ ...pkg(scripts), ...PNPM, ...deploys });
      expect(proposeChecks(files).map((check) => [check, isRefusedCheck(files, check)])).toEqual([
        ['cd packages/a && pnpm run build', false],
        ['cd packages/b && pnpm run build', true],
      ]);
    }
  });

  test("only a monorepo's lock file installs the packages of a subfolder", () => {
    expect(packageLockFor(filesOf({ ...root, ...NPM, ...BOTH }), 'packages/a')).toBe('package-lock.json');
    expect(packageLockFor(filesOf({ ...JEST, ...NPM, ...BOTH }), 'packages/a')).toBeNull();
  });
});

const PYTEST = { 'tests/test_a.py': 'def test_a(): pass\n' };
const UNITTEST = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
const PYPROJECT = { ...empty('pyproject.toml'), ...PYTEST };
const GO = ['go vet ./...', 'go test ./...'];

describe('projects in subfolders', () => {
  proposes([
    [
      'web/ and backend/',
      { ...within('web', { ...JEST, ...NPM }), ...within('backend', { ...PYPROJECT, ...empty('uv.lock') }) },
      ['cd web && npm test', 'cd backend && uv run python -m pytest'],
      '(cd web && npm install) && (cd backend && uv sync)',
    ],
    [
      'a space in the name, and no lock file',
      within('my app', pkg({ test: 'jest' }, NEEDS)),
      ["cd 'my app' && npm test"],
      `(cd 'my app' && ${UNLOCKED})`,
    ],
    [
      'the root has only tooling',
      { ...pkg({ prepare: 'husky' }), ...NPM, ...within('web', JEST) },
      ['cd web && npm test'],
      'npm install',
    ],
    [
      'the root tests for all',
      { ...JEST, ...within('demo', pkg({ build: 'vite build' }, NEEDS)) },
      ['npm test'],
    ],
    [
      'samples, dependencies and other repositories',
      Object.assign(
        empty('other/.git', 'py/pyvenv.cfg'),
        ...['examples/a', 'test/fixtures', 'node_modules/a', 'vendor/a', 'other', 'py/lib'].map((folder) =>
          within(folder, { ...JEST, ...NPM }),
        ),
      ),
      [],
    ],
    [
      "the workspace's own lock file, and none of its neighbours'",
      {
        ...JEST,
        ...empty('pnpm-lock.yaml', 'composer.json', 'composer.lock'),
        ...within('web', { ...JEST, ...NPM }),
      },
      ['npm test'],
      'npm install',
      'web',
    ],
  ]);
});

describe('Python', () => {
  const RUN = ['python3 -m pytest'];
  proposes([
    ...['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'requirements-dev.txt', 'tox.ini'].map(
      (name) => [name, { ...empty(name), ...PYTEST }, RUN],
    ),
    ['several manifests', { ...PYPROJECT, ...empty('setup.py', 'requirements.txt') }, RUN],
    [
      'tests further down',
      { ...empty('setup.py'), 'tests/unit/test_a.py': UNITTEST },
      ['python3 -m unittest discover -s tests/unit'],
    ],
    ['tests beside the code', { 'requirements.txt': 'pytest==8\r\n', 'app/test_a.py': '' }, RUN],
    [
      'unittest',
      { ...empty('setup.py'), 'test/test_a.py': UNITTEST },
      ['python3 -m unittest discover -s test'],
    ],
    ['unittest beside plain functions', { ...PYPROJECT, 'tests/test_b.py': UNITTEST }, RUN],
    ['Django', empty('manage.py', 'requirements.txt', 'shop/tests.py'), ['python3 manage.py test']],
    ['Django with pytest', { 'manage.py': '', 'requirements.txt': 'pytest-django\n' }, RUN],
    ["another language's tests", empty('pyproject.toml', 'docs/requirements.txt', 'tests/a.rs'), []],
    [
      'ruff and mypy',
      {
        'pyproject.toml':
          '\uFEFF[tool.ruff.lint]\r\n[tool.setuptools]\r\npackages = ["a"]\r\n[tool.mypy]\r\n',
      },
      ['python3 -m ruff check --no-fix .', 'python3 -m mypy .'],
    ],
    ['mypy with its own list of files', { 'setup.cfg': '[mypy]\nfiles = src\n' }, ['python3 -m mypy']],
    ['a venv', { ...PYPROJECT, ...empty('.venv/bin/python') }, ['.venv/bin/python -m pytest']],
    [
      'a venv on Windows',
      { ...PYPROJECT, ...empty('venv/Scripts/python.exe') },
      ['venv/Scripts/python -m pytest'],
    ],
    [
      'a venv and settings above the project',
      { ...empty('.venv/bin/python', 'pyproject.toml'), ...within('backend', PYPROJECT) },
      ['cd backend && ../.venv/bin/python -m pytest'],
    ],
    [
      'Pipenv',
      { ...empty('Pipfile', 'Pipfile.lock'), ...PYTEST },
      ['pipenv run python -m pytest'],
      'pipenv install --dev',
    ],
    [
      'a uv workspace',
      { 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '', ...within('packages/a', PYPROJECT) },
      ['uv run python -m pytest'],
      'uv sync',
    ],
  ]);

  test("Poetry upgrades nothing, and leaves an active venv's install alone", () => {
    const files = filesOf({ ...PYPROJECT, ...empty('poetry.lock') });
    expect(proposeChecks(files)).toEqual(['poetry run python -m pytest']);
    expect(proposeSetup(files, '.', false)).toMatch(/--no-update.* && poetry install$/);
    expect(proposeSetup(files, '.', true)).toMatch(/poetry install --no-root$/);
  });
});

describe('Cargo and Go', () => {
  const CRATES = empty(
    'Cargo.toml',
    'Cargo.lock',
    'crates/a/Cargo.toml',
    'fuzz/Cargo.toml',
    'fuzz/Cargo.lock',
  );
  proposes([
    ['a Cargo workspace', CRATES, ['cargo test --workspace'], 'cargo fetch'],
    ['one of its crates', CRATES, ['cargo test --workspace'], '(cd ../.. && cargo fetch)', 'crates/a'],
    ['Go', empty('go.mod', 'go.sum'), GO, expect.stringMatching(/^go mod download && /)],
    ['vendored modules', { ...empty('go.mod', 'go.sum'), 'vendor/modules.txt': '# a' }, GO],
    [
      'a module within a module',
      empty('go.mod', 'api/go.mod'),
      [...GO, ...GO.map((go) => `cd api && ${go}`)],
    ],
  ]);
});

describe('Makefiles', () => {
  const make = (name, Makefile, checks, more = {}) => [name, { Makefile, ...more }, checks];
  proposes([
    make('both targets', 'check:\n\tlint\n\ntest: all\n\t./run\n', ['make check', 'make test']),
    make('no such target', '.PHONY: test\ntest := 1\ncheck ::= 2\ntest-e2e:\n\t./run\n# test:\n', []),
    make('one rule for two names, with CRLF', 'tests test:\r\n\t./run\r\n', ['make test']),
    make('one that makes the other', 'check: lint test\ntest:\n\t./run\nlint:\n\tlint\n', ['make check']),
    make('one whose parts are included', 'include rules.mk\ntest: unit\n', ['make test']),
    make('one that calls a known check', 'test: ## Run the tests\n\t@npm test\n', ['npm test'], JEST),
    make('one that does more', 'test:\n\tnpm test\n\n\t./e2e\n', ['npm test', 'make test'], JEST),
    make('one that writes first', 'check: \\\n  fmt\n\tlint\nfmt:\n\tgofmt -w .\n', []),
    make('one that ships', 'test:\n\t./run\n\t$(MAKE) ship\nship:\n\tgit push\n', []),
    make('one that cleans first', 'test:\n\trm -rf build $(OUT)\n\t./run\n', ['make test']),
    ['one in backend/', { 'backend/Makefile': 'test:\n\t./run\n' }, ['cd backend && make test']],
    make('the top one, of several', 'test:\n\t$(MAKE) -C lib test\n', ['make test'], {
      'lib/Makefile': 'test:\n\t./run\n',
    }),
  ]);
});

test('a Python lock file whose tool is not installed decides neither setup nor the interpreter', () => {
  const files = {
    list: (folder) => (folder === '.' ? ['pyproject.toml', 'uv.lock'] : []),
    read: (path) => (path === 'pyproject.toml' ? '[tool.pytest.ini_options]' : null),
    lacks: (program) => program === 'uv',
  };
  expect([proposeSetup(files, '.', true), proposeChecks(files)]).toEqual(['', ['python3 -m pytest']]);
  expect(unusedLocks(files)).toEqual(['uv is not installed, so nothing is installed from uv.lock.']);
});
