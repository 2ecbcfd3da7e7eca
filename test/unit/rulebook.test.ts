import { describe, expect, test } from 'vitest';
import { parseTaskId, taskName, taskRef } from '../../src/model/task-id';
import { fileMovesFor } from '../../src/rules/file-moves';
import { rule } from '../../src/rules/rulebook';
import { piece } from '../support/job';
import { checkRun, jobOnPaper } from '../support/job-on-paper';

const ALLOWED = { kind: 'allowed' };
const refused = (words, more) => ({ kind: 'refused', reason: expect.stringContaining(words), ...more });
const ask = (job, verb, task, more) => rule(job.state(), { verb, task, ...more });
const BLOCKED = { '.brigade/progress.md': '## Piece 02: part\n- Status: blocked\n' };

describe('a piece out of its turn', () => {
  test.each([
    ['a later wave', { wave: 2 }, 'Starts after wave 1.'],
    ['an approval', { covers: 'ship' }, 'Held until you approve shipping.'],
  ])('is neither checked nor started, whatever has been written of it: %s', (_, more, why) => {
    const pieces = [piece('01'), piece('02', more)];
    expect(ask(jobOnPaper(pieces), 'check', '02')).toMatchObject(refused(why));
    for (const verb of ['start', 'resume', 'answer', 'check', 'accept'])
      expect(ask(jobOnPaper(pieces, BLOCKED), verb, '02')).toMatchObject(refused(why));
  });
});

test('a piece that has begun may go on although it breaks the checks of the wave before', () => {
  const job = jobOnPaper([piece('01'), piece('02', { wave: 2 })])
    .committed('01')
    .working('02');
  job.inSession('02', { type: 'ended' }).run().add({ type: 'run-ended', reason: '' });
  job.add({ type: 'wave-checked', wave: 1, checks: [checkRun('x', 1)] });
  expect(ask(job, 'resume', '02')).toEqual(ALLOWED);
});

test('only checks that the job has can be stopped, and a job is not finished while they run', () => {
  const job = jobOnPaper([piece('01')]).add({ type: 'checking', task: 'wave-1', proc: { born: 'living' } });
  expect(['wave-1', 'wave-9'].map((id) => ask(job, 'stop', id))).toMatchObject([
    ALLOWED,
    refused('no wave 9'),
  ]);
  expect(ask(job, 'finish')).toMatchObject(refused('The check of wave 1 is still running'));
});

describe('the checkout has room for one worker', () => {
  test('a second is offered a worktree, and its button asks first', () => {
    const job = jobOnPaper([piece('01'), piece('02')]).working('01');
    expect(ask(job, 'start', '02')).toMatchObject(refused('Piece 01 is at work', { offer: 'isolate' }));
    expect(ask(job, 'start', '02', { isolate: true })).toEqual(ALLOWED);
    expect(job.task('02').steps).toMatchObject([{ verb: 'start', asksFirst: 'isolate' }]);
  });

  test.each([
    ['worktrees are off', {}, { '.brigade/config.json': '{ "worktrees": false }' }],
    ['it ships', { covers: 'ship' }, {}],
  ])('it has to wait, and has no button, where %s', (_, more, files) => {
    const job = jobOnPaper([piece('01'), piece('02', more)], files).add({
      type: 'approved',
      approval: 'ship-approved',
    });
    expect(ask(job.working('01'), 'start', '02')).toMatchObject(
      refused('in your checkout', { offer: undefined }),
    );
    expect(job.task('02').steps).toEqual([]);
  });
});

test('only a piece or a fix on an agent with a chat can be taken over', () => {
  const job = jobOnPaper([piece('01'), piece('02')])
    .run()
    .working('01')
    .working('02');
  job.inSession('02', {
    type: 'resumed',
    mode: 'headless',
    unattended: true,
    standIn: 'codex',
    proc: { born: 'living' },
  });
  job.working('review-final', { role: 'reviewer' });
  expect(['01', '02', 'review-final'].map((id) => ask(job, 'take-over', id))).toMatchObject([
    ALLOWED,
    refused('no chat'),
    refused('only a piece or a fix'),
  ]);
});

describe('a file that a piece of the same wave owns', () => {
  const jobWith = (owns) => jobOnPaper([piece('01'), piece('02', { owns }), piece('03', { wave: 2 })]);

  test.each([
    [['a.ts', 'b.ts'], 'a.ts', ['b.ts']],
    [['lib/'], 'lib/a.ts', ['lib/', '!lib/a.ts']],
    [['lib/a.ts', 'b.ts'], 'lib/', ['b.ts']],
    [['lib/*.ts'], './lib/a.ts', ['lib/*.ts', '!lib/a.ts']],
  ])('is offered to be moved: from %j, %s leaves %j', (owns, path, keeps) => {
    const job = jobWith(owns);
    expect(ask(job, 'grant', '01', { paths: [path] })).toMatchObject(refused('piece 02', { offer: 'move' }));
    expect(ask(job, 'set', '01', { change: { owns: [path] }, move: true })).toEqual(ALLOWED);
    const state = job.state();
    expect(fileMovesFor(state, state.waves[0].pieces[0], { grant: [path] })).toMatchObject([{ keeps }]);
  });

  test('is not moved where that piece has no other, or has already changed it', () => {
    expect(ask(jobWith(['a.ts']), 'grant', '01', { paths: ['a.ts'], move: true })).toMatchObject(
      refused('no file'),
    );
    const job = jobWith(['a.ts', 'b.ts']).working('02');
    job.add({ type: 'audited', task: '02', base: {}, strays: [], files: [{ path: 'a.ts' }] });
    expect(ask(job, 'grant', '01', { paths: ['a.ts'], move: true })).toMatchObject(
      refused('already changed'),
    );
  });

  test('is simply granted where that piece is finished, or of another wave', () => {
    const job = jobWith(['a.ts']).committed('02');
    expect(ask(job, 'grant', '01', { paths: ['a.ts', 'src/03.txt'] })).toEqual(ALLOWED);
  });
});

describe('what a card says follows the state', () => {
  test('a stopped piece resumes on the model that the plan now gives it, and on its own otherwise', () => {
    const job = jobOnPaper([piece('01', { model: 'haiku' })])
      .working('01')
      .result('01', 'failed');
    job.working('01', { model: 'sonnet' }).inSession('01', { type: 'ended', cause: 'stopped' });
    expect(job.task('01')).toMatchObject({ nextAttempt: { model: 'sonnet', continues: true } });
    job.files['.brigade/plan.md'] = job.files['.brigade/plan.md'].replace('haiku', 'opus');
    expect(job.task('01').nextAttempt).toEqual({ model: 'opus', effort: 'medium', continues: true });
    expect(job.task('01').steps[0].label).toBe('Resume on opus');
  });

  test('a session from a journal that does not say what was planned keeps its stronger model', () => {
    const job = jobOnPaper([piece('01', { model: 'haiku' })]).working('01', { model: 'sonnet' });
    job.inSession('01', { type: 'resumed', proc: {} }, { type: 'ended' });
    expect(job.task('01').nextAttempt.model).toBe('sonnet');
  });

  test('a failure names only the strays that are still there', () => {
    const stray = (path) => ({ path, kind: 'added', blob: '', by: 'touch' });
    const strays = (...paths) => ({
      type: 'audited',
      task: '01',
      base: {},
      strays: paths.map(stray),
      files: [],
    });
    const job = jobOnPaper([piece('01')])
      .run()
      .working('01')
      .add(strays('a.txt', 'b.txt'));
    job.result('01', 'failed', { onlyStrays: true, reason: 'It changed a.txt and b.txt.' });
    job.add({ type: 'parked', task: '01', reason: '', afterNote: true }, strays('b.txt'));
    const line = 'Its check passes, but it changed b.txt, which it does not own.';
    expect(job.task('01')).toMatchObject({ note: line, attempts: [{ failure: line }] });
    expect(job.state().waiting).toMatchObject([{ text: line }]);
  });

  test("an attempt's time leaves out the wait for Retry", () => {
    const job = jobOnPaper([piece('01')]).working('01');
    const result = { outcome: 'failed', reason: 'No.', checks: [], stamp: 'f' };
    job.add({ type: 'settled', task: '01', result });
    job.now += 3_600_000;
    job.inSession('01', { type: 'ended' }).working('01', { model: 'opus' });
    expect(job.task('01').attempts.map(({ ms }) => ms)).toEqual([2000, null]);
  });

  test('a piece whose row is deleted keeps its card and Stop until it has ended', () => {
    const job = jobOnPaper([piece('01'), piece('02')]).working('02');
    job.files['.brigade/plan.md'] = job.files['.brigade/plan.md'].replace(/.*\| 02 .*\n/, '');
    expect(job.state().removed).toMatchObject([
      { id: '02', status: 'running', steps: [{}, { verb: 'stop' }] },
    ]);
    expect(ask(job, 'start', '01')).toMatchObject(refused('Piece 02 is at work'));
    expect(job.inSession('02', { type: 'ended', cause: 'stopped' }).state().removed).toEqual([]);
  });
});

test.each([
  ['4A', { kind: 'piece' }, 'piece 04a'],
  ['plan', { kind: 'planner' }, 'the planner'],
  ['Review-W2', { kind: 'review', wave: 2 }, 'review w2'],
  ['fix-final.1', { kind: 'review-fix', wave: null, superseded: true }, 'fix final.1'],
  ['fix-proof', { kind: 'wave-fix', wave: -1, superseded: false }, 'fix proof'],
  ['advice-fix-wave-3', { kind: 'adviser', about: 'fix-wave-3' }, 'the adviser of fix wave-3'],
  ['wave-1', { kind: 'wave-checks', wave: 1 }, 'the check of wave 1'],
])('the id %s', (text, ref, name) => {
  expect([taskRef(parseTaskId(text)), taskName(parseTaskId(text))]).toEqual([ref, name]);
});

test.each(['', 'final', 'review-proof', 'review-w1.1', 'advice-x', '02 ', '../02'])('%j is no id', (text) => {
  expect(parseTaskId(text)).toBeNull();
});
