import { expect, test } from 'vitest';
import { bash, say } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { CLEAN, good, journalOf, piece, planLimit, project, worker } from '../support/job';

/** On sonnet, each of these calls costs $0.20. */
const DEAR = { usage: { input_tokens: 0, output_tokens: 20_000 } };
const dearCalls = (amount) => Array.from({ length: amount }, (_, at) => ({ ...bash(`echo ${at}`), ...DEAR }));
const billed = (box) => box.model.requests.length * 0.2;

test('three workers pass a budget by at most one call each, also once their shares are handed out anew', async () => {
  const box = await project({
    pieces: ['01', '02', '03'].map((id) => piece(id)),
    scenes: [
      { when: 'piece 01', steps: dearCalls(30) },
      { when: 'piece 02', steps: dearCalls(30) },
      {
        when: 'piece 03',
        steps: [
          { ...good('03'), ...DEAR },
          { ...bash("printf '\\n## Piece 03\\n- Status: done\\n' >> .brigade/progress.md"), ...DEAR },
          { ...say('Done.'), ...DEAR },
        ],
      },
    ],
  });
  const { stdout } = await box.do('run', '--budget', '3,10');
  expect(stdout).toMatch(/up to \$3\.10[^]*budget of \$3\.10 is spent/);
  expect(journalOf(box).some(({ type }) => type === 'resumed')).toBe(true);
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
