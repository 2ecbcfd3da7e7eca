import { expect, test } from 'vitest';
import { exampleFiles, exampleScenes } from '../../demo/example.mjs';
import { say } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { good, piece, project, worker } from '../support/job';

test('a whole job goes through the command line', async () => {
  const box = await project({ files: exampleFiles(), scenes: exampleScenes() });
  const reached = (when) => [
    ...new Set(
      box.model.requests.filter((r) => r.scene === when).map((r) => `${r.model.split('-')[1]} ${r.effort}`),
    ),
  ];

  expect(await box.do('plan', 'Split the bill')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Next: brigade start 01'),
  });
  expect(box.model.requests[0].text).toContain('Split or not');
  expect((await box.brigade(['owner', 'split.mjs', '--json'], { cwd: 'src' })).stdout).toMatch(
    /"split.mjs": \[\s+"01"/,
  );

  expect((await box.start('1')).exitCode).toBe(0);
  expect(reached('Do brigade piece 01')).toEqual(['opus medium']);

  const failed = await box.start('02');
  expect(failed).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('14.05') });
  expect(await box.piece('02')).toMatchObject({ status: 'failed', reported: 'done' });
  expect(
    box.model.requests.filter((r) => r.last.includes('Brigade ran your check and it failed')),
  ).toHaveLength(2);

  expect((await box.start('02')).exitCode).toBe(0);
  expect(reached('Do brigade piece 02')).toEqual(['haiku low', 'sonnet medium']);
  expect(box.model.requests.at(-1).text).toContain('An earlier attempt left its work in place');
  expect((await box.piece('02')).attempts).toEqual([
    { model: 'haiku', outcome: 'failed' },
    { model: 'sonnet', outcome: 'passed' },
  ]);

  expect((await box.do('next')).exitCode).toBe(0);
  expect(box.model.requests.at(-1).text).toContain('Brigade digest of this job');
  expect((await box.start('03')).exitCode).toBe(1);
  expect(await box.piece('03')).toMatchObject({ status: 'failed', strays: ['src/split.mjs'] });
  expect((await box.do('check', '03')).exitCode).toBe(1);
  await box.do('revert', '03');
  expect(await box.piece('03')).toMatchObject({ status: 'verified', strays: [] });

  expect(await box.do('review')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('VERDICT: DEFECTS'),
  });
  expect(reached('Do brigade review final')).toEqual(['opus high']);
  expect((await box.status()).reviews).toMatchObject([
    {
      id: 'final',
      verdict: 'DEFECTS',
      fixModel: 'sonnet',
      defects: [{ file: 'src/split.mjs', line: 3 }, { file: 'src/format.mjs', line: 2 }, { file: null }],
    },
  ]);

  expect((await box.do('fix')).exitCode).toBe(0);
  expect((await box.do('fix')).stderr).toContain('already verified');
  const fixed = await box.status();
  expect(fixed.finished).toBe(true);
  expect(fixed.pieces.map((piece) => [piece.status, piece.changedSince])).toEqual(
    Array(3).fill(['verified', []]),
  );

  expect((await box.do('review')).exitCode).toBe(0);
  expect(box.read('.brigade/reviews/final.md')).toContain('VERDICT: CLEAN');
  expect(box.read('.brigade/reviews/earlier/final.md')).toContain('VERDICT: DEFECTS');
});

test('at a terminal, start asks for trust and opens a chat that is checked when it reports', async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')])] });
  const terminal = box.terminal('brigade', ['start', '01']);
  await until('the trust question', () => terminal.screen().includes('Trust this folder?'));
  terminal.type('y');
  terminal.press('Enter');
  await until('the result in the chat', () => terminal.screen().includes('Piece 01: verified'), 60_000);
  expect(await box.piece('01')).toMatchObject({
    status: 'verified',
    ranOn: expect.stringContaining('sonnet'),
  });
});

test('a review without a verdict is asked once, keeps its findings, and is never CLEAN', async () => {
  const findings = '1. `src/01.txt:1` is too short.';
  const box = await project({
    pieces: [piece('01')],
    scenes: [
      worker('01', [good('01')]),
      { when: 'Do brigade review', steps: [say('Looks clean to me.'), say('I would rather not say.')] },
      { when: 'Do brigade review', steps: [say(findings), say('VERDICT: DEFECTS')] },
    ],
  });
  await box.start('01');
  expect((await box.do('review')).exitCode).toBe(1);
  expect(await box.status()).toMatchObject({
    reviews: [{ verdict: null }],
    finished: false,
    next: ['brigade review'],
  });
  expect((await box.do('fix')).stderr).toContain('no verdict');
  await box.do('review');
  expect((await box.status()).reviews).toMatchObject([
    { verdict: 'DEFECTS', defects: [{ file: 'src/01.txt', line: 1 }] },
  ]);
});
