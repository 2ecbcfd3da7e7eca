// Jobs of two waves on real toolchains, with no config.json and no network.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../tools/paths.mjs';
import { ensureGo, ensurePythonTools } from '../../tools/programs.mjs';
import { bash, say } from '../../tools/steps.mjs';
import { CLEAN, journalOf, piece, planner, planReview, project, worker, writeAll } from '../support/job';
import { checkoutOf, plannerOf } from '../support/two-jobs';
import { sample } from '../support/sample';

const SLOW = 360_000;
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

async function sh(box, command, options) {
  const { exitCode, stdout, stderr } = await box.run('sh', ['-ec', command], options);
  expect(exitCode, `${command}\n${stdout}${stderr}`).toBe(0);
  return stdout.trim();
}

/** A piece that owns the files that it writes. */
const writing = (id, wave, title, check, files) =>
  piece(id, { wave, title, owns: Object.keys(files), checks: [check], files });

/** Each worker runs its own check, as a real one does. */
const workerOf = ({ id, files, checks }) =>
  worker(id, [writeAll(files), bash(`${checks[0]} && echo "piece ${id}" passes`)]);

const commitsSince = (box, start) => box.git('log', '--reverse', '--format=%s', `${start}..`).split('\n');

/** The scenes of a job that is planned from a goal, and so works in a folder of its own. */
const fromGoal = (pieces) => [plannerOf('Shop', pieces), planReview(), ...pieces.map(workerOf), CLEAN];

/**
 * Runs the job, and expects all that a green run promises. One that is planned from a goal is then checked
 * out. Returns the subjects of its commits.
 */
async function carry(box, projectChecks) {
  const start = box.git('rev-parse', 'HEAD');
  const untouched = !box.exists('.brigade') && checkoutOf(box);
  const config = box.read('.git/config');
  const { exitCode, stdout, stderr } = await box.do('run', ...(untouched ? ['Shop'] : []));
  expect(exitCode, stdout + stderr).toBe(0);
  if (untouched) {
    expect([checkoutOf(box), box.read('.git/config')]).toEqual([untouched, config]);
    expect(await box.do('checkout')).toMatchObject({ exitCode: 0, stderr: '' });
  }
  const status = await box.status();
  expect(status).toMatchObject({
    projectChecks: projectChecks.map((command) => ({ command, alreadyRed: false })),
    waves: [1, 2].map(() => ({ together: 'passed', fix: null })),
    noWorktrees: null,
    flaky: [],
    proof: { status: 'passed', fix: null },
    finished: true,
  });
  for (const each of status.pieces) {
    expect(each).toMatchObject({
      status: 'verified',
      attempts: [{ model: 'sonnet', outcome: 'passed' }],
      remarks: [],
      changedSince: [],
      commit: expect.any(String),
    });
    expect(journalOf(box)).toContainEqual(expect.objectContaining({ type: 'landed', task: each.id }));
  }
  expect(box.git('status', '--porcelain')).toBe('');
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(box.exists('.brigade/config.json')).toBe(false);
  return commitsSince(box, start);
}

const passedForWorker = (box, id) => box.heard(`piece ${id} passes`).length > 0;

function inClone(box, command) {
  box.git('clone', '-q', '.', `${box.root}/clone`);
  return sh(box, command, { cwd: `${box.root}/clone` });
}

const member = (name, scripts, dependencies) =>
  json({ name: `@demo/${name}`, version: '1.0.0', main: 'dist/index.js', scripts, dependencies });
const TESTS = { test: 'node --test' };
const NEEDS_CORE = { '@demo/core': 'workspace:*' };
const nodeTest = (module, call, value) =>
  `require('node:assert').equal(require('${module}').${call}, '${value}')\n`;

test('pnpm workspaces with husky, lint-staged and commitlint', { timeout: SLOW }, async () => {
  const check = (name) => `pnpm --filter @demo/core build && (cd packages/${name} && node --test)`;
  // None of this is as prettier would have it.
  const pieces = [
    writing('01', 1, 'Shout in core', check('core'), {
      'packages/core/src/shout.js': "exports.shout = text => text.toUpperCase()+'!'\n",
      'packages/core/test/shout.js': nodeTest('../dist/shout', "shout('a')", 'A!'),
    }),
    writing('02', 1, 'Welcome in the app', check('app'), {
      'packages/app/welcome.js': "exports.welcome = () => require('@demo/core').greet('you')\n",
      'packages/app/test/welcome.js': nodeTest('../welcome', 'welcome()', 'hello you'),
    }),
    writing('03', 2, 'Use core in the CLI', check('cli'), {
      'packages/cli/package.json': member('cli', TESTS, NEEDS_CORE),
      'packages/cli/main.js': "exports.main = () => require('@demo/core/dist/shout').shout('go')\n",
      'packages/cli/test/main.js': nodeTest('../main', 'main()', 'GO!'),
    }),
  ];
  const box = await project({
    tools: ['pnpm', 'husky', 'lint-staged', 'commitlint', 'prettier'].map((name) =>
      join(ROOT, 'node_modules/.bin', name),
    ),
    files: {
      'package.json': json({
        name: 'demo',
        private: true,
        scripts: { prepare: 'husky', build: 'pnpm -r build', format: 'prettier --write .' },
        'lint-staged': { '*': 'prettier --write --ignore-unknown' },
      }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      '.npmrc': 'offline=true\nupdate-notifier=false\n',
      '.gitignore': 'node_modules/\ndist/\n',
      '.commitlintrc.json': json({
        extends: [join(ROOT, 'node_modules/@commitlint/config-conventional/lib/index.js')],
      }),
      '.husky/pre-commit': 'lint-staged\n',
      '.husky/commit-msg': 'commitlint --edit "$1"\n',
      'packages/core/package.json': member('core', { build: 'rm -rf dist && cp -R src dist', ...TESTS }),
      'packages/core/src/index.js': 'exports.greet = (name) => `hello ${name}`;\n',
      'packages/app/package.json': member('app', TESTS, NEEDS_CORE),
      'packages/app/test/core.js': nodeTest('@demo/core', "greet('a')", 'hello a'),
      'packages/cli/package.json': member('cli', TESTS),
    },
    scenes: fromGoal(pieces),
  });
  await sh(box, 'pnpm install && git add -A');
  expect(() => box.git('commit', '-m', 'Lock the packages')).toThrow('type may not be empty');
  box.git('commit', '-m', 'chore: lock the packages');

  const subjects = await carry(box, ['pnpm run build', 'pnpm -r --if-present run test']);
  expect(subjects.slice(0, 2).toSorted()).toEqual(['feat: shout in core', 'feat: welcome in the app']);
  expect(subjects.slice(2)).toEqual(['feat: use core in the CLI', expect.stringMatching(/^chore: [a-z]/)]);
  expect(box.git('show', '--format=', '--name-only', 'HEAD~')).toContain('pnpm-lock.yaml');
  // The third left the install to Brigade.
  expect(['01', '02'].filter((id) => passedForWorker(box, id))).toHaveLength(2);
  await sh(box, 'pnpm install --frozen-lockfile && pnpm build && node packages/cli/test/main.js');
  await inClone(
    box,
    'pnpm install --frozen-lockfile && pnpm build && pnpm -r test && prettier --check packages/cli .brigade/progress.md',
  );
});

const PYTHONS = [
  { kind: 'an active venv and a src layout', venv: '../env', source: 'src/shop', python: 'python3' },
  { kind: '.venv and a flat layout', venv: '.venv', source: 'shop', python: '.venv/bin/python' },
];

/** The project, installed with `pip install -e`. A flat layout gets an import hook, and the other a .pth file. */
async function pythonProject({ venv, source, namespace }, pieces, scenes) {
  const python = ensurePythonTools();
  const box = await project({
    pieces,
    scenes,
    // setuptools cannot install into a path with a `$`.
    name: '../café work/project',
    files: {
      'pyproject.toml': `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "shop"
version = "1.0"

[tool.pytest.ini_options]
testpaths = ["tests"]
`,
      '.gitignore': '.venv/\n__pycache__/\n*.egg-info/\n',
      ...(!namespace && { [`${source}/__init__.py`]: '' }),
      [`${source}/prices.py`]: 'def net(cents):\n    return cents\n',
      'tests/test_prices.py': pyTest('prices', 'net', '(100) == 100'),
    },
  });
  const install = `${python} -m venv --system-site-packages --without-pip ${venv}
    ${venv}/bin/python -m pip install -q --no-index --no-build-isolation -e .`;
  await sh(box, install);
  const home = join(box.dir, venv);
  if (venv !== '.venv') {
    Object.assign(box.env, { VIRTUAL_ENV: home, PATH: `${home}/bin:${box.env.PATH}` });
    box.write(`${box.home}/.profile`, `export PATH='${box.env.PATH}'\n`);
  }
  expect(await sh(box, `ls ${venv}/lib/*/site-packages`)).toMatch(
    source === 'shop' ? /__editable___shop.*finder/ : /__editable__.shop.*pth/,
  );
  const imported = async (module) => {
    const code = `import ${module}; print(${module}.__file__)`;
    return (await box.run(`${home}/bin/python`, ['-c', code], { cwd: box.home })).stdout.trim();
  };
  return Object.assign(box, { imported });
}

const pyTest = (module, name, claim) =>
  `from shop.${module} import ${name}\n\n\ndef test_${name}():\n    assert ${name}${claim}\n`;

/** From the project's own folder, Python would find a flat package with no install at all. */
const pytest = ({ python }, name) =>
  `cd tests && ${python.replace('.venv', '../.venv')} -m pytest -q test_${name}.py`;

test.for(sample(PYTHONS))('Python with $kind', { timeout: SLOW }, async (layout) => {
  const module = (id, wave, name, code, claim) =>
    writing(id, wave, `Add ${name}`, `(${pytest(layout, name)})`, {
      [`${layout.source}/${name}.py`]: code,
      [`tests/test_${name}.py`]: pyTest(name, name, claim),
    });
  const pieces = [
    module('01', 1, 'tax', 'def tax(cents):\n    return cents // 5\n', '(100) == 20'),
    module('02', 1, 'fee', 'def fee():\n    return 7\n', '() == 7'),
    module(
      '03',
      2,
      'total',
      'from shop.fee import fee\nfrom shop.tax import tax\n\n\ndef total(cents):\n    return cents + tax(cents) + fee()\n',
      '(100) == 127',
    ),
  ];
  const box = await pythonProject(layout, undefined, fromGoal(pieces));

  const subjects = await carry(box, [`${layout.python} -m pytest`]);
  expect(subjects.slice(0, 3).toSorted()).toEqual(['Add fee', 'Add tax', 'Add total']);
  expect(subjects).toHaveLength(4);
  expect(pieces.filter(({ id }) => passedForWorker(box, id))).toHaveLength(3);
  expect(await box.imported('shop.total')).toBe(join(box.dir, layout.source, 'total.py'));
  expect(await inClone(box, `PYTHONPATH=src ${ensurePythonTools()} -m pytest`)).toContain('4 passed');
});

const NAMESPACE = { ...PYTHONS[1], kind: 'a namespace package', namespace: true };

test.for(sample([...PYTHONS, NAMESPACE]))(
  'with $kind, a piece that breaks the package is not verified',
  async (layout) => {
    const file = `${layout.source}/prices.py`;
    const check = `(${pytest(layout, 'prices')})`;
    const pieces = [piece('01', { model: 'opus', owns: [file], checks: [check] })];
    const box = await pythonProject(layout, pieces, [
      worker('01', [bash(`echo 'def net(cents): return 0' > ${file}`)]),
      { when: 'adviser', steps: [say('No advice.')] },
      planner([]),
    ]);
    expect((await box.do('run')).exitCode).toBe(1);
    expect(await box.piece('01')).toMatchObject({ status: 'failed', commit: null });
    expect(box.heard('assert 0 == 100')).not.toEqual([]);
    expect(box.git('log', '--all', '--format=%s', '--', file)).toBe('Start');
    expect(await box.imported('shop.prices')).toBe(join(box.dir, file));
    await sh(box, check);
  },
);

const goTest = (name, claim) =>
  `package ${name}\n\nimport "testing"\n\nfunc TestIt(t *testing.T) {\n\tif !(${claim}) {\n\t\tt.Fail()\n\t}\n}\n`;
const goPackage = (name, code, claim) => ({
  [`${name}/${name}.go`]: `package ${name}\n\n${code}\n`,
  [`${name}/${name}_test.go`]: goTest(name, claim),
});

test('Go, where wave 1 adds a dependency that only wave 2 uses', { timeout: SLOW }, async () => {
  const goMod = (...names) =>
    `module example.test/shop\n\ngo 1.19\n${names.map((name) => `\nrequire example.test/${name} v1.0.0\n`).join('')}`;
  const pieces = [
    // It leaves go.sum to setup.
    writing('01', 1, 'Require money', 'go list -m example.test/money', { 'go.mod': goMod('cents', 'money') }),
    writing(
      '02',
      1,
      'Add tax',
      'go test ./tax',
      goPackage('tax', 'func Of(n int) int { return n / 5 }', 'Of(100) == 20'),
    ),
    writing(
      '03',
      2,
      'Add the bill',
      'go test ./bill',
      goPackage(
        'bill',
        'import (\n\t"example.test/money"\n\t"example.test/shop/tax"\n)\n\nfunc Tax() int { return tax.Of(money.Unit) }',
        'Tax() == 20',
      ),
    ),
  ];
  const box = await project({
    pieces,
    tools: [ensureGo()],
    files: {
      'go.mod': goMod('cents'),
      ...goPackage('price', 'import "example.test/cents"\n\nconst One = cents.Unit', 'One == 100'),
    },
    scenes: [...pieces.map(workerOf), CLEAN],
  });
  // A module proxy in a folder. Unlike a `replace`, it gives the project a go.sum, and so a setup.
  for (const name of ['cents', 'money']) {
    const [module, versions] = [`example.test/${name}`, `${box.root}/proxy/example.test/${name}/@v`];
    box.write(`${versions}/list`, 'v1.0.0\n');
    box.write(`${versions}/v1.0.0.info`, json({ Version: 'v1.0.0' }));
    box.write(`${versions}/v1.0.0.mod`, `module ${module}\n`);
    box.write(`${versions}/go.mod`, `module ${module}\n`);
    box.write(`${versions}/unit.go`, `package ${name}\n\nconst Unit = 100\n`);
    const zip = `git archive --format=zip --prefix=${module}@v1.0.0/ -o v1.0.0.zip $(git write-tree)`;
    await sh(box, `git init -q && git add go.mod unit.go && ${zip}`, { cwd: versions });
  }
  Object.assign(box.env, {
    GOPROXY: `file://${box.root}/proxy`,
    GOSUMDB: 'off',
    // Else the module cache is read-only, and the sandbox cannot be deleted.
    GOFLAGS: '-modcacherw',
    CGO_ENABLED: '0',
  });
  await sh(box, 'go mod tidy && git add -A && git commit -m "Add the sums"');

  const subjects = await carry(box, ['go vet ./...', 'go test ./...']);
  expect(subjects.slice(0, 3).toSorted()).toEqual(['Add tax', 'Add the bill', 'Require money']);
  expect(subjects).toHaveLength(4);
  expect(box.git('show', 'HEAD:go.sum')).toContain('example.test/money v1.0.0 h1:');
  expect(['02', '03'].filter((id) => passedForWorker(box, id))).toHaveLength(2);
  await inClone(box, 'go vet ./... && go test ./...');
});
