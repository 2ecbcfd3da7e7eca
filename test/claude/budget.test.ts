import { expect, test } from 'vitest';
import { bash, report, say } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { CLEAN, good, journalOf, piece, planLimit, project, worker } from '../support/job';

/** On sonnet, each of these calls costs $0.20. */
const DEAR = { usage: { input_tokens: 0, output_tokens: 20_000 } };
const dearCalls = (amount) => Array.from({ length: amount }, (_, at) => ({ ...bash(`echo ${at}`), ...DEAR }));
const billed = (box) => box.model.requests.length * 0.2;

test('three workers pass a budget by at most one call each', async () => {
  const box = await project({
    pieces: ['01', '02', '03'].map((id) => piece(id)),
    scenes: [
      { when: 'piece 01', steps: dearCalls(30) },
      { when: 'piece 02', steps: dearCalls(30) },
      {
        when: 'piece 03',
        steps: [
          { ...good('03'), ...DEAR },
          { ...report('03'), ...DEAR },
          { ...say('Done.'), ...DEAR },
        ],
      },
    ],
  });
  const { stdout } = await box.do('run', '--budget', '3,10');
  expect(stdout).toMatch(/up to \$3\.10[^]*budget of \$3\.10 is spent/);
  expect(billed(box)).toBeGreaterThanOrEqual(3.1);
  expect(billed(box)).toBeLessThanOrEqual(3.1 + 3 * 0.2);
  const { cost, run, spending } = await box.status();
  expect([cost, run.spent]).toEqual([expect.closeTo(billed(box)), expect.closeTo(billed(box))]);
  expect(spending).toEqual([{ role: 'pieces', model: 'sonnet', cost: expect.closeTo(billed(box)) }]);
  expect(box.read('.brigade/report.md')).toContain(`| Pieces | $${cost.toFixed(2)} | $${cost.toFixed(2)} |`);
});

test('spending is counted as it happens, and kept through a kill, a resume and a stop', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [{ when: 'piece 01', steps: [...dearCalls(2), { hang: true }, ...dearCalls(1), { hang: true }] }],
  });
  const costs = (wanted) =>
    until(`a cost of ${wanted}`, async () => Math.abs((await box.status()).cost - wanted) < 0.001);
  const running = box.do('run');
  await costs(0.4);
  // An API key pays, and no budget was named.
  expect((await box.status()).run).toMatchObject({ status: 'running', budget: 20 });
  process.kill(journalOf(box).findLast(({ type }) => type === 'hello').proc.pid, 'SIGKILL');
  await until('the last request', () => box.model.requests.length === 5);
  await box.do('stop');
  expect((await running).stdout).toMatch(/Likely cost +Unknown[^]*\$0\.60 at list price/);
});

test("a limit on opus leaves sonnet's pieces to go on", async () => {
  const limit = planLimit(Date.now() + 3 * 86_400_000);
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': limit.headers['anthropic-ratelimit-unified-reset'],
    'anthropic-ratelimit-unified-representative-claim': 'seven_day_opus',
  };
  const box = await project({
    subscriber: true,
    pieces: [piece('01', { model: 'opus' }), piece('02')],
    scenes: [{ when: 'piece 01', steps: [{ ...limit, headers }] }, worker('02', [good('02')]), CLEAN],
  });
  const { stdout } = await box.do('run', '--workers', '1', '--until', '8 hours');
  expect(stdout).toMatch(/no budget, until .*, in 8 h 0 min[^]*limit for opus is reached/);
  expect((await box.status()).pieces.map(({ status }) => status)).toEqual(['interrupted', 'verified']);
});

test('the call that passes a budget is not thrown away, and a new budget counts from zero', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [
      { when: 'piece 01', steps: [{ ...good('01'), ...DEAR }, report('01'), { ...say('Done.'), ...DEAR }] },
    ],
  });
  await box.do('run', '--budget', '0.1');
  expect(await box.piece('01')).toMatchObject({ status: 'interrupted', note: "The run's budget is spent." });
  const { stdout } = await box.do('run', '--budget', '0.1');
  expect(stdout).toMatch(/1 of 1 piece verified, committed.*budget of \$0\.10 is spent/);
  expect(box.model.requests).toHaveLength(3);
});

test("subagents' calls count as they are made, and stop at the budget", async () => {
  const helper = (name) => ({
    tool: 'Agent',
    input: { description: name, prompt: `Help ${name}`, subagent_type: 'general-purpose' },
  });
  const box = await project({
    pieces: [piece('01')],
    config: { extraTools: ['agent'] },
    scenes: [
      {
        when: 'piece 01',
        steps: [{ tools: [helper('a'), helper('b')] }, { ...say('Waiting.'), again: true }],
      },
      ...['a', 'b'].map((name) => ({ when: `Help ${name}`, steps: dearCalls(20) })),
    ],
  });
  expect((await box.do('run', '--budget', '1')).stdout).toContain('budget of $1.00 is spent');
  const calls = box.model.requests.filter(({ scene }) => scene.startsWith('Help')).length;
  expect(calls * 0.2).toBeLessThanOrEqual(1 + 2 * 0.2);
  expect((await box.status()).cost).toBeCloseTo(calls * 0.2, 1);
});
