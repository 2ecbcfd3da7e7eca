import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { CLEAN, good, hook, jobFiles, latch, piece, planner, project, worker } from '../support/job';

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
          ...worker('02', [good('02'), bash("printf 'mine\\nTOP\\nuse 02\\n' > index.txt")]).steps,
          bash("printf 'mine\\ntop\\nuse 02\\n' > index.txt"),
          say('Mended.'),
        ],
      },
      { when: 'piece 03', steps: [say('Shall I publish the package to npm?')] },
      planner([write('.brigade/prompts/04-part.md', prompt)]),
      worker('04', [good('04'), addLine('04')]),
    ],
  });
  box.write('index.txt', 'mine\ntop\n');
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
    'mine\ntop\nuse 02\nuse 04\nuse 01\n',
    'M index.txt',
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
  expect([box.read('index.txt'), (await box.piece('01')).status]).toEqual(['top\nuse 01\n', 'reported']);
  await box.start('03');
  expect((await box.piece('03')).strays).toEqual(['index.txt']);
});

test("a run commits each piece's lines alone, under a hook that formats the shared file", async () => {
  const box = await project({
    pieces: [adder('01'), adder('02')],
    files: { 'index.txt': 'TOP\n' },
    scenes: [...['01', '02'].map((id) => worker(id, [good(id), addLine(id)])), CLEAN],
  });
  hook(
    box,
    'pre-commit',
    'sleep 1; tr a-z A-Z < index.txt > "$HOME/formatted"; cp "$HOME/formatted" index.txt; git add index.txt',
  );
  expect((await box.do('run')).exitCode).toBe(0);
  for (const { id, commit } of (await box.status()).pieces)
    expect(box.git('show', '--format=', commit, '--', 'index.txt').match(/^[+-]\w.*/gm)).toEqual([
      `+USE ${id}`,
    ]);
  expect(box.git('status', '--porcelain')).toBe('');
});
