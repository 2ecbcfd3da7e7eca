import { expect, test } from 'vitest';
import { bash, report, say, write } from '../../tools/model.mjs';
import { until } from '../../tools/until.mjs';
import {
  CLEAN,
  good,
  jobFiles,
  latch,
  modelsOf,
  piece,
  planner,
  project,
  worker,
  writeAll,
} from '../support/job';

const ok = ({ exitCode, stdout, stderr }) => (expect(exitCode, stdout + stderr).toBe(0), stdout);
const PROMPT = '.brigade/prompts/01-part.md';

test('a remark or an edit reaches a worker before it may stop, and while its check runs', async () => {
  const stops = latch(say('Done.'));
  const waits = 'touch "$HOME/checking"; until test -f "$HOME/go"; do sleep 0.1; done';
  const box = await project({
    pieces: [piece('01', { checks: [`sh wait.sh && grep -q good src/01.txt`] })],
    files: { 'wait.sh': waits },
    scenes: [
      {
        when: 'Do brigade piece 01',
        steps: [
          good('01'),
          report('01'),
          stops.step,
          say('Noted.'),
          bash(`cat ${PROMPT}`),
          write('src/01.txt', 'good and blue\n'),
          say('Done.'),
        ],
      },
    ],
  });
  const run = box.start('01', '--worktree');
  await stops.reached;
  expect(ok(await box.do('tell', '1', 'Mind', 'the gap'))).toContain('before it stops');
  stops.open();
  await until('its check', () => box.exists(`${box.home}/checking`));
  expect(box.heard('Mind the gap')).toHaveLength(1);
  box.write(
    PROMPT,
    box.read(PROMPT).replace('grep -q good', 'grep -q blue').replace('## You own', 'Paint it.\n\n## You own'),
  );
  box.write(`${box.home}/go`, '');
  ok(await run);

  // Once as a message, and once from its worktree's copy.
  expect(box.heard('Paint it.')).toHaveLength(2);
  const { pieces, steering } = await box.status();
  expect(pieces[0]).toMatchObject({
    status: 'verified',
    strays: [],
    checks: [expect.stringContaining('blue')],
  });
  expect(steering.map(({ kind }) => kind)).toEqual(['tell', 'edit']);
  expect((await box.do('tell', '01', 'More')).stderr).toContain('brigade redo 01');
});

test('a change reopens, tells and drops pieces, and a dropped piece leaves the branch', async () => {
  const pieces = [piece('01'), piece('02'), piece('03'), piece('04', { wave: 2 }), piece('05', { wave: 2 })];
  const [fourth, fifth] = [latch(bash('true')), latch(good('05'))];
  const revise = ({ cwd }) => {
    const kept = jobFiles(pieces.slice(0, 4).filter(({ id }) => id !== '02' && id !== '03'));
    const rewritten = (id) => [
      `.brigade/prompts/${id}-part.md`,
      `${kept[`.brigade/prompts/${id}-part.md`]}\n## Build\nPiece ${id} in capitals.\n`,
    ];
    const plan = box.read(`${cwd}/.brigade/plan.md`).replace(/.*\| 0[25] part.*\n/g, '');
    return writeAll({ '.brigade/plan.md': plan, ...Object.fromEntries(['01', '04'].map(rewritten)) });
  };
  const box = await project({
    pieces,
    scenes: [
      worker('01', [good('01')]),
      worker('01', [write('src/01.txt', 'good GOOD\n')]),
      worker('02', [good('02')]),
      worker('03', [good('03')]),
      worker('04', [fourth.step, good('04')]),
      worker('05', [fifth.step]),
      planner([revise, bash('rm .brigade/prompts/02-part.md .brigade/prompts/05-part.md')]),
      CLEAN,
    ],
  });
  const run = box.do('run', '--workers', '2');
  await Promise.all([fourth.reached, fifth.reached]);
  expect((await box.brigade(['drop', '03'])).stderr).toContain('Add --work keep|undo');
  ok(await box.do('drop', '03', '--work', 'undo'));
  ok(await box.do('change', 'Use capitals,\n## and no second part'));
  await until('the revision', async () => (await box.status()).steering.at(-1).revision);
  fourth.open();
  ok(await run);

  const status = await box.status();
  expect(status.steering.at(-1).revision).toEqual({
    added: [],
    changed: ['04'],
    reopened: ['01'],
    dropped: ['05', '02'],
    troubles: [],
  });
  expect(status).toMatchObject({ finished: true, waiting: [], problems: [], removed: [] });
  expect(box.git('ls-tree', '--name-only', 'HEAD', 'src/').split('\n')).toEqual(['src/01.txt', 'src/04.txt']);
  expect([box.git('show', 'HEAD:src/01.txt'), box.git('status', '--porcelain')]).toEqual(['good GOOD', '']);
  expect(box.heard('Piece 04 in capitals').map(({ scene }) => scene)).toContain('Do brigade piece 04');
  expect(box.read('.brigade/plan.md')).toMatch(/dropped piece 03.*Use capitals/s);
  expect(box.model.requests.find(({ scene }) => scene === 'Do brigade review').last).toMatch(
    /dropped piece 03.*Use capitals/s,
  );
});

test('a piece is done again on the model that finished it, and both rounds are committed', async () => {
  const box = await project({
    pieces: [piece('01', { model: 'haiku' })],
    scenes: [
      worker('01', [write('src/01.txt', 'bad\n')], { model: 'haiku' }),
      worker('01', [good('01')], { model: 'sonnet' }),
      worker('01', [write('src/01.txt', 'good enough\n')], { model: 'sonnet' }),
    ],
  });
  await box.start('01');
  expect((await box.do('redo', '01', 'More')).stderr).toContain('is not finished');
  ok(await box.start('01'));
  ok(await box.do('redo', '01', 'Say how good'));
  expect(box.heard('Say how good').map(({ model }) => model)).toEqual([expect.stringContaining('sonnet')]);
  expect(modelsOf(box, 'piece 01').at(-1)).toBe('sonnet');
  ok(await box.do('finish', '--commit'));
  expect(box.git('log', '-p', '--format=', '--', 'src/01.txt').match(/^\+good.*/gm)).toEqual([
    '+good enough',
    '+good',
  ]);
});

test('a job that was done in one session takes a change too', async () => {
  const review = '# Review\n## Goal\n> Write a word\n\n## Your review\nRun `grep -q good src/word.txt`.\n';
  const box = await project({
    scenes: [
      planner([writeAll({ 'src/word.txt': 'good\n', '.brigade/prompts/review-final.md': review })]),
      planner([write('src/word.txt', 'very good\n')]),
      CLEAN,
    ],
  });
  ok(await box.do('run', 'Write a word'));
  ok(await box.do('change', 'Stress it'));
  expect((await box.status()).finished).toBe(false);
  ok(await box.do('run'));
  expect(box.git('show', 'brigade/write-a-word:src/word.txt')).toBe('very good');
  expect(box.git('show', 'brigade/write-a-word:.brigade/prompts/review-final.md')).toContain(
    '> Later the user added: Stress it',
  );
  expect(box.heard('Stress it').map(({ scene }) => scene)).toEqual(['/brigade:brigade', 'Do brigade review']);
});

test('a piece is told at its start and dropped with its latest work kept, and a running review is told', async () => {
  const [writes, reviews] = [latch(say('Never said.')), latch(bash('true'))];
  const box = await project({
    pieces: [piece('01'), piece('02')],
    scenes: [
      worker('01', [good('01')]),
      worker('02', [good('02'), writes.step]),
      { ...CLEAN, steps: [reviews.step, ...CLEAN.steps] },
    ],
  });
  expect(ok(await box.do('tell', '02', 'Begin with the title'))).toContain('when it starts');
  const run = box.do('run');
  await writes.reached;
  expect(box.heard('Begin with the title').map(({ scene }) => scene)).toEqual(['Do brigade piece 02']);
  expect((await box.brigade(['drop', '02'])).stderr).toContain('unfinished work in src/02.txt');
  ok(await box.do('drop', '02', '--work', 'keep'));
  await reviews.reached;
  ok(await box.do('tell', 'final', 'Mind the spelling'));
  reviews.open();
  ok(await run);
  expect(box.heard('Mind the spelling').map(({ scene }) => scene)).toContain(CLEAN.when);
  expect(box.git('show', 'HEAD:src/02.txt')).toBe('good');
  expect(box.git('log', '--format=%s')).not.toContain('no longer in the plan');
});
