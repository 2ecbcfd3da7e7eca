import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, edit, report, write } from '../../tools/steps.mjs';
import { bad, good, latch, piece, project, worker } from '../support/job';
import { leaveUsersWork, USERS_FILES, worktreesOf } from '../support/users-work';

const IDS = ['01', '02', '03'];
const LINES = 'a\nb\nc\nd\ne\nf\ng\n';

test("three pieces run side by side and land, and the user's work is byte for byte the same", async () => {
  const latches = IDS.map((id) => latch(good(id)));
  const look = (id) =>
    bash(
      `echo "- ${id} saw $(cat edited.txt) $(cat .env) $(cat set-up.secret) in slot $BRIGADE_SLOT" >> .brigade/context.md`,
    );
  const box = await project({
    pieces: IDS.map((id) => piece(id)),
    config: { setup: 'echo ready > set-up.secret' },
    files: {
      ...USERS_FILES,
      '.gitignore': '*.secret\n.env\n',
      '.worktreeinclude': '.env\n',
      '.env': 'KEY=1',
    },
    scenes: IDS.map((id, index) => worker(id, [latches[index].step, look(id)])),
  });
  const usersWork = leaveUsersWork(box);
  const [before, index] = [usersWork(), readFileSync(join(box.dir, '.git/index'))];

  const run = box.do('start', '--wave', '1');
  const places = (await Promise.all(latches.map(({ reached }) => reached))).map(({ cwd }) => cwd);
  expect(new Set(places).size).toBe(3);
  expect(places.filter((cwd) => cwd.startsWith(box.dir))).toEqual([]);
  for (const { open } of latches) open();
  expect((await run).exitCode).toBe(0);

  expect(await box.status()).toMatchObject({
    pieces: IDS.map(() => ({ status: 'verified' })),
    waves: [{ together: 'passed' }],
  });
  expect(readFileSync(join(box.dir, '.git/index'))).toEqual(index);
  expect(usersWork()).toEqual(before);
  for (const id of IDS) {
    expect(box.read('.brigade/context.md')).toContain(
      `- ${id} saw edited KEY=1 ready in slot ${Number(id)}\n`,
    );
    expect(box.read('.brigade/progress.md')).toContain(`## Piece ${id}: work`);
  }
  expect([worktreesOf(box), places.filter(box.exists)]).toEqual([[], []]);
});

test("the user's newer commit is merged with, and a conflict changes nothing and can be redone", async () => {
  const latches = ['01', '02'].map((id) => latch(edit(`src/${id}.txt`, 'g', 'good')));
  const box = await project({
    pieces: [piece('01'), piece('02')],
    files: { 'src/01.txt': LINES, 'src/02.txt': LINES },
    scenes: [
      worker('01', [latches[0].step]),
      worker('02', [latches[1].step]),
      worker('02', [bash('echo good >> src/02.txt')]),
    ],
  });
  const run = box.do('start', '--wave', '1');
  await Promise.all(latches.map(({ reached }) => reached));
  box.write('src/01.txt', LINES.replace('a', 'mine'));
  box.write('src/02.txt', LINES.replace('g', 'mine'));
  box.git('commit', '-am', 'Mine');
  for (const { open } of latches) open();
  await run;
  expect(box.read('src/01.txt')).toBe(LINES.replace('a', 'mine').replace('g', 'good'));
  expect(box.read('src/02.txt')).toBe(LINES.replace('g', 'mine'));
  expect(await box.piece('02')).toMatchObject({ status: 'conflict' });

  await box.start('02');
  expect(box.read('src/02.txt')).toBe(`${LINES.replace('g', 'mine')}good\n`);
  expect(await box.piece('02')).toMatchObject({ status: 'verified', attempts: [{ model: 'sonnet' }] });
  expect(worktreesOf(box)).toEqual([]);
});

test('pieces that fail only together get one fix, also in a repository with no commits', async () => {
  const alone = 'test $(cat src/*.txt | wc -l) -lt 2';
  const box = await project({
    commit: false,
    pieces: [piece('01', { checks: [alone] }), piece('02')],
    scenes: [
      worker('01', [good('01')]),
      worker('02', [good('02')]),
      worker('fix-wave-1', [write('src/01.txt', '')]),
    ],
  });
  expect((await box.do('start', '--wave', '1')).exitCode).toBe(1);
  expect(await box.status()).toMatchObject({
    waves: [{ together: 'failed' }],
    next: ['brigade fix --wave 1'],
    waiting: [{ task: null, text: `Wave 1 fails with all its work in place: ${alone}` }],
  });
  expect((await box.do('fix', '--wave', '1')).exitCode).toBe(0);
  expect(await box.status()).toMatchObject({ waves: [{ together: 'passed' }], next: ['brigade review'] });
});

test('a lock file that two pieces changed is regenerated', async () => {
  const adds = (id) =>
    worker(id, [
      write(`packages/p${id}/package.json`, `{ "name": "p${id}", "version": "1.0.0" }`),
      bash('npm install'),
    ]);
  const box = await project({
    pieces: ['01', '02'].map((id) =>
      piece(id, { owns: [`packages/p${id}/`], checks: [`test -L node_modules/p${id}`] }),
    ),
    files: {
      'package.json': '{ "name": "shop", "workspaces": ["packages/*"] }',
      '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
    },
    scenes: [adds('01'), adds('02')],
  });
  await box.run('npm', ['install']);
  expect((await box.do('start', '--wave', '1')).exitCode).toBe(0);
  expect(Object.keys(JSON.parse(box.read('package-lock.json')).packages)).toEqual([
    '',
    'node_modules/p01',
    'node_modules/p02',
    'packages/p01',
    'packages/p02',
  ]);
});

test("a landing never overwrites the user's ignored file", async () => {
  const next = latch(report('01'));
  const box = await project({
    pieces: [piece('01', { owns: ['src/'] })],
    scenes: [worker('01', [good('01'), write('src/local.cfg', 'theirs'), next.step])],
  });
  const run = box.start('01', '--worktree');
  await next.reached;
  box.write('.gitignore', '*.cfg\n');
  box.write('src/local.cfg', 'mine');
  next.open();
  await run;
  expect(await box.piece('01')).toMatchObject({
    status: 'conflict',
    note: expect.stringContaining('src/local.cfg'),
  });
  expect([box.read('src/local.cfg'), box.read('src/01.txt')]).toEqual(['mine', null]);
});

test('Commit takes just the piece, with hooks and signing, and a failure of either loses nothing', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02')],
    files: { ...USERS_FILES, 'src/01.txt': LINES },
    scenes: [worker('01', [edit('src/01.txt', 'g', 'good')]), worker('02', [good('02')])],
  });
  const usersWork = leaveUsersWork(box);
  box.write('src/01.txt', LINES.replace('a', 'mine'));
  const before = usersWork();
  await box.do('start', '--wave', '1');
  const hook = (script) => {
    box.write('.git/hooks/pre-commit', `#!/bin/sh\n${script}\n`);
    chmodSync(join(box.dir, '.git/hooks/pre-commit'), 0o755);
  };
  hook('echo lint says no; exit 1');
  expect(await box.do('commit', '01')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('lint says no'),
  });
  hook('mkdir "$HOME/busy" && sleep 0.3 && rmdir "$HOME/busy"');
  box.git('config', 'gpg.program', 'false');
  box.git('config', 'commit.gpgSign', 'true');
  expect((await box.do('commit', '01')).stderr).toContain('sign');
  box.git('config', 'commit.gpgSign', 'false');

  expect(await Promise.all([box.do('commit', '01'), box.do('commit', '02')])).toMatchObject([
    { exitCode: 0 },
    { exitCode: 0 },
  ]);
  expect(box.git('log', '-2', '--format=', '--name-only').split(/\s+/).sort()).toEqual([
    'src/01.txt',
    'src/02.txt',
  ]);
  expect(`${box.git('show', 'HEAD:src/01.txt')}\n`).toBe(LINES.replace('g', 'good'));
  expect(box.read('src/01.txt')).toContain('mine');
  expect(usersWork()).toEqual(before);
});

test('Undo takes out just the piece, keeps a copy, and marks what was built on it', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2 }), piece('03', { wave: 2 })],
    scenes: [worker('01', [good('01')]), worker('02', [good('02')]), worker('03', [bad('03')])],
  });
  await box.start('01');
  await box.do('start', '--wave', '2');
  const copyOf = async (id) =>
    box.git('show', `${/--source=(\w+)/.exec((await box.do('undo', id)).stdout)[1]}:src/${id}.txt`);
  expect(await copyOf('03')).toBe('bad');
  expect(worktreesOf(box)).toEqual([]);
  expect(await copyOf('01')).toBe('good');
  expect([box.read('src/01.txt'), box.read('src/02.txt')]).toEqual([null, 'good\n']);
  expect((await box.status()).pieces).toMatchObject([
    { status: 'ready' },
    { status: 'reported', note: expect.stringContaining('undone') },
    { status: 'waiting' },
  ]);
});

test('commands at once lose nothing, and start a piece only once', async () => {
  const next = latch(good('01'));
  const box = await project({ pieces: [piece('01'), piece('02')], scenes: [worker('01', [next.step])] });
  const paths = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `${name}.txt`);
  await Promise.all(paths.map((path) => box.do('grant', '02', path)));
  expect((await box.piece('02')).owns.toSorted()).toEqual([...paths, 'src/02.txt']);

  const starts = [box.start('01'), box.start('01')];
  expect((await Promise.race(starts)).stderr).toContain('already running');
  expect((await box.start('02')).stderr).toContain('Add --worktree');
  next.open();
  await Promise.all(starts);
  expect((await box.piece('01')).attempts).toHaveLength(1);
});
