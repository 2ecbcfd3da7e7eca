import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, report, say, write } from '../../tools/model.mjs';
import { until } from '../../tools/until.mjs';
import {
  bad,
  CLEAN,
  good,
  jobFiles,
  journalOf,
  latch,
  modelsOf,
  piece,
  planner,
  project,
  worker,
  writeAll,
} from '../support/job';

const withRemote = (box) => {
  box.git('init', '--quiet', '--bare', `${box.root}/remote`);
  box.git('remote', 'add', 'origin', `${box.root}/remote`);
};
const SMALL = write(
  '.brigade/prompts/review-final.md',
  '# Review: final\n\n## Goal\n> Small job\n\n## Your review\nRun `grep -q good src/01.txt`.\n',
);

test.each([false, true])(
  "an approved push leaves a worktree only if none of the user's files are in it: %s",
  async (dirty) => {
    const box = await project({
      pieces: [piece('01')],
      scenes: [worker('01', [good('01'), bash('git push origin HEAD:refs/heads/x')]), CLEAN],
    });
    withRemote(box);
    if (dirty) box.write('diary.txt', 'private');
    await box.do('run', '--approve-ship');
    expect(box.git('ls-remote', 'origin') === '').toBe(dirty);
  },
);

test('an approval does not pass to the next job, however alike', async () => {
  const files = jobFiles([piece('01', { covers: 'ship' })]);
  const box = await project({ scenes: [planner([writeAll(files)])] });
  await box.do('plan', 'A job', '--no-route');
  await box.do('approve', 'ship');
  expect((await box.status()).held).toEqual([]);
  rmSync(join(box.dir, '.brigade'), { recursive: true });
  await box.do('plan', 'Another job', '--no-route');
  expect((await box.status()).held).toEqual(['ship']);
});

test.each(['headless', 'tmux'])(
  "a planner's question is parked, not asked again and again: %s",
  async (host) => {
    const box = await project({
      scenes: [
        { when: '/brigade:brigade', steps: [say('Which shop?'), good('01'), SMALL, say('Built.')] },
        CLEAN,
      ],
    });
    expect((await box.do('run', 'Small job', '--here', '--host', host)).stdout).toMatch(
      /Waiting on you\n.*Which shop\?/,
    );
    expect(box.model.requests).toHaveLength(1);
    await box.do('answer', 'plan', 'The bakery.');
    expect(box.heard('The bakery.')).toHaveLength(1);

    // What the person changes after the job was done in one session is not the job's.
    box.write('diary.txt', 'private');
    expect((await box.do('run')).exitCode).toBe(0);
    expect(box.git('status', '--porcelain')).toBe('?? diary.txt');
  },
);

test("a file that a piece moved is not committed with the user's changes in it", async () => {
  const text = 'one\ntwo\nthree\nfour\nfive\n';
  const box = await project({
    pieces: [piece('01', { owns: ['src/'] })],
    files: { 'src/a.txt': text },
    scenes: [worker('01', [good('01'), bash('mv src/a.txt src/b.txt')]), CLEAN],
  });
  box.write('src/a.txt', `${text}private\n`);
  await box.do('run');
  expect([box.git('ls-tree', '--name-only', 'HEAD', 'src/'), box.read('src/b.txt')]).toEqual([
    'src/01.txt\nsrc/a.txt',
    `${text}private\n`,
  ]);
});

test('a piece built outside Brigade is committed first, unless its work is committed already', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02')],
    files: { 'src/02.txt': 'good\n' },
    scenes: [CLEAN],
  });
  box.write(
    '.brigade/progress.md',
    '# Progress\n\n## Piece 01: a\n- Status: done\n\n## Piece 02: b\n- Status: done\n',
  );
  box.write('src/01.txt', 'good\n');
  box.write('src/02.txt', 'good\nmy later edit\n');
  expect(await box.do('run')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Earlier work') });
  expect(box.git('status', '--porcelain')).toBe('M src/02.txt');
});

test('an answer to a broken check is tried once, and Accept anyway lets the run go on', async () => {
  const slow = latch(good('02'));
  const box = await project({
    pieces: [piece('01', { checks: ['no-such-tool --test'] }), piece('02'), piece('03', { wave: 2 })],
    config: { setup: '' },
    scenes: [worker('01', [good('01')]), worker('02', [slow.step]), worker('03', [good('03')]), CLEAN],
  });
  const run = box.do('run');
  const parked = (times) =>
    until(
      'piece 01 to be parked',
      () => journalOf(box).filter(({ type }) => type === 'parked').length === times,
    );
  await parked(1);
  await box.do('answer', '01', 'I installed it.');
  await parked(2);
  await box.do('accept', '01');
  slow.open();
  expect((await run).exitCode).toBe(0);
  expect(box.git('ls-tree', '--name-only', 'HEAD', 'src/').split('\n')).toHaveLength(3);
});

test('pieces begun by hand in the checkout take turns, and an early final review is done again', async () => {
  const third = piece('03', { wave: 2 });
  const prompt = '.brigade/prompts/03-part.md';
  const box = await project({
    pieces: [piece('01'), piece('02'), { ...third, prompt: false }, piece('04')],
    scenes: [
      ...['01', '02'].flatMap((id) => [worker(id, [bad(id)]), worker(id, [good(id)])]),
      worker('04', [good('04')]),
      planner([write(prompt, jobFiles([third])[prompt])]),
      worker('03', [good('03')]),
      CLEAN,
    ],
  });
  for (const id of ['04', '01', '02']) await box.start(id);
  await box.do('review');
  expect((await box.do('run')).exitCode).toBe(0);
  expect(modelsOf(box, 'review')).toHaveLength(2);
});

test('a harmless denial, or a full context, does not cost a worker its second go', async () => {
  const usage = { input_tokens: 310_000 };
  const looks = Array.from({ length: 6 }, (_, index) => bash(`echo ${index}`));
  const box = await project({
    pieces: [piece('01'), piece('02')],
    scenes: [
      {
        when: 'Do brigade piece 01',
        steps: [
          { ...bash('node -e 1'), flagged: true },
          bad('01'),
          report('01'),
          say('Done.'),
          good('01'),
          say('Mended.'),
        ],
      },
      {
        when: 'Do brigade piece 02',
        steps: [
          { ...bad('02'), usage },
          { ...report('02'), usage },
          say('Done.'),
          ...looks,
          say('Next steps: mend it.'),
        ],
      },
      worker('02', [good('02')]),
      CLEAN,
    ],
  });
  await box.do('run');
  expect((await box.status()).pieces.map(({ attempts }) => attempts)).toEqual(
    Array(2).fill([{ model: 'sonnet', outcome: 'passed' }]),
  );
});

test('a planner that hands the impossible part on to new pieces is not followed for ever', async () => {
  const pieces = [piece('01', { model: 'opus' })];
  const onceMore = () => {
    const id = `0${pieces.length + 1}`;
    pieces.push(piece(id, { model: 'opus' }));
    const files = jobFiles(pieces);
    return writeAll(
      Object.fromEntries(
        ['.brigade/plan.md', `.brigade/prompts/${id}-part.md`].map((path) => [path, files[path]]),
      ),
    );
  };
  const giveUp = (id) => ({
    when: `Do brigade piece ${id}`,
    steps: [bad(id), report(id, 'partial'), say('I cannot.')],
  });
  const box = await project({
    pieces,
    scenes: [planner([onceMore]), ...['01', '02', '03', '04', '05'].map(giveUp)],
  });
  expect((await box.do('run')).exitCode).toBe(1);
  expect((await box.status()).pieces).toHaveLength(4);
});

test("work that is left out of its commit, since the file holds the user's changes too, is not called committed", async () => {
  const box = await project({
    pieces: [piece('01'), piece('02')],
    files: { 'src/01.txt': 'old\n' },
    scenes: [worker('01', [bash('echo good >> src/01.txt')]), worker('02', [good('02')]), CLEAN],
  });
  box.write('src/01.txt', 'mine\n');
  expect((await box.do('run')).stdout).toContain(
    'Not finished: 2 of 2 pieces verified, partly committed on brigade/test-job',
  );
  expect(await box.piece('01')).toMatchObject({ status: 'verified', commit: null });
  expect((await box.brigade(['finish'])).stderr).toContain('Not committed: piece 01.');
});
