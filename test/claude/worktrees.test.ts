// A worktree behaves like the checkout, or no piece is put in one.
import { chmodSync, mkdirSync, readlinkSync, truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash } from '../../tools/steps.mjs';
import { CLEAN, good, jobFiles, modelsOf, piece, project, scripts, worker } from '../support/job';

/** One piece whose check also needs `needs`. */
const needing = (needs, more = {}) =>
  project({
    pieces: [piece('01', { checks: [`grep -q good src/01.txt && ${needs}`] })],
    scenes: [worker('01', [good('01')]), CLEAN],
    ...more,
  });

const placeOf = (box) => box.model.requests.find(({ scene }) => scene?.includes('piece')).cwd;

async function goesThroughInWorktree(box, options) {
  const { exitCode, stdout } = await box.brigade(['run', '--yes'], options);
  expect({ exitCode, stdout }).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/Proven: [^.]*\.\n/),
  });
  expect(await box.status()).toMatchObject({
    pieces: [{ status: 'verified', remarks: [], attempts: [{ model: 'sonnet' }] }],
    noWorktrees: null,
  });
  expect(placeOf(box)).not.toBe(box.dir);
  expect(box.git('status', '--porcelain', '--untracked-files=no')).toBe('');
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
}

test('the only lock file is in web/', async () => {
  const box = await needing('cd web && node -e "require(\'left\')"', {
    files: {
      'web/package.json': '{ "name": "web", "dependencies": { "left": "file:left" } }',
      'web/left/package.json': '{ "name": "left", "version": "1.0.0" }',
      'web/left/index.js': '',
      'web/.npmrc': 'offline=true\naudit=false\n',
      '.gitignore': 'node_modules\n',
    },
  });
  await box.run('sh', ['-c', 'cd web && npm install && git add . && git commit -qm Lock']);
  await goesThroughInWorktree(box);
});

test('the project needs folders beside it, which outlive the worktree', async () => {
  const box = await needing('cat ../shared/a ../../tools/b');
  box.write('../shared/a', 'a');
  box.write('../../tools/b', 'b');
  await goesThroughInWorktree(box);
  expect([box.read('../shared/a'), box.read('../../tools/b')]).toEqual(['a', 'b']);
});

test('a check needs a large untracked file, ignored ones, and packages that no lock file names', async () => {
  const box = await needing('test -s big.bin && cat .env data/a.csv && node -e "require(\'left\')"', {
    files: {
      '.gitignore': '.env\ndata/\nnode_modules/\n',
      '.env': 'A=1',
      'data/a.csv': '',
      'node_modules/left/index.js': '',
    },
  });
  box.write('big.bin', '');
  truncateSync(`${box.dir}/big.bin`, 22 * 1024 ** 2);
  await goesThroughInWorktree(box);
  expect(box.git('cat-file', '--batch-all-objects', '--batch-check')).not.toContain(String(22 * 1024 ** 2));
});

test('a sparse checkout whose cone lacks .brigade/', async () => {
  const box = await project({
    files: { 'src/start.txt': '', 'far/away.txt': 'far\n' },
    scenes: [worker('01', [bash('cat .brigade/prompts/01-part.md && echo good > src/01.txt')]), CLEAN],
  });
  box.git('sparse-checkout', 'set', 'src');
  for (const [path, text] of Object.entries(jobFiles([piece('01')]))) box.write(path, text);
  await goesThroughInWorktree(box);
  expect([box.git('show', 'HEAD:far/away.txt'), box.exists('far'), box.exists('.brigade/plan.md')]).toEqual([
    'far',
    false,
    true,
  ]);
});

test('a git-crypt repository', async () => {
  const box = await needing('grep -q plain secret.key');
  box.write('.gitattributes', '*.key filter=git-crypt diff=git-crypt\n');
  box.write('secret.key', 'plain\n');
  expect((await box.run('sh', ['-c', 'git-crypt init && git add . && git commit -qm Secret'])).exitCode).toBe(
    0,
  );
  await goesThroughInWorktree(box);
  expect(box.git('cat-file', 'blob', 'HEAD:secret.key')).not.toContain('plain');
  expect(box.exists('.git/git-crypt/keys/default')).toBe(true);
});

test("a data folder with a space in its path, as macOS has, does not break Make's CURDIR", async () => {
  const box = await needing('make here', { files: { Makefile: 'here:\n\ttest -f $(CURDIR)/Makefile\n' } });
  await goesThroughInWorktree(box, { env: { XDG_DATA_HOME: `${box.home}/Application Support` } });
});

test("a program that PATH finds in the checkout is the worktree's own", async () => {
  const box = await project({
    pieces: [piece('01', { owns: ['bin/tool'], checks: ['tool | grep -q good'] })],
    files: { 'bin/tool': '#!/bin/sh\necho old\n' },
    scenes: [worker('01', [bash("printf '#!/bin/sh\\necho good\\n' > bin/tool")]), CLEAN],
  });
  chmodSync(`${box.dir}/bin/tool`, 0o755);
  box.git('commit', '-qam', 'Runnable');
  await goesThroughInWorktree(box, { env: { PATH: `${box.dir}/bin:${box.env.PATH}` } });
});

test.each([
  [
    'a project check',
    { files: scripts({ test: 'git symbolic-ref HEAD' }) },
    '`npm test` works there, and fails in a worktree',
  ],
  ['setup', { config: { setup: 'test -d .git' } }, 'Setup fails in a worktree'],
])(
  'where %s works only in the checkout, pieces work there one at a time, and it says why',
  async (_, more, why) => {
    const box = await project({
      pieces: [piece('01'), piece('02')],
      scenes: [worker('01', [good('01')]), worker('02', [good('02')]), CLEAN],
      ...more,
    });
    expect(await box.do('run')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining(why) });
    const requests = box.model.requests.filter(({ scene }) => scene?.includes('piece'));
    expect(new Set(requests.map(({ cwd }) => cwd))).toEqual(new Set([box.dir]));
    expect(requests.map(({ scene }) => scene)).toEqual(requests.map(({ scene }) => scene).toSorted());
    expect(box.read('.brigade/report.md')).toContain(why);
  },
);

test("a piece's check that misses what a worktree was not given is done again in the checkout, on the same model", async () => {
  const box = await needing('cat third/data.txt', { files: { '.gitignore': 'third/\n' } });
  mkdirSync(`${box.dir}/third`);
  box.git('init', '-q', 'third');
  box.write('third/data.txt', 'data');
  expect(await box.do('run')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Passes only in your checkout'),
  });
  expect(new Set(modelsOf(box, 'piece'))).toEqual(new Set(['sonnet']));
  expect((await box.status()).noWorktrees).toContain('third/data.txt');
});

test('a worker is given its checks one a line, and asked to run them', async () => {
  const box = await project({
    pieces: [piece('01', { checks: ['test -s src/01.txt', 'grep -q good src/01.txt'] })],
    scenes: [worker('01', [good('01')])],
  });
  await box.start('01');
  expect(box.model.requests[0].text).toMatch(
    /Run each check yourself[^]*Your checks:\ntest -s src\/01.txt\ngrep -q good src\/01.txt\n/,
  );
});

test("a setup that installs hooks in a worktree leaves the user's hooks and git settings as they were", async () => {
  const install =
    'ln -sf "$PWD/hook.sh" "$(git rev-parse --git-path hooks)/pre-commit" && git config shop.at "$PWD"';
  const box = await needing('true', { config: { setup: install }, files: { 'hook.sh': '#!/bin/sh\n' } });
  await box.run('sh', ['-c', `mkdir -p .git/hooks && ${install}`]);
  await goesThroughInWorktree(box);
  expect([readlinkSync(`${box.dir}/.git/hooks/pre-commit`), box.git('config', 'shop.at')]).toEqual([
    `${box.dir}/hook.sh`,
    box.dir,
  ]);
});

test("a check that makes an editable install leaves the user's environment pointing at their checkout", async () => {
  const pth = 'venv/lib/python3/site-packages/shop.pth';
  const box = await needing(`echo "$PWD/lib" > ${pth}`, {
    files: { '.gitignore': 'venv/\n', 'venv/pyvenv.cfg': '', [pth]: '' },
  });
  await goesThroughInWorktree(box);
  expect(box.read(pth)).toBe(`${box.dir}/lib\n`);
});

test("the experiments write neither into the user's packages nor into a build folder that they share", async () => {
  const generate =
    'mkdir -p "$CARGO_TARGET_DIR" && cat src/01.txt | tee "$CARGO_TARGET_DIR/out" > node_modules/.made/out';
  const box = await project({
    pieces: [piece('01', { checks: [`${generate} && grep -q good node_modules/.made/out`] })],
    files: { '.gitignore': 'node_modules/\n', 'node_modules/.made/out': 'old\n', 'src/01.txt': 'old\n' },
    scenes: [worker('01', [bash('echo good > src/01.txt')])],
  });
  const env = { CARGO_TARGET_DIR: `${box.root}/target` };
  expect((await box.brigade(['start', '01', '--yes'], { env })).exitCode).toBe(0);
  expect([box.read('node_modules/.made/out'), box.read(`${box.root}/target/out`)]).toEqual([
    'good\n',
    'good\n',
  ]);
});
