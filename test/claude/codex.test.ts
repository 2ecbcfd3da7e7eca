import { expect, test } from 'vitest';
import { bash, report, say } from '../../tools/model.mjs';
import { CLEAN, good, modelsOf, piece, planUsage, project, survivorsOf, worker } from '../support/job';

const byCodex = (when, steps) => ({ when, model: 'codex', steps });
const byClaude = (scene) => ({ ...scene, model: 'claude' });

test('Codex gets nothing until it is turned on', async () => {
  const box = await project({
    codex: true,
    pieces: [piece('01')],
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  expect((await box.do('run')).stdout).toContain('Installed, and off');
  expect(modelsOf(box, 'review')).toEqual(['opus']);
});

test('Codex reviews in a read-only sandbox, and is asked once for its verdict', async () => {
  const steps = [bash('echo x > src/01.txt'), say('1. src/01.txt:1 is terse.'), say('VERDICT: DEFECTS')];
  const box = await project({
    codex: true,
    pieces: [piece('01')],
    scenes: [
      worker('01', [good('01')]),
      byCodex('Do brigade review', steps),
      worker('fix-final', [bash('echo more >> src/01.txt')]),
    ],
  });
  expect((await box.do('run', '--codex')).exitCode).toBe(0);
  expect(box.read('src/01.txt')).toBe('good\nmore\n');
  expect((await box.status()).reviews).toMatchObject([
    { verdict: 'DEFECTS', defects: [{ file: 'src/01.txt' }] },
  ]);
});

test('where Codex fails, Opus reviews', async () => {
  const broken = byCodex('Do brigade review', [{ status: 400, again: true }]);
  const box = await project({
    codex: true,
    pieces: [piece('01')],
    scenes: [worker('01', [good('01')]), broken, byClaude(CLEAN)],
  });
  expect((await box.do('run', '--codex')).exitCode).toBe(0);
  expect([...new Set(modelsOf(box, 'review'))]).toEqual(['codex', 'opus']);
});

test("while Claude's window is spent Codex builds a sonnet piece under the same audit, and an opus piece waits", async () => {
  const work = [
    bash('mkdir -p src; echo good > src/02.txt; echo x > stray.txt'),
    report('02'),
    say('Done.'),
    bash('rm stray.txt'),
    say('Done.'),
  ];
  const box = await project({
    codex: true,
    subscriber: true,
    pieces: [piece('01'), piece('02', { wave: 2 }), piece('03', { wave: 2, model: 'opus' })],
    scenes: [
      worker('01', [{ ...good('01'), headers: planUsage(0.97, Date.now() + 3_600_000) }]),
      byCodex('Do brigade piece 02', work),
    ],
  });
  await box.do('run', '--codex', '--until', '10m');
  expect((await box.status()).pieces).toMatchObject([
    {},
    { status: 'verified', ranOn: 'codex' },
    { status: 'ready' },
  ]);
  expect(box.heard('do not own: stray.txt')).toMatchObject([{ cwd: expect.stringContaining('worktrees') }]);
  expect([box.git('show', 'HEAD:src/02.txt'), box.exists('stray.txt'), survivorsOf(box)]).toEqual([
    'good',
    false,
    [],
  ]);
});
