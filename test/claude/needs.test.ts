import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { CLEAN, good, jobFiles, latch, piece, planner, project, scripts, worker } from '../support/job';

const adder = (id, more) => piece(id, { adds: '`index.txt`', needs: 'none', ...more });
const addLine = (id) => bash(`echo 'use ${id}' >> index.txt`);

test('a run goes on past a parked piece, plans beside its workers, and merges their lines in one index', async () => {
  const pieces = [
    adder('01'),
    adder('02'),
    piece('03', { needs: 'none' }),
    adder('04', { wave: 2, needs: '02' }),
    piece('05', { wave: 2, needs: '03', prompt: false }),
  ];
  const { '.brigade/prompts/04-part.md': prompt, ...files } = jobFiles(pieces);
  const slow = latch(addLine('01'));
  const box = await project({
    files: { ...files, 'index.txt': 'top\n' },
    scenes: [
      worker('01', [good('01'), slow.step]),
      // It changes a line that is there, and puts it back when it is told.
      {
        ...worker('02', []),
        steps: [
          ...worker('02', [good('02'), bash("printf 'TOP\\nuse 02\\n' > index.txt")]).steps,
          bash("printf 'top\\nuse 02\\n' > index.txt"),
          say('Mended.'),
        ],
      },
      { when: 'piece 03', steps: [say('Shall I publish the package to npm?')] },
      planner([write('.brigade/prompts/04-part.md', prompt)]),
      worker('04', [good('04'), addLine('04')]),
    ],
  });
  const running = box.do('run');
  await until('piece 04 to be committed', () => box.git('log', '--format=%b').includes('piece 04'), 120_000);
  slow.open();
  expect((await running).exitCode).toBe(1);
  const { pieces: found } = await box.status();
  expect(found.map(({ status }) => status)).toEqual([
    'verified',
    'verified',
    'blocked',
    'verified',
    'waiting',
  ]);
  expect(found.flatMap(({ changedSince }) => changedSince)).toEqual([]);
  expect([
    box.heard('Write the prompts of piece 04 now').length,
    box.heard('In a shared file').length,
  ]).toEqual([1, 1]);
  expect([box.read('index.txt'), box.git('status', '--porcelain')]).toEqual([
    'top\nuse 02\nuse 04\nuse 01\n',
    '',
  ]);
  for (const { id, commit } of found.filter(({ commit }) => commit))
    expect(box.git('show', '--format=', commit, '--', 'index.txt').match(/^[+-]\w.*/gm)).toEqual([
      `+use ${id}`,
    ]);
});

test("by hand, each piece's lines in a shared file are committed and undone alone, and more is a stray", async () => {
  const slow = latch(addLine('01'));
  const box = await project({
    pieces: [adder('01'), adder('02'), adder('03')],
    files: { 'index.txt': 'top\n' },
    scenes: [
      worker('01', [good('01'), slow.step]),
      worker('02', [good('02'), addLine('02')]),
      worker('03', [good('03'), bash('echo mine > index.txt')]),
    ],
  });
  const first = box.start('01', '--worktree');
  await slow.reached;
  await box.start('02', '--worktree');
  slow.open();
  await first;
  expect((await box.do('commit', '01')).stderr).toContain('Commit piece 02 first');
  for (const id of ['02', '01']) expect((await box.do('commit', id)).exitCode).toBe(0);
  expect(['HEAD~', 'HEAD'].map((commit) => box.git('show', `${commit}:index.txt`))).toEqual([
    'top\nuse 02',
    'top\nuse 02\nuse 01',
  ]);
  expect((await box.do('undo', '02')).exitCode).toBe(0);
  expect([box.read('index.txt'), (await box.piece('01')).status]).toEqual(['top\nuse 01\n', 'verified']);
  await box.start('03');
  expect((await box.piece('03')).strays).toEqual(['index.txt']);
});

test('worktrees take over an install, unless a worker has changed it', async () => {
  const dependency = { name: 'slow', version: '1.0.0', scripts: { postinstall: 'echo >> "$HOME/installs"' } };
  const needsIt = (id, wave) =>
    piece(id, { wave, checks: [`grep -q good src/${id}.txt && grep -qx whole node_modules/slow/part`] });
  const box = await project({
    pieces: [needsIt('01', 1), needsIt('02', 2)],
    files: {
      ...scripts({}, { dependencies: { slow: 'file:slow-1.0.0.tgz' } }),
      'slow/package.json': JSON.stringify(dependency),
      'slow/part': 'whole\n',
      '.gitignore': 'node_modules/\n',
    },
    scenes: [
      worker('01', [good('01')]),
      worker('02', [good('02'), bash('echo patched >> node_modules/slow/part')]),
      CLEAN,
    ],
  });
  await box.run('npm', ['pack', './slow']);
  await box.run('npm', ['install', '--package-lock-only']);
  box.git('add', '--all');
  box.git('commit', '--message', 'Add a dependency');
  expect((await box.do('run')).exitCode).toBe(0);
  // One install serves the baseline, both pieces and the first wave's checks. The second wave's need another.
  expect(box.read(`${box.home}/installs`)).toHaveLength(2);
  expect((await box.run('ls', [`${box.home}/.local/share/brigade/worktrees`])).stdout).toBe('');
});
