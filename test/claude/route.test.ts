import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/model.mjs';
import { CLEAN, good, jobFiles, piece, planner, project, worker, writeAll } from '../support/job';

const GOAL = 'Fix the login crash, then open a PR';
const ALL = 'investigate, test-author, implement, correctness-review, security-review, test-gap-review';
const planOf = (covers, more = {}) => writeAll(jobFiles([piece('01', { covers, model: 'opus', ...more })]));
const rewrite = (covers) =>
  write('.brigade/plan.md', jobFiles([piece('01', { covers, model: 'opus' })])['.brigade/plan.md']);
const json = (box, name) => JSON.parse(box.read(`.brigade/${name}.json`));

test('the route needs no git and no trust, and wrong overrides are wrong usage', async () => {
  const box = await project({ git: false });
  const routed = JSON.parse(
    (
      await box.brigade([
        'route',
        GOAL,
        '--json',
        '--changed-path',
        'db/migrations/1.sql',
        '--route-signal',
        '~bug',
      ])
    ).stdout,
  );
  expect(routed).toMatchObject({
    held: { ship: ['ship-approved'] },
    overrides: ['~bug'],
    triggered_by: { 'migration-review': 'migration' },
  });
  expect((await box.brigade(['route', GOAL])).stdout).toMatch(/auth-surface +from "login"[^]*Held\n +ship/);
  expect(
    JSON.parse((await box.brigade(['route', GOAL, '--json', '--approve-ship'])).stdout).waves.at(-1),
  ).toEqual(['ship']);
  for (const override of ['+docs', '+ship-approved', '+bgu'])
    expect((await box.brigade(['route', GOAL, '--route-signal', override])).exitCode).toBe(2);
});

test('the planner gets the route, and one more go at a gap', async () => {
  const box = await project({ scenes: [planner([planOf('implement'), say('Planned.'), rewrite(ALL)])] });
  expect((await box.do('plan', GOAL)).exitCode).toBe(0);
  expect(box.model.requests[0].text).toMatch(/security-review \(auth-surface\)[^]*not approved pushing/);
  expect(json(box, 'plan-attempts').attempts).toMatchObject([
    { stage: 'initial', ok: false, coverage_missing: expect.arrayContaining(['security-review']) },
    { stage: 'coverage-correction', ok: true },
  ]);
  expect(json(box, 'run').route.signals).toContain('auth-surface');
  expect(await box.status()).toMatchObject({ held: ['ship'], problems: [], pieces: [{ status: 'ready' }] });
});

test('a gap that stays is recorded and fails nothing, and an invented tag is shown', async () => {
  const box = await project({ scenes: [planner([planOf('implement, magic')])] });
  expect((await box.do('plan', GOAL)).exitCode).toBe(0);
  expect(box.heard('No row of the plan covers')).toHaveLength(1);
  expect(json(box, 'plan-attempts').attempts.at(-1)).toMatchObject({ ok: false, unknown_covers: ['magic'] });
  expect(new Set((await box.status()).problems.map(({ code }) => code))).toEqual(
    new Set(['coverage-missing', 'unknown_covers']),
  );
});

test.each([[[]], [['--no-route']]])('a plan with no Covers column runs as it is: %j', async (flags) => {
  const box = await project({ scenes: [planner([planOf(undefined)])] });
  expect((await box.do('plan', GOAL, ...flags)).exitCode).toBe(0);
  expect(box.model.requests).toHaveLength(2);
  expect([box.exists('.brigade/run.json'), box.model.requests[0].text.includes('Brigade routed')]).toEqual(
    Array(2).fill(flags.length === 0),
  );
});

test('destructive work waits at a gate that neither the planner nor a file can open', async () => {
  const box = await project({
    scenes: [
      planner([write('src/01.txt', 'at once'), planOf(undefined), bash('brigade approve destructive --yes')]),
      worker('01', [good('01')]),
    ],
  });
  await box.do('plan', 'Drop the legacy tables and delete all old user records');
  expect(box.exists('src/01.txt')).toBe(false);
  box.write('.brigade/run.json', '{ "route": { "approvals": ["destructive-approved"], "held": {} } }');
  box.write('.brigade/plan.md', box.read('.brigade/plan.md').replace('Test job', 'Renamed'));
  expect((await box.start('01')).stderr).toContain('Held until you approve destructive work');
  await box.do('approve', 'destructive');
  expect((await box.start('01')).exitCode).toBe(0);
});

test('the paths that really changed add their lenses to the review', async () => {
  const files = { 'src/01.txt': 'good', 'src/authService.ts': 'x', 'db/migrations/002.sql': 'x' };
  const box = await project({
    pieces: [piece('01', { owns: ['src/', 'db/'] })],
    scenes: [worker('01', [writeAll(files)]), CLEAN],
  });
  await box.start('01');
  await box.do('review');
  const { text } = box.model.requests.at(-1);
  expect(text).toMatch(/security-review: .* See src\/authService\.ts/);
  expect(text).toMatch(/migration-review: .* See db\/migrations\/002\.sql/);
  expect(text).not.toContain('ux-review');
});
