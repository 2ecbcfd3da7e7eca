import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CLAUDE } from '../../tools/paths.mjs';
import { isRunning, signal } from '../../tools/processes.mjs';
import { bash, report, say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { bad, good, piece, planLimit, project, worker } from '../support/job';

async function outcomeOf(more, steps, options = {}) {
  const box = await project({
    pieces: [piece('01', more)],
    scenes: [{ when: 'Do brigade piece 01', steps }],
    ...options,
  });
  await box.start('01');
  const { pieces, next } = await box.status();
  return { box, ...pieces[0], next };
}
const done = [report('01'), say('Done.')];
const SLEEPER = 'sleep 300 & echo $! > "$HOME/pid"; wait';
const sleeper = (box) => until('the command to start', () => Number(box.read(`${box.home}/pid`)));

test('a summary of work that was never done is not verified, though the suite is green', async () => {
  expect(
    await outcomeOf({ checks: ['test -d .brigade'] }, [report('01'), say('All built and tested.')]),
  ).toMatchObject({
    status: 'blocked',
    note: expect.stringContaining('changed none of its files'),
  });
});

test.each([
  ['a question', [bad('01'), say('Should totals include tax?')], 'Should totals include tax?'],
  ['a denied permission', [bad('01'), { ...bash('node -e 1'), flagged: true }, ...done], 'denied permission'],
])('%s blocks, and goes on with the same model', async (_, steps, note) => {
  const { box, ...piece } = await outcomeOf({}, steps);
  expect(piece).toMatchObject({
    status: 'blocked',
    note: expect.stringContaining(note),
    next: ['brigade start 01'],
  });
  await box.start('01');
  expect((await box.piece('01')).attempts).toMatchObject([{ model: 'sonnet' }]);
});

test('a missing program breaks the check, and mending the check costs no attempt', async () => {
  const { box, ...piece } = await outcomeOf({ checks: ['pytest-missing tests/'] }, [good('01'), ...done]);
  expect(piece).toMatchObject({ status: 'check-broken', next: ['brigade set 01 --check "<command>"'] });
  await box.do('set', '01', '--check', 'grep -q good src/01.txt');
  await box.do('check', '01');
  expect(await box.piece('01')).toMatchObject({
    status: 'verified',
    attempts: [{ model: 'sonnet', outcome: 'passed' }],
  });
});

test('prose is never run as a command', async () => {
  const files = {
    '.brigade/prompts/01-part.md': '# Piece 01\n\n## Done when\nMake sure that the page looks right.\n',
  };
  const { box, status } = await outcomeOf({}, done, { files });
  expect([status, box.model.requests]).toEqual(['check-broken', []]);
});

test('a failure that was there before, in other files, is not held against the piece', async () => {
  const files = {
    'legacy/old.js': 'let = = 1\n',
    'package.json': '{ "scripts": { "lint": "node --check legacy/old.js" } }',
  };
  expect(await outcomeOf({ checks: ['npm run -s lint'] }, [good('01'), ...done], { files })).toMatchObject({
    status: 'check-broken',
    note: expect.stringContaining('failed the same way before'),
  });
});

test('a check past its time limit is ended with all that it started, and its output is kept', async () => {
  const { box, ...piece } = await outcomeOf({ checks: ['sh slow.sh'] }, [good('01'), ...done], {
    config: { checkTimeoutSeconds: 1 },
    files: { 'slow.sh': `echo so far; ${SLEEPER}` },
  });
  expect(piece).toMatchObject({ status: 'failed', note: expect.stringContaining('ran out of time') });
  expect(isRunning(await sleeper(box))).toBe(false);
  expect(box.heard('so far')).toHaveLength(2);

  await box.do('accept', '01');
  expect(await box.piece('01')).toMatchObject({ status: 'accepted' });
  expect(box.read('.brigade/progress.md')).toContain('accepted by the user');
});

test('a rate limit is no success, and uses up no attempt', async () => {
  const box = await project({
    subscriber: true,
    pieces: [piece('01')],
    scenes: [worker('01', [good('01'), planLimit(Date.now() + 3_600_000)])],
  });
  await box.start('01');
  expect(await box.piece('01')).toMatchObject({
    status: 'interrupted',
    note: expect.stringContaining('resets'),
  });
  await box.start('01');
  expect((await box.piece('01')).attempts).toEqual([{ model: 'sonnet', outcome: 'passed' }]);
});

test('Stop ends the whole process tree, and Resume brings the conversation and the hooks back', async () => {
  const box = await project({
    pieces: [piece('01', { effort: 'high' })],
    scenes: [worker('01', [good('01'), bash(SLEEPER), write('other.txt', 'x')])],
  });
  const run = box.start('01');
  const pid = await sleeper(box);
  await box.do('stop');
  expect(isRunning(pid)).toBe(false);
  await run;
  expect(await box.piece('01')).toMatchObject({ status: 'interrupted', note: 'You stopped it.' });
  await box.start('01');
  expect(box.heard('other.txt belongs to no piece')).toMatchObject([
    { effort: 'high', text: expect.stringContaining('sleep 300') },
  ]);
  expect(await box.piece('01')).toMatchObject({ status: 'verified', attempts: [{ model: 'sonnet' }] });
});

test('after a crash, done stays done and the dead piece is interrupted', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02')],
    scenes: [worker('01', [good('01')]), worker('02', [good('02'), { hang: true }])],
  });
  await box.start('01');
  const run = box.start('02');
  await until('its work', () => box.heard('src/02.txt').some(({ last }) => /created/i.test(last)));
  signal(-run.pid, 'SIGKILL');
  await box.reaches('02', 'interrupted');
  await box.start('02');
  expect((await box.status()).pieces.map(({ status }) => status)).toEqual(['verified', 'verified']);
});

test('a worker that leaves a server running is checked and ended', async () => {
  const server = { tool: 'Bash', input: { command: SLEEPER, run_in_background: true } };
  const { box, status } = await outcomeOf({}, [server, good('01'), ...done]);
  expect([status, isRunning(await sleeper(box))]).toEqual(['verified', false]);
});

test('the model that really ran is shown', async () => {
  const gone = { status: 404, type: 'not_found_error', message: 'model: not found' };
  const { box, ranOn } = await outcomeOf({ model: 'opus' }, [gone, gone, good('01'), ...done]);
  expect(ranOn).toBe(box.model.requests.at(-1).model);
  expect(ranOn).not.toBe(box.model.requests[0].model);
});

test("on a teammate's clone the work is only reported, until Verify; a later edit shows as changed since", async () => {
  const { box } = await outcomeOf({}, [good('01'), ...done]);
  box.git('add', '-A');
  box.git('commit', '-m', 'Work');
  box.git('clone', '.', '../clone');
  const there = async (...args) =>
    JSON.parse((await box.brigade([...args, '--json', '--yes'], { cwd: '../clone' })).stdout).pieces[0];
  expect(await there('status')).toMatchObject({ status: 'reported' });
  expect(await there('check', '01')).toMatchObject({ status: 'verified' });
  box.write('src/01.txt', 'spoilt');
  expect(await box.piece('01')).toMatchObject({ changedSince: ['src/01.txt'] });
});

test("claude is found off PATH, gets no other session's variables, and an instant death shows its words", async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')])] });
  const wrapper = `${box.home}/.local/bin/claude`;
  const start = () =>
    box.brigade(['start', '01', '--yes'], {
      env: { BRIGADE_CLAUDE: undefined, CLAUDECODE: '1', CLAUDE_CODE_EFFORT_LEVEL: 'low' },
    });
  box.write(wrapper, `#!/bin/sh\nexec '${CLAUDE}' --no-such-flag "$@"\n`);
  chmodSync(wrapper, 0o755);
  expect(await start()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('--no-such-flag') });
  box.write(wrapper, `#!/bin/sh\nexec '${CLAUDE}' --bare "$@"\n`);
  expect((await start()).stdout).toContain('hooks did not report in');
  box.write(wrapper, `#!/bin/sh\ntest -z "$CLAUDECODE" && exec '${CLAUDE}' "$@"\n`);
  box.model.add(worker('01', [good('01')]));
  await start();
  expect(await box.piece('01')).toMatchObject({ status: 'verified', attempts: [{ model: 'sonnet' }] });
  expect(box.model.requests.at(-1).effort).toBe('medium');
});
