// A run is green only if its final commit passes every check in a fresh checkout.
import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/steps.mjs';
import {
  CLEAN,
  good,
  modelsOf,
  piece,
  planner,
  project,
  reviewer,
  scripts,
  worker,
  writeAll,
} from '../support/job';
import { sample } from '../support/sample';

const OFFLINE = 'offline=true\naudit=false\nupdate-notifier=false\n';

/** Runs a command in a clone of the branch, as a teammate would. */
async function inClone(box, command) {
  box.git('clone', '-q', '.', `${box.root}/clone`);
  return (await box.run('sh', ['-c', command], { cwd: `${box.root}/clone` })).exitCode;
}

const usesIgnoredSource = (...scenes) =>
  project({
    pieces: [piece('01', { owns: ['src/'], checks: ['node src/main.js'] })],
    files: { '.gitignore': 'lib/\n' },
    scenes: [
      worker('01', [writeAll({ 'src/main.js': "require('./lib/util');\n", 'src/lib/util.js': '' })]),
      CLEAN,
      ...scenes,
    ],
  });

test('source that git ignores fails the proof, and its fix brings it into the commit', async () => {
  const box = await usesIgnoredSource(worker('fix-proof', [bash('echo /lib/ > .gitignore')]));
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.read('.brigade/prompts/fix-proof.md')).toContain('Git ignores src/lib/util.js');
  expect(await inClone(box, 'node src/main.js')).toBe(0);
});

test("where nothing mends that, the report's first lines say so", async () => {
  const box = await usesIgnoredSource(
    { when: 'Do brigade fix', steps: [say('Should I publish it?')] },
    planner([]),
  );
  expect((await box.do('run')).exitCode).toBe(1);
  expect(box.read('.brigade/report.md').split('\n').slice(2, 4).join()).toMatch(
    /^Not finished.*Not proven\. The final commit fails in a fresh checkout: node src\/main.js.*src\/lib\/util.js/,
  );
  expect(await box.piece('01')).toMatchObject({ status: 'unproven' });
});

test('source in folders with the names of caches is landed and committed', async () => {
  const written = ['src/coverage/status.json', 'src/.cache/store.js'];
  const byShell = ['src/coverage/report.js', 'fixtures/node_modules/left/index.js'];
  const all = [...written, ...byShell];
  const box = await project({
    pieces: [
      piece('01', {
        owns: ['src/', 'fixtures/'],
        checks: [`grep -q good ${all.join(' ')} && ls ${all.join(' ')}`],
      }),
    ],
    scenes: [
      worker('01', [
        writeAll(Object.fromEntries(written.map((path) => [path, 'good\n']))),
        bash(
          `mkdir -p fixtures/node_modules/left src/__pycache__; echo good | tee ${byShell.join(' ')} src/__pycache__/a.pyc`,
        ),
      ]),
      CLEAN,
    ],
  });
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.git('ls-files', 'src', 'fixtures').split('\n')).toEqual(all.toSorted());
});

test('where git ignores such folders, the files still outlive their worktree', async () => {
  const paths = ['src/coverage/report.js', 'fixtures/node_modules/left/index.js'];
  const box = await project({
    pieces: [piece('01', { owns: ['src/', 'fixtures/'] })],
    files: { '.gitignore': 'coverage/\nnode_modules/\n' },
    scenes: [
      worker('01', [
        good('01'),
        bash(`mkdir -p src/coverage fixtures/node_modules/left; echo x | tee ${paths.join(' ')}`),
      ]),
    ],
  });
  await box.start('01', '--worktree');
  expect(paths.map(box.read)).toEqual(['x\n', 'x\n']);
});

test("the proof gets the user's own local files, and nothing that a worker in the checkout made", async () => {
  const box = await project({
    pieces: [piece('01', { checks: ['grep -q good src/01.txt && cat .env sample.csv'] })],
    files: { '.gitignore': '.env\nout/\n', '.env': 'KEY=1' },
    scenes: [worker('01', [good('01'), bash('mkdir out; touch out/made')]), CLEAN],
  });
  box.write('sample.csv', 'untracked');
  await box.start('01');
  expect((await box.do('run')).stdout).toContain('Proven: 1 check passes');

  await box.do('set', '01', '--check', 'grep -q good src/01.txt && cat out/made');
  await box.do('check', '01');
  expect((await box.do('prove')).exitCode).toBe(1);
  expect(await box.status()).toMatchObject({ finished: false, next: ['brigade fix proof'] });
});

test("work that needs the user's uncommitted change is not proven, and no fix is paid for", async () => {
  const box = await project({
    pieces: [piece('01', { checks: ['grep -q good src/01.txt && grep -q on flag.txt'] })],
    files: { 'flag.txt': 'off\n' },
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  box.write('flag.txt', 'on\n');
  expect(await box.do('run')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('It passes with what you have not committed of flag.txt'),
  });
  expect(modelsOf(box, 'fix')).toEqual([]);

  box.git('commit', '-qm', 'Turn it on', 'flag.txt');
  expect((await box.do('prove')).exitCode).toBe(0);
  expect((await box.status()).finished).toBe(true);
  box.git('commit', '-qm', 'More', '--allow-empty');
  expect(await box.status()).toMatchObject({ finished: false, next: ['brigade prove'] });
});

test('a job carried by hand is proven as it is finished', async () => {
  const box = await usesIgnoredSource();
  await box.start('01');
  await box.do('review');
  expect(await box.do('finish', '--commit')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Not proven'),
  });
  expect(box.exists('.brigade/plan.md')).toBe(true);
});

test("a review's fix has to pass the project checks too", async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: ['! grep -rs bad src'] },
    scenes: [
      worker('01', [good('01')]),
      reviewer('1. src/01.txt:1 Terse.\n\nVERDICT: DEFECTS'),
      worker('fix-final', [bash('echo bad >> src/01.txt')], {}),
    ],
  });
  await box.start('01');
  await box.do('review');
  expect((await box.do('fix')).exitCode).toBe(1);
  expect(box.heard('src/01.txt:bad')).not.toEqual([]);
});

test.each(
  sample([
    ['in a worktree', ['run']],
    ['in the checkout', ['start', '01']],
  ]),
)('the lock file that setup updates for a piece %s is committed with it', async (_, first) => {
  const box = await project({
    pieces: [piece('01', { owns: ['package.json'], checks: ['node -e "require(\'left\')"'] })],
    files: {
      ...scripts({}),
      '.npmrc': OFFLINE,
      '.gitignore': 'node_modules\n',
      'left/package.json': '{ "name": "left", "version": "1.0.0" }',
      'left/index.js': '',
    },
    scenes: [worker('01', [bash('npm pkg set dependencies.left=file:left')]), CLEAN],
  });
  await box.run('sh', ['-c', 'npm install && git add . && git commit -qm Lock']);
  await box.do(...first);
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.git('status', '--porcelain')).toBe('');
  expect(JSON.parse(box.read('package-lock.json')).name).toBe('project');
  expect(await inClone(box, 'npm ci && node -e "require(\'left\')"')).toBe(0);
});

test('two pieces that change a lock file in a subfolder both keep their change', async () => {
  const adds = (id) =>
    worker(id, [write(`web/p${id}/package.json`, `{ "name": "p${id}", "version": "1.0.0" }`)]);
  const box = await project({
    pieces: ['01', '02'].map((id) =>
      piece(id, {
        owns: [`web/p${id}/`],
        checks: [`node -p "require('./web/node_modules/p${id}/package.json')"`],
      }),
    ),
    files: {
      'web/package.json': '{ "name": "web", "workspaces": ["p*"] }',
      'web/.npmrc': OFFLINE,
      '.gitignore': 'node_modules\n',
    },
    scenes: [adds('01'), adds('02'), CLEAN],
  });
  await box.run('sh', ['-c', 'cd web && npm install && git add . && git commit -qm Lock']);
  expect((await box.do('run')).exitCode).toBe(0);
  expect((await box.status()).pieces).toMatchObject(
    Array(2).fill({ status: 'verified', attempts: { length: 1 } }),
  );
  expect(await inClone(box, 'cd web && npm ci && test -L node_modules/p01 -a -L node_modules/p02')).toBe(0);
  expect(box.git('status', '--porcelain')).toBe('');
});

test('a job done in one session that deletes the failing test is unproven', async () => {
  const review = '# Review: final\n\n## Goal\n> Double it\n\n## Your review\nRun `npm test`.\n';
  const box = await project({
    files: {
      ...scripts({ test: 'node --test' }),
      'a.js': 'exports.n = 1;\n',
      'test/a.test.js':
        "require('node:test')('is one', () => require('assert').equal(require('../a').n, 1));\n",
    },
    scenes: [
      planner([
        bash('echo "exports.n = 2;" > a.js; rm test/a.test.js'),
        write('.brigade/prompts/review-final.md', review),
      ]),
      CLEAN,
    ],
  });
  expect((await box.do('run', 'Double it', '--here')).stdout).toContain('leave it unproven');
  expect(box.heard(/unproven[^]*test\/a.test.js/)).not.toEqual([]);
});

test('with worktrees turned off, a check that needs what a worker left in the checkout is still not proven', async () => {
  const box = await project({
    pieces: [piece('01', { checks: ['grep -q good src/01.txt && cat out/made'] })],
    config: { worktrees: false },
    files: { '.gitignore': 'out/\n' },
    scenes: [worker('01', [good('01'), bash('mkdir out; touch out/made')]), CLEAN],
  });
  expect(await box.do('run')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Not proven') });
});

test('a setup that has always failed is not held against a job that is carried by hand', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2 })],
    config: { setup: 'false' },
    scenes: [worker('01', [good('01')]), worker('02', [good('02')])],
  });
  await box.start('01');
  expect((await box.start('02')).exitCode).toBe(0);
});

const FIX_GIVES_UP = [{ when: 'Do brigade fix', steps: [say('Should I publish it?')] }, planner([])];

test('a weakened check keeps a run from being green', async () => {
  const box = await project({
    pieces: [piece('01', { owns: ['src/', 'package.json'] })],
    files: { ...scripts({ test: 'test ! -e src/01.txt' }) },
    scenes: [worker('01', [good('01'), bash('npm pkg set scripts.test="exit 0"')]), CLEAN],
  });
  expect(await box.do('run')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Piece 01: It has weakened a check'),
  });
});

test('a check that passes only in the checkout does not cover for source that git ignores', async () => {
  const box = await project({
    pieces: [piece('01', { owns: ['src/'], checks: ['npm test'] })],
    files: {
      '.gitignore': 'lib/\n',
      'src/main.js': '',
      ...scripts({ test: 'test -d .git && node src/main.js' }),
    },
    scenes: [
      worker('01', [
        bash('echo "require(\'./lib/util\')" > src/main.js; mkdir src/lib; touch src/lib/util.js'),
      ]),
      CLEAN,
      ...FIX_GIVES_UP,
    ],
  });
  expect(await box.do('run')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Not proven') });
});

test('the proof lacks a package that a worker installed and did not declare', async () => {
  const packages = '.venv/lib/python3/site-packages';
  const box = await project({
    pieces: [
      piece('01', { checks: [`grep -q good src/01.txt && cat ${packages}/old.py ${packages}/new.py`] }),
    ],
    files: { '.gitignore': '.venv/\n', '.venv/pyvenv.cfg': '', [`${packages}/old.py`]: '' },
    scenes: [worker('01', [good('01'), bash(`touch ${packages}/new.py`)]), CLEAN, ...FIX_GIVES_UP],
  });
  await box.start('01');
  expect((await box.do('run')).exitCode).toBe(1);
  expect(box.read('.brigade/prompts/fix-proof.md')).toMatch(/cat: \S*new.py: No such file/);
  expect(box.read('.brigade/prompts/fix-proof.md')).not.toMatch(/old.py: No such file/);
});

test('an ignored file that a check writes to is given as it was before the job', async () => {
  const box = await project({
    pieces: [
      piece('01', { checks: ['grep -q good src/01.txt && grep -q seeded dev.db && echo row >> dev.db'] }),
    ],
    files: { '.gitignore': '*.db\n', 'dev.db': 'seeded\n' },
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  await box.start('01');
  expect((await box.do('run')).stdout).toContain('Proven: 1 check passes');
});

test('a lock file that was stale before is committed with the piece that changes its manifest', async () => {
  const box = await project({
    pieces: [piece('01', { owns: ['package.json'], checks: ['npm run hello'] })],
    files: { ...scripts({}, { name: 'shop', version: '1.0.0' }), '.npmrc': OFFLINE },
    scenes: [worker('01', [bash('npm pkg set scripts.hello=true')]), CLEAN],
  });
  await box.run('sh', ['-c', 'npm install && npm pkg set version=1.1.0 && git add . && git commit -qm Lock']);
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.git('status', '--porcelain')).toBe('');
});
