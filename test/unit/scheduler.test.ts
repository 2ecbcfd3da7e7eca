import { describe, expect, test } from 'vitest';
import { beforeGoingOn } from '../../src/model/display/summary';
import { allThatNeedsYou } from '../../src/model/queries';
import { rule } from '../../src/rules/rulebook';
import { attendedRetry } from '../../src/scheduler/choose-agent';
import { nextSteps } from '../../src/scheduler/next-steps';
import { schedule } from '../../src/scheduler/schedule';
import { piece } from '../support/job';
import { checkRun, jobOnPaper } from '../support/job-on-paper';

const DEFECTS = '1. `src/01.txt:1` is wrong\n\nVERDICT: DEFECTS';
const twoWaves = () => jobOnPaper([piece('01'), piece('02'), piece('03', { wave: 2 })]);

const plan = (job, underWay = []) => schedule(job.input(), new Set(underWay), job.now);
const inRun = (job, underWay) =>
  plan(job, underWay).steps.map(({ kind, intent, task }) => `${intent?.verb ?? kind} ${task}`);
const byHand = (job) =>
  nextSteps(job.state()).map(({ verb, task, wave }) => `${verb} ${task ?? wave ?? ''}`.trim());
const outage = (job, task, kind = 'overloaded') =>
  job.inSession(task, { type: 'paused', message: '', failure: { kind } }, { type: 'ended' });

describe('the blue button and a run take a job in the same order', () => {
  const stages = [
    ['at the start', (job) => job, ['start 01', 'start 02'], ['start 01', 'start 02']],
    [
      'after a failure',
      (job) => job.working('01').result('01', 'failed'),
      ['retry 01', 'start 02'],
      ['start 01', 'start 02'],
    ],
    ['after a wave', (job) => job.committed('01').committed('02'), ['check-wave 1'], ['check-wave wave-1']],
    [
      'when the wave fails together',
      (job) =>
        job
          .committed('01')
          .committed('02')
          .add({ type: 'wave-checked', wave: 1, checks: [checkRun('x', 1)] }),
      ['fix-wave 1'],
      ['fix-wave fix-wave-1'],
    ],
    [
      'once it passes',
      (job) => job.committed('01').committed('02').wavePassed(1),
      ['start 03'],
      ['start 03'],
    ],
    ['when all is built', (job) => built(job), ['review review-final'], ['review review-final']],
    [
      'after defects',
      (job) => built(job).reviewed('final', DEFECTS),
      ['fix review-final'],
      ['fix fix-final'],
    ],
    [
      'after a clean review',
      (job) => built(job).reviewed('final', 'VERDICT: CLEAN'),
      ['check-wave -1'],
      ['check-wave proof'],
    ],
  ];
  const built = (job) => job.committed('01').committed('02').wavePassed(1).committed('03').wavePassed(2);

  test.each(stages)('%s', (_, advance, hand, run) => {
    const job = advance(twoWaves().run());
    expect(inRun(job)).toEqual(run);
    job.add({ type: 'run-ended', reason: '' });
    expect(byHand(job)).toEqual(hand);
  });
});

describe('a run', () => {
  test('takes its baseline before anything else', () => {
    const job = twoWaves().add({
      type: 'run-started',
      proc: { born: 'living' },
      options: { budget: null, until: null },
    });
    expect(inRun(job)).toEqual(['baseline baseline']);
  });

  test('commits the oldest work first, before it checks the wave', () => {
    const job = twoWaves().run().working('02').working('01').result('01', 'passed').result('02', 'passed');
    expect(inRun(job)).toEqual(['commit 02']);
  });

  test('commits the pieces of a wave that is numbered 0', () => {
    const job = jobOnPaper([piece('01', { wave: 0 }), piece('02')]).run();
    expect(inRun(job.working('01').result('01', 'passed'))).toEqual(['commit 01']);
  });

  test('does not call the planner while a check of the person runs', () => {
    const job = twoWaves().working('plan', { role: 'planner' }).inSession('plan', { type: 'ended' }).run();
    job.now += 60_000;
    expect(inRun(job)).toEqual(['plan plan']);
    expect(inRun(job.add({ type: 'checking', task: '01', proc: { born: 'living' } }))).toEqual([]);
  });

  test('closes the idle chat of a held piece, which would keep an earlier one from going on', () => {
    const job = jobOnPaper([piece('01'), piece('02', { wave: 2 })])
      .committed('01')
      .working('02');
    job.inSession('02', { type: 'paused', message: 'Well?' }).result('01', 'failed');
    expect(byHand(job)).toContain('show-chat 02');
    expect(inRun(job.run())).toContain('close 02');
  });

  test('keeps to its number of workers, counting steps that have no session yet', () => {
    const job = jobOnPaper(['01', '02', '03', '04'].map((id) => piece(id))).run({ workers: 3 });
    expect(inRun(job.working('01'), ['02'])).toEqual(['start 03']);
  });

  test('starts nothing while it is paused', () => {
    const job = twoWaves().run().add({ type: 'run-asked', to: 'paused' });
    expect(plan(job)).toMatchObject({ steps: [], wait: null, end: null });
  });

  test('starts sessions while its budget lasts, and ends once that is spent and nothing works', () => {
    const job = twoWaves().run({ budget: 10 }).working('01').inSession('01', { type: 'spent', cost: 4 });
    expect(plan(job).steps).toMatchObject([{ task: '02' }]);
    job.inSession('01', { type: 'spent', cost: 11 });
    expect(plan(job)).toMatchObject({ steps: [], end: null });
    job.inSession('01', { type: 'ended', cause: 'budget' });
    expect(plan(job).end).toEqual({ reason: 'Its budget of $10.00 is spent.', overBudget: true });
  });

  test('lets a piece that ships into the checkout only when it is alone', () => {
    const job = jobOnPaper([piece('01'), piece('02', { covers: 'ship' })]).add({
      type: 'approved',
      approval: 'ship-approved',
    });
    expect(inRun(job.run())).toEqual(['start 01']);
    expect(inRun(job.committed('01'))).toEqual(['start 02']);
  });

  test('waits out an outage, and then lets a stronger model stand in', () => {
    const job = jobOnPaper([piece('01')]).run();
    outage(job.working('01'), '01', 'rate-limit');
    expect(plan(job)).toMatchObject({ steps: [], wait: { reason: 'A rate limit was reached.' } });
    for (let again = 0; again < 2; again++) outage(job.working('01'), '01', 'rate-limit');
    expect(plan(job).steps).toMatchObject([{ task: '01', choice: { standIn: 'opus' } }]);
  });

  test('ends a silent worker', () => {
    const job = twoWaves().run({ workers: 1 }).working('01');
    expect(plan(job).wait.until).toBe(job.now + 20 * 60_000);
    job.now += 20 * 60_000;
    expect(plan(job).steps).toMatchObject([{ kind: 'close', task: '01', cause: 'stalled' }]);
  });

  test('asks an adviser about a question, but never about pushing', () => {
    const job = twoWaves().run().working('01').working('02').result('01', 'blocked');
    expect(inRun(job)).toEqual(['advise advice-01']);
    const result = { outcome: 'blocked', reason: 'It asks.', checks: [], stamp: 'f' };
    job.add({ type: 'settled', task: '01', result, said: 'May I push this to origin?' });
    expect(inRun(job)).toEqual(['park 01']);
  });

  test('has a piece that failed on opus planned anew, once the rest of its wave is done', () => {
    const job = twoWaves().run().working('01', { model: 'opus' }).result('01', 'failed');
    expect(inRun(job)).toEqual(['start 02']);
    expect(plan(job.committed('02')).steps).toMatchObject([
      { reason: { kind: 'failed-pieces', tasks: ['01'] } },
    ]);
    expect(inRun(job.add({ type: 'replanning', task: '01' }))).toEqual(['park 01']);
  });

  test('reviews a risky wave that the plan gives no review', () => {
    const job = jobOnPaper([piece('01', { covers: 'security-review' }), piece('02', { wave: 2 })]).run();
    const audited = { base: { tree: 't', unseen: {} }, strays: [], files: [{ path: 'src/01.txt' }] };
    job.committed('01').add({ type: 'audited', task: '01', ...audited });
    expect(inRun(job.wavePassed(1))).toEqual(['review review-w1']);
    expect(inRun(job.reviewed('w1', 'VERDICT: CLEAN'))).toEqual(['start 02']);
  });

  test('goes on to the planner after a wave review that gave no verdict', () => {
    const job = jobOnPaper([piece('01'), piece('02', { wave: 2, prompt: false })]).run();
    expect(inRun(job.committed('01').wavePassed(1).reviewed('w1', 'Looks fine.'))).toEqual(['plan plan']);
  });

  test('leaves a piece that the person has parked, until they give it back', () => {
    const job = twoWaves().run().add({ type: 'parked', task: '02', reason: 'You stopped it.', byUser: true });
    job.add({ type: 'amended', task: '02' });
    expect(inRun(job)).toEqual(['start 01']);
    expect(rule(job.state(), { verb: 'start', task: '02', byRun: true }).kind).toBe('refused');
    expect(job.state().waiting).toMatchObject([
      { task: '02', answerable: false, steps: [{ verb: 'unpark' }, {}] },
    ]);
    expect(inRun(job.add({ type: 'unparked', task: '02' }))).toEqual(['start 01', 'start 02']);
  });

  test('parks what the rulebook refuses, with its reason, once nothing else can go on', () => {
    const job = twoWaves().run().working('01').inSession('01', { type: 'ended' });
    delete job.files['.brigade/prompts/01-part.md'];
    job.now += 60_000;
    expect(inRun(job)).toEqual(['start 02']);
    expect(plan(job.committed('02')).steps).toMatchObject([
      { kind: 'park', task: '01', parking: { reason: 'Piece 01 has no prompt yet. Next wave writes it.' } },
    ]);
  });

  test('starts nothing on settings that cannot be read, and says so', () => {
    const job = twoWaves().run();
    job.files['.brigade/config.json'] = '{';
    expect(plan(job)).toMatchObject({ steps: [], end: { reason: expect.stringContaining('config.json') } });
    job.add({ type: 'run-ended', reason: '' });
    expect(nextSteps(job.state())).toMatchObject([{ label: 'Correct the settings' }]);
  });
});

describe('after a run was cut short', () => {
  const stopped = (cause, reason) =>
    twoWaves()
      .run()
      .working('01')
      .inSession('01', { type: 'ended', cause })
      .add({ type: 'run-ended', reason });

  test.each([
    ['ended', 'You stopped the run.'],
    ['ended', 'Its time was up at 07:00.'],
    ['budget', 'Its budget of $1.00 is spent.'],
  ])('the blue button goes on with it, and nothing needs the person: %s, %s', (cause, reason) => {
    const state = stopped(cause, reason).state();
    expect(
      nextSteps(state)
        .map(({ label }) => label)
        .slice(0, 2),
    ).toEqual(['Go on unattended', 'Resume']);
    expect([allThatNeedsYou(state).amount, beforeGoingOn(state)]).toEqual([0, '']);
  });

  test('a piece that was stopped on its card asks nothing', () => {
    const job = jobOnPaper([piece('01')])
      .run()
      .working('01');
    job.add({ type: 'parked', task: '01', reason: 'You stopped it.', byUser: true });
    job.inSession('01', { type: 'ended', cause: 'stopped' });
    expect(job.state().waiting).toMatchObject([{ answerable: false }]);
    job.add({ type: 'run-ended', reason: '' });
    expect([job.state().waiting, byHand(job)[0]]).toEqual([[], 'run']);
  });

  test('so does one that was stopped while it planned', () => {
    const job = jobOnPaper([]);
    delete job.files['.brigade/plan.md'];
    job.add({ type: 'goal-set', job: '', goal: 'Build it' }, { type: 'run-started', job: '', proc: {} });
    expect(byHand(job.add({ type: 'run-ended', job: '', reason: 'You stopped the run.' }))[0]).toBe('run');
  });

  test('a job that is then carried by hand stays so', () => {
    const job = stopped('ended', 'You stopped the run.').working('02');
    job.inSession('02', { type: 'launched', proc: { born: 'living' } }).result('02', 'failed');
    expect(byHand(job)).not.toContain('run');
  });
});

describe('a session that a person started', () => {
  const retry = (job) => attendedRetry(job.input(), '01', 0, job.now);
  const headless = (job) =>
    job.working('01').inSession('01', { type: 'resumed', mode: 'headless', proc: {} });

  test('is retried after an outage where it is headless, and left to them in a chat', () => {
    expect(retry(outage(headless(twoWaves()), '01'))).toMatchObject({ kind: 'try' });
    expect(retry(outage(twoWaves().working('01'), '01'))).toBeNull();
  });

  test("is not kept waiting for a plan's limit", () => {
    expect(retry(outage(headless(twoWaves()), '01', 'plan-limit'))).toBeNull();
  });

  test("goes on at once after a handoff, even where little of the plan's usage is left", () => {
    const job = twoWaves().working('01').inSession('01', { type: 'handed-off', file: 'note.md' });
    job.usage = { fiveHour: { used: 0.97, resetsAt: 9e9 } };
    expect(retry(job).at).toBeLessThan(job.now);
  });
});
