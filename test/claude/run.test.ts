import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bash, report, say, write } from '../../tools/model.mjs';
import { CLI } from '../../tools/paths.mjs';
import { until } from '../../tools/until.mjs';
import {
  adviser,
  bad,
  CLEAN,
  good,
  jobFiles,
  journalOf,
  latch,
  piece,
  planner,
  planReview,
  planUsage,
  project,
  reviewer,
  survivorsOf,
  worker,
  writeAll,
} from '../support/job';

const statuses = async (box) => (await box.status()).pieces.map(({ status }) => status);
const asks = (id, question, ...then) => worker(id, [say(question), ...then]);

test('the first screen says what will run and who pays, and nothing starts without a yes', async () => {
  const box = await project({ pieces: [piece('01')], files: { 'package-lock.json': '{}' } });
  box.write('src/01.txt', 'my draft');
  await box.do('trust');
  const { exitCode, stdout } = await box.brigade(['run', '--budget', '5', '--until', '8h']);
  expect(stdout).toMatch(
    /grep -q good[^]*npm [^]*auto[^]*API key \(ANTHROPIC_API_KEY\)[^]*brigade\/test-job, a new branch[^]*uncommitted.*src\/01\.txt[^]*3 workers, up to \$5\.00, until/,
  );
  expect([exitCode, box.model.requests, box.git('branch', '--show-current')]).toEqual([2, [], 'main']);
});

test("earlier work is checked and committed first, and a file with the user's changes never is", async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2, owns: ['src/02.txt', 'mine.txt'] })],
    files: { 'mine.txt': 'one\n' },
    scenes: [worker('01', [good('01')]), worker('02', [good('02'), bash('echo piece >> mine.txt')]), CLEAN],
  });
  box.git('switch', '--quiet', '--create', 'feature');
  await box.start('01');
  box.write('mine.txt', 'private\none\n');
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.git('log', '--format=%b', 'feature').match(/piece \d+/g)).toEqual(['piece 02', 'piece 01']);
  expect([box.git('show', 'HEAD:mine.txt'), box.read('mine.txt')]).toEqual(['one', 'private\none\npiece\n']);
  expect((await box.status()).waiting).toEqual([{ task: '02', text: expect.stringContaining('mine.txt') }]);
});

test('what is never decided is parked, the rest goes on, and an answer resumes it', async () => {
  const box = await project({
    pieces: ['01', '02', '03', '04'].map((id) => piece(id)),
    scenes: [
      asks('01', 'I need your Stripe API key. Can you provide it?', good('01')),
      asks('02', 'May I change free.txt?', write('free.txt', 'x'), good('02')),
      adviser('02', 'ANSWER: Yes.\nREASON: Nobody owns it.\nGRANT: free.txt'),
      asks('03', 'May I change src/01.txt?'),
      adviser('03', 'ANSWER: Yes.\nREASON: Why not.\nGRANT: src/01.txt'),
      asks('04', 'Which colour?'),
      {
        when: 'adviser: piece 04',
        steps: [write('src/04.txt', 'x'), bash('touch x'), say('DEFER: The goal does not say.')],
      },
    ],
  });
  expect((await box.do('run', '--workers', '4')).exitCode).toBe(1);
  const { waiting, decisions } = await box.status();
  expect(await statuses(box)).toEqual(['blocked', 'verified', 'blocked', 'blocked']);
  expect(Object.fromEntries(waiting.map(({ task, text }) => [task, text]))).toEqual({
    '01': expect.stringContaining('credentials'),
    '03': expect.stringContaining('only you can grant'),
    '04': expect.stringContaining('does not say'),
  });
  expect(decisions).toMatchObject([{ task: '02', reason: 'Nobody owns it.' }]);
  expect([box.read('free.txt'), box.exists('x'), box.exists('src/04.txt')]).toEqual(['x', false, false]);

  const calls = box.model.requests.length;
  await box.do('run');
  expect(box.model.requests).toHaveLength(calls);
  expect((await box.do('answer', '01', 'Stub it.')).exitCode).toBe(0);
  expect(box.heard('Stub it.')).toHaveLength(1);
});

test('a piece that fails on opus is planned anew once, from the new prompt, and then parked', async () => {
  const prompt = '.brigade/prompts/01-part.md';
  const pieces = [piece('01', { model: 'opus' })];
  const box = await project({
    pieces,
    scenes: [
      worker('01', [bad('01')]),
      planner([write(prompt, `${jobFiles(pieces)[prompt]}\n## Build\nAnother approach.\n`)]),
    ],
  });
  expect((await box.do('run')).exitCode).toBe(1);
  expect(box.heard('Another approach.').filter(({ scene }) => scene.includes('piece 01'))).toHaveLength(1);
  expect(await box.status()).toMatchObject({
    pieces: [{ attempts: { length: 2 } }],
    waiting: [{ text: expect.stringContaining('planned anew') }],
  });
});

test("the plan's review goes to the planner once, and a risky wave is reviewed and fixed before the next", async () => {
  const pieces = [
    piece('01', { owns: ['src/01.txt', 'src/auth.ts'], model: 'opus' }),
    piece('02', { wave: 2 }),
    piece('03', { wave: 3 }),
  ];
  const box = await project({
    scenes: [
      planner([writeAll(jobFiles(pieces))]),
      planReview('- Piece 02 lacks a test.\n\nVERDICT: DEFECTS'),
      planner([]),
      worker('01', [good('01'), write('src/auth.ts', 'x')]),
      reviewer('1. src/auth.ts:1 is open.\n\nVERDICT: DEFECTS'),
      worker('fix-w1', [write('src/auth.ts', 'y')]),
      ...['02', '03'].map((id) => worker(id, [good(id)])),
      CLEAN,
    ],
  });
  expect((await box.do('run', 'Three parts', '--here', '--no-route')).exitCode).toBe(0);
  expect(journalOf(box).flatMap(({ type, task }) => (type === 'started' ? task : []))).toEqual([
    'plan',
    'advice-plan',
    'plan',
    '01',
    'review-w1',
    'fix-w1',
    '02',
    '03',
    'review-final',
  ]);
  expect(
    box.model.requests.filter(
      ({ typed, last }) => typed.includes('brigade next') && last.includes('lacks a test'),
    ),
  ).toHaveLength(1);
});

test('a job that is not split is checked, mended, reviewed and committed', async () => {
  const review =
    '# Review: final\n\n## Goal\n> Small job\n\n## Your review\nRun `grep -q good src/01.txt`.\n';
  const box = await project({
    scenes: [
      planner([bad('01'), write('.brigade/prompts/review-final.md', review)]),
      worker('fix-wave-0', [good('01')]),
      CLEAN,
    ],
  });
  box.write('notes.txt', 'mine');
  expect((await box.do('run', 'Small job', '--here')).exitCode).toBe(0);
  expect([box.git('show', 'HEAD:src/01.txt'), box.git('status', '--porcelain')]).toEqual([
    'good',
    '?? notes.txt',
  ]);
});

test('prompts are settled by the rules, and the rest is denied and listed', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01'), bash('node -e "1"')]), CLEAN],
  });
  expect((await box.do('run', '--permission-mode', 'manual')).exitCode).toBe(0);
  expect((await box.status()).waiting).toEqual([{ task: '01', text: 'Denied: Run node -e "1"' }]);
});

describe('limits', () => {
  const two = [piece('01'), piece('02', { wave: 2 })];
  const nearlySpent = (ms) => ({
    when: 'Do brigade piece 01',
    steps: [good('01'), report('01'), () => ({ ...say('Done.'), headers: planUsage(0.96, Date.now() + ms) })],
  });

  test('at 95% of the window the run sleeps until the reset', async () => {
    const box = await project({
      subscriber: true,
      pieces: two,
      scenes: [nearlySpent(9000), worker('02', [good('02')]), CLEAN],
    });
    const { exitCode, stdout } = await box.do('run');
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/Your Claude plan[^]*Waiting until/)]);
    expect(box.heard('piece 02')[0].at - box.model.requests[0].at).toBeGreaterThan(9000);
  });

  test('a reset that is past the time limit ends the run with a report', async () => {
    const box = await project({ subscriber: true, pieces: two, scenes: [nearlySpent(3_600_000)] });
    expect((await box.do('run', '--until', '10m')).exitCode).toBe(1);
    expect(box.read('.brigade/report.md')).toMatch(/1 of 2 pieces verified, committed.*past its time limit/);
    expect((await box.status()).usage).toMatchObject({ fiveHour: { used: 0.96 }, week: null });
  });

  test('a spent budget stops a worker, and starts no other', async () => {
    const box = await project({
      pieces: two,
      scenes: [worker('01', [{ ...good('01'), usage: { output_tokens: 200_000 } }])],
    });
    expect((await box.do('run', '--budget', '0.5')).stdout).toContain('budget of $0.50 is spent');
    expect([await statuses(box), box.model.requests.length]).toEqual([['interrupted', 'waiting'], 1]);
  });

  test('a silent worker is replaced twice, and then parked', async () => {
    const box = await project({
      pieces: [piece('01')],
      config: { stallMinutes: 0.08 },
      scenes: [worker('01', [{ hang: true, again: true }])],
    });
    expect((await box.do('run')).stdout).toContain('It was silent');
    expect([journalOf(box).filter(({ type }) => type === 'launched').length, survivorsOf(box)]).toEqual([
      3,
      [],
    ]);
  });

  test('workers that die at once stop the run with their words', async () => {
    const box = await project({ pieces: two });
    box.write(`${box.root}/broken`, '#!/bin/sh\necho "bad install" >&2; exit 1\n');
    chmodSync(`${box.root}/broken`, 0o755);
    const { exitCode, stdout } = await box.brigade(['run', '--yes'], {
      env: { BRIGADE_CLAUDE: `${box.root}/broken` },
    });
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/Not finished.*bad install/)]);
  });
});

test('a detached run is watched, paused, continued and stopped, while a second waits its turn', async () => {
  const [first, second] = [latch(good('01')), latch(good('02'))];
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2 })],
    scenes: [worker('01', [first.step]), worker('02', [second.step, good('02')]), CLEAN],
  });
  expect((await box.do('run', '--detach')).exitCode).toBe(0);
  const watching = box.brigade(['watch']);
  await first.reached;
  await box.do('pause');
  first.open();
  await until('the commit', async () => (await box.piece('01')).commit);
  // Wave 1 is checked together after its commit, and only that frees piece 02.
  await box.reaches('02', 'ready');
  expect([(await box.status()).run.status, await statuses(box)]).toEqual(['paused', ['verified', 'ready']]);
  expect((await box.do('report')).stdout).toContain('The run is paused');
  await box.do('continue');
  await second.reached;
  expect((await box.do('run', '--wait=1')).exitCode).toBe(1);
  await box.do('stop');
  expect((await watching).stdout).toMatch(/Piece 01: verified, in[^]*You stopped the run/);
  expect((await watching).stdout).not.toContain('\u001b');
  await until('every process to end', () => survivorsOf(box).length === 0);

  await box.do('run', '--detach');
  expect((await box.do('run', '--wait')).exitCode).toBe(0);
  expect(box.heard('Do brigade review')).toHaveLength(1);
});

test('a worker that is taken over goes on as a chat, and the run commits its work', async () => {
  const working = latch(good('01'));
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [working.step, say('Here I stand. How shall I go on?'), good('01')]), CLEAN],
  });
  const run = box.do('run');
  await working.reached;
  const chat = box.terminal('brigade', ['take-over', '01']);
  await until('the question', () => chat.screen().includes('How shall I go on?'));
  await box.reaches('01', 'needs-you');
  chat.type('Finish it.');
  await until('the words', () => chat.screen().includes('Finish it.'));
  chat.press('Enter');
  expect((await run).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('good');
});

test('with --host tmux the workers are chats in windows, which close with the run', async () => {
  const working = latch(good('01'));
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [working.step]), CLEAN] });
  const run = box.do('run', '--host', 'tmux');
  await working.reached;
  const server = /tmux -L (\S+) attach/.exec(
    journalOf(box).find(({ text }) => text?.includes('tmux')).text,
  )[1];
  const windows = async () => (await box.run('tmux', ['-L', server, 'list-windows', '-F', '#W'])).stdout;
  expect(await windows()).toBe('run\n01\n');
  working.open();
  expect(await run).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(`tmux -L ${server} attach`),
  });
  await until('tmux to end', async () => (await windows()) === '');
  expect((await box.status()).cost).toBeGreaterThan(0);
});

test('doctor names the fix for each thing that is wrong', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { owns: ['src/01.txt'] })],
    files: { '.claude/settings.json': '{ "disableAllHooks": true }' },
  });
  const { exitCode, stdout } = await box.brigade(['doctor'], { env: { ANTHROPIC_API_KEY: undefined } });
  expect(stdout).toMatch(
    /ok +Claude Code +2\.[^]*Fix: claude auth login[^]*Remove "disableAllHooks"[^]*ok +git[^]*Fix: \.brigade\/plan\.md:\d+[^]*@openai\/codex[^]*ok +tmux/,
  );
  expect(exitCode).toBe(1);
  expect((await (await project({ pieces: [piece('01')] })).brigade(['doctor'])).exitCode).toBe(0);
});

test('on a terminal the progress is live, and without colour if NO_COLOR asks', async () => {
  const working = latch(good('01'));
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [bash('true'), working.step]), CLEAN],
  });
  const terminal = box.terminal('env', ['NO_COLOR=1', process.execPath, CLI, 'run', '--yes']);
  await until('the live line', () =>
    /0 of 1 done · \S+ of \$20.00 spent\n +piece 01 · \d+ s · Run true/.test(terminal.screen()),
  );
  working.open();
  await until('the outcome', () => terminal.screen().includes('Finished: 1 of 1'));
  expect(terminal.screen()).not.toContain('0 of 1 done');
  expect(terminal.screen('-e')).not.toContain('\u001b[');
});
