import { delimiter } from 'node:path';
import { expect, test, vi } from 'vitest';
import { endpointOf } from '../../eval/account.mjs';
import { OUTSIDE_TROUBLE } from '../../eval/arms/brigade.mjs';
import { trialEnvironment } from '../../eval/environment.mjs';
import { readOptions } from '../../eval/options.mjs';
import { buildReport, reportText } from '../../eval/report.mjs';
import { listTrials } from '../../eval/results.mjs';
import { POLICIES } from '../../src/rules/retry-policy';

test.each(['--cap=1,50', '--cap=0', '--cap=-1', '--repeats=1.5', '--tasks=nope', '--arms=', 'invoice'])(
  '%s is refused',
  (flag) => {
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    expect(() => readOptions([flag])).toThrow(/invalid|too many arguments/);
    stderr.mockRestore();
  },
);

test("a trial gets the user's PATH and key, and nothing of npm's that leads to the checkout", () => {
  const env = trialEnvironment({
    PATH: ['/checkout/node_modules/.bin', '/usr/bin'].join(delimiter),
    PWD: '/checkout',
    INIT_CWD: '/checkout',
    npm_package_json: '/checkout/package.json',
    ANTHROPIC_API_KEY: 'key',
  });
  expect(env).toEqual({ PATH: '/usr/bin', ANTHROPIC_API_KEY: 'key', DISABLE_AUTOUPDATER: '1' });
});

test.each([
  [undefined, null, false],
  ['https://name:secret@proxy.example/v1', 'https://proxy.example', false],
  ['http://localhost:8080', 'http://localhost:8080', true],
  ['http://[::1]:1', 'http://[::1]:1', true],
])('the base URL %s is noted as %s, and scripted is %s', (url, endpoint, scripted) => {
  expect(endpointOf({ ANTHROPIC_BASE_URL: url })).toEqual({ endpoint, scripted });
});

test('more repeats and arms keep the trials so far, and another set-up or task shares none', () => {
  const [task, setup] = [
    { name: 'a', goal: 'Do it' },
    { cap: 1, model: 'opus', scripted: false },
  ];
  const ids = (task, setup, more = {}) =>
    listTrials([task], { arms: ['single'], repeats: 1, ...more }, setup).map(({ id }) => id);
  const [first] = ids(task, setup);
  const more = ids(task, setup, { arms: ['review', 'single'], repeats: 2 });
  expect(more).toContain(first);
  expect(new Set(more).size).toBe(4);
  for (const change of [{ cap: 2 }, { model: 'sonnet' }, { scripted: true }])
    expect(ids(task, { ...setup, ...change })).not.toContain(first);
  expect(ids({ ...task, goal: 'Do more' }, setup)).not.toContain(first);
});

test("Brigade's words for trouble outside the work are known, and are told from its other stops", () => {
  const known = Object.keys(POLICIES).filter((kind) => OUTSIDE_TROUBLE.test(POLICIES[kind].says));
  const outside = ['auth', 'billing', 'rate-limit', 'plan-limit', 'overloaded', 'timeout', 'model-not-found'];
  expect(known).toEqual(expect.arrayContaining(outside));
  for (const kind of ['budget', 'context-overflow', 'handoff', 'asked']) expect(known).not.toContain(kind);
});

test('the report has means and ranges, and never takes an unknown cost for zero', () => {
  const trial = (arm, passed, cost, seconds, stoppedBy = null) => ({
    task: 'a',
    arm,
    total: 4,
    passed,
    cost,
    seconds,
    stoppedBy,
  });
  const report = buildReport({
    setup: { scripted: false },
    tasks: [{ name: 'a', tests: Array(4) }],
    arms: ['single', 'review', 'brigade'],
    repeats: 2,
    trials: [
      trial('single', 4, 1, 10),
      trial('single', 1, 2, 30, 'cap'),
      trial('review', 2, null, 60, 'time'),
    ],
    uncounted: [{ cost: 0.5 }, { cost: null }],
  });
  const lines = reportText(report).split('\n');
  expect(lines.slice(1, 4).map((line) => line.split(/ {2,}/))).toEqual([
    ['a', 'single', '2 of 2', '2.5 (1-4) of 4', '1', '$1.50 ($1.00-$2.00)', '20 (10-30)', 'cap'],
    ['a', 'review', '1 of 2', '2 of 4', '0', '?', '60', 'time'],
    ['a', 'brigade', '0 of 2'],
  ]);
  expect(lines.at(-1)).toContain('2. They cost $0.50 and an unknown sum.');
  expect(report.warning).toBeNull();
});
