// What may be done when, through the command line and the real claude.
import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/model.mjs';
import { CLI } from '../../tools/paths.mjs';
import { until } from '../../tools/until.mjs';
import { HANGS, hanging } from '../support/hanging-check';
import { CLEAN, good, journalOf, latch, modelsOf, piece, project, survivorsOf, worker } from '../support/job';

const refusal = (words, exitCode = 1) => ({ exitCode, stderr: expect.stringContaining(words) });

test.each([
  ['a later wave', { wave: 2 }, 'Starts after wave 1'],
  ['an approval', { covers: 'ship' }, 'Held until you approve shipping'],
])('checking a piece is no way around %s', async (_, more, why) => {
  const box = await project({
    pieces: [piece('01'), piece('02', more)],
    scenes: [worker('02', [good('02')])],
  });
  expect(await box.do('check', '02')).toMatchObject(refusal(why));
  expect(await box.start('02')).toMatchObject(refusal(why));
  expect([box.git('status', '--short'), journalOf(box), box.model.requests]).toEqual(['', [], []]);
});

test('taking over the reviewer is refused, and the review goes on', async () => {
  const reviewing = latch(say('VERDICT: CLEAN'));
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01')]), { when: 'Do brigade review', steps: [reviewing.step] }],
  });
  const run = box.do('run');
  await reviewing.reached;
  const terminal = box.terminal('sh', [
    '-c',
    `"$0" "$1" take-over review-final; sleep 60`,
    process.execPath,
    CLI,
  ]);
  await until('the refusal', () => terminal.screen().includes('cannot be taken over'));
  reviewing.open();
  expect((await run).exitCode).toBe(0);
  expect(modelsOf(box, 'review')).toEqual(['opus']);
});

test.each([
  ["a wave's checks", ['check', '--wave', '1'], 'Stopped the check of wave 1.'],
  ['the baseline', ['start', '01', '--headless'], 'Stopped the first run of the project checks.'],
])('stop ends %s', async (_, command, said) => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: [HANGS] },
    scenes: [worker('01', [good('01')])],
  });
  if (command[0] === 'check') await box.start('01');
  box.write(`${box.home}/hang`, '');
  const checking = box.do(...command);
  await hanging(box);
  expect((await box.do('stop')).stdout).toBe(`${said}\n`);
  expect(await checking).toMatchObject(refusal('stopped'));
  expect(survivorsOf(box)).toEqual([]);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect((await box.do('stop')).stdout).toBe('Nothing is running.\n');
});

test('stop ends a check whose checkout hangs in git, and --verbose logs each call', async () => {
  const box = await project({
    pieces: [piece('01')],
    files: { '.gitattributes': 'big.bin filter=slow\n', 'big.bin': 'x' },
    scenes: [worker('01', [good('01')])],
  });
  await box.start('01');
  box.write(`${box.home}/smudge`, `#!/bin/sh\n${HANGS}\ncat\n`);
  chmodSync(`${box.home}/smudge`, 0o755);
  box.git('config', 'filter.slow.smudge', `${box.home}/smudge`);
  box.write(`${box.home}/hang`, '');
  const checking = box.do('check', '--wave', '1', '--verbose');
  await hanging(box);
  await box.do('stop', 'wave-1');
  const { stderr } = await checking;
  expect(stderr).toMatch(
    /git worktree add .* \(exit 0, \d+ ms\)\n[^]*git reset .* \(ended, \d+ ms\)\n[^]*was stopped/,
  );
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('stop parks a waiting piece in a run, and continue gives it back', async () => {
  const working = latch(good('01'));
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2 }), piece('03', { wave: 2 })],
    scenes: [worker('01', [working.step]), worker('02', [good('02')]), worker('03', [good('03')]), CLEAN],
  });
  expect((await box.do('stop', '02')).stdout).toContain('is not running');
  const run = box.do('run');
  await working.reached;
  for (const id of ['02', '03']) expect((await box.do('stop', id)).stdout).toContain('is parked');
  expect((await box.status()).waiting.map(({ task }) => task)).toEqual(['02', '03']);
  expect((await box.do('continue', '02')).exitCode).toBe(0);
  working.open();
  expect((await run).exitCode).toBe(1);
  const { pieces, next, waiting } = await box.status();
  expect(pieces.map(({ status }) => status)).toEqual(['verified', 'verified', 'ready']);
  expect([next[0], waiting]).toEqual(['brigade run', []]);
  expect((await box.do('run')).exitCode).toBe(0);
});

test('a stopped piece resumes its conversation on the model that it is given, and uses up no attempt', async () => {
  const working = latch(good('01'));
  const box = await project({
    pieces: [piece('01', { model: 'haiku', reason: 'mechanical' })],
    scenes: [worker('01', [bash('echo marmalade'), working.step, good('01')])],
  });
  const first = box.start('01');
  await working.reached;
  await box.do('stop', '01');
  await first;
  expect((await box.do('set', '01', '--model', 'opus', '--effort', 'high')).stdout).toContain(
    'haiku, next on opus',
  );
  expect(box.read('.brigade/plan.md')).toContain('| opus | high | Your choice. ~~mechanical~~ |');
  expect((await box.start('01')).exitCode).toBe(0);
  expect(box.model.requests.at(-1)).toMatchObject({
    model: expect.stringContaining('opus'),
    text: expect.stringContaining('marmalade'),
  });
  expect((await box.piece('01')).attempts).toEqual([{ model: 'opus', outcome: 'passed' }]);
});

test.each([
  ['grant', '01', 'src/shared.txt'],
  ['set', '01', '--owns', 'src/01.txt', 'src/shared.txt'],
])("a sibling's file is moved only if the person agrees: %s", async (...command) => {
  const box = await project({
    pieces: [piece('01'), piece('02', { owns: ['src/02.txt', 'src/shared.txt'] })],
  });
  await box.do('trust');
  expect(await box.brigade(command)).toMatchObject(refusal('It can be moved to piece 01', 2));
  expect(box.git('status', '--short')).toBe('');
  expect((await box.do(...command)).exitCode).toBe(0);
  const { pieces, problems } = await box.status();
  expect([pieces.map(({ owns }) => owns), problems]).toEqual([
    [['src/01.txt', 'src/shared.txt'], ['src/02.txt']],
    [],
  ]);
  expect(await box.do('grant', '01', 'src/02.txt')).toMatchObject(refusal('would be left with no file'));
});

test('a file is not moved from a sibling that has just written it', async () => {
  const working = latch(good('02'));
  const box = await project({
    pieces: [piece('01'), piece('02', { owns: ['src/02.txt', 'src/shared.txt'] })],
    scenes: [worker('02', [write('src/shared.txt', 'x'), working.step])],
  });
  const started = box.start('02', '--worktree');
  await working.reached;
  expect(await box.do('grant', '01', 'src/shared.txt')).toMatchObject(refusal('has already changed it'));
  working.open();
  expect((await started).exitCode).toBe(0);
});

test('a running piece whose row is deleted stays in view, and can be stopped and undone', async () => {
  const working = latch(good('02'));
  const box = await project({
    pieces: [piece('01'), piece('02')],
    scenes: [worker('02', [good('02'), working.step])],
  });
  const started = box.start('02');
  await working.reached;
  box.write('.brigade/plan.md', box.read('.brigade/plan.md').replace(/.*\| 02 .*\n/, ''));
  expect((await box.do('status')).stdout).toMatch(/02 +running +\(no longer in the plan\)/);
  expect((await box.do('stop')).stdout).toBe('Stopped piece 02.\n');
  await started;
  expect(survivorsOf(box)).toEqual([]);
  expect((await box.status()).removed).toMatchObject([{ id: '02', status: 'interrupted' }]);
  expect((await box.do('undo', '02')).exitCode).toBe(0);
  expect([box.exists('src/02.txt'), (await box.status()).removed]).toEqual([false, []]);
});

test.each([
  [
    'is oversized',
    (box) => box.write('.brigade/config.json', `{${' '.repeat(6 * 1024 ** 2)}}`),
    'larger than 5 MB',
  ],
  [
    'leads outside',
    (box) => symlinkSync(`${box.home}/.gitconfig`, `${box.dir}/.brigade/config.json`),
    'leads outside',
  ],
  ['leads nowhere', (box) => symlinkSync('gone.json', `${box.dir}/.brigade/config.json`), 'not a file'],
  ['is a folder', (box) => box.write('.brigade/config.json/x', ''), 'not a file'],
])('nothing starts while config.json %s', async (_, spoil, why) => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')])] });
  spoil(box);
  for (const command of [
    ['start', '01'],
    ['start', '--wave', '1'],
    ['check', '01'],
    ['review'],
    ['run'],
    ['plan', 'More'],
  ])
    expect(await box.do(...command), command.join(' ')).toMatchObject(refusal(why, 2));
  expect([journalOf(box), box.model.requests]).toEqual([[], []]);
});
