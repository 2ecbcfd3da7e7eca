import { describe, expect, test } from 'vitest';
import { Refusal } from '../../src/model/refusal';
import type { RouteRequest } from '../../src/model/route';
import { routeJson } from '../../src/route/json';
import { reviewStagesFor } from '../../src/route/review-focus';
import { MAX_TASK_LENGTH, routeOf } from '../../src/route/route';
import { isReviewStage, stageAsks, STAGES } from '../../src/route/stages';

function refusalOf(request: RouteRequest): string {
  try {
    routeOf(request);
  } catch (error) {
    if (error instanceof Refusal && error.kind === 'setup') return error.message;
  }
  return 'not refused';
}

test('a route names what raised each signal and pulled each stage', () => {
  const task = 'Fix the Login crash, then open a PR';
  expect(routeJson(routeOf({ task, changedPaths: ['web/Cart.tsx'], approvals: ['ship-approved'] }))).toEqual({
    signals: ['code', 'bug', 'auth-surface', 'ui-touched', 'ship-requested', 'needs-tests'],
    raised_by: {
      code: 'default',
      bug: 'Fix',
      'auth-surface': 'Login',
      'ui-touched': 'web/Cart.tsx',
      'ship-requested': 'open a PR',
      'needs-tests': 'bug',
    },
    approvals: ['ship-approved'],
    overrides: [],
    route: expect.any(Array),
    waves: [
      ['investigate'],
      ['test-author'],
      ['implement'],
      ['correctness-review', 'security-review', 'test-gap-review', 'ux-review', 'verify'],
      ['ship'],
    ],
    held: {},
    size: 'L',
    triggered_by: expect.objectContaining({ 'ux-review': 'ui-touched', implement: 'code' }),
    dependencies: expect.objectContaining({ implement: ['investigate', 'test-author'] }),
  });
});

describe.each([
  ['code', 'Purge the old accounts and deploy', 'implement'],
  ['docs', 'Delete the whole docs folder and push', 'docs-edit'],
  ['system', 'Wipe the nginx logs and deploy', 'system-execute'],
])('on the %s path', (path, task, stage) => {
  const changedPaths = ['auth/keys.py', 'migrations/0002.sql'];

  test('destructive work is held, and its reviews wait with it', () => {
    const { signals, held } = routeOf({ task, changedPaths });
    expect(signals[0]).toBe(path);
    for (const name of [stage, 'security-review', 'migration-review']) {
      expect(held[name]).toEqual(['destructive-approved']);
    }
    expect(held.ship).toEqual(['ship-approved', 'destructive-approved']);
  });

  test('each approval lifts only its own hold', () => {
    expect(routeOf({ task, approvals: ['destructive-approved'] }).held).toEqual({ ship: ['ship-approved'] });
    expect(routeOf({ task, approvals: ['ship-approved'] }).held.ship).toEqual(['destructive-approved']);
  });

  test('with both approvals the reviews run before ship', () => {
    const { waves } = routeOf({ task, changedPaths, approvals: ['ship-approved', 'destructive-approved'] });
    expect(waves.at(-2)).toEqual(expect.arrayContaining(['security-review', 'migration-review']));
    expect(waves.at(-1)).toEqual(['ship']);
  });
});

describe('overrides', () => {
  const signals = (task: string, ...overrides: string[]) => routeOf({ task, overrides }).signals;

  test('a forced signal pulls its dependents, on any path', () => {
    expect(signals('Tidy up', '+migration')).toEqual(['code', 'migration', 'needs-tests']);
    expect(routeOf({ task: 'Update the README', overrides: ['ui-touched'] }).route).toContain('ux-review');
  });

  test('a removed signal takes its dependents along, and ~needs-tests sticks', () => {
    expect(signals('Fix the crash', '~bug')).toEqual(['code']);
    expect(signals('Fix the crash', '~needs-tests', '+migration')).toEqual(['code', 'bug', 'migration']);
  });

  test('the last one wins', () => {
    expect(signals('Tidy up', '+ui-touched', '-ui-touched')).toEqual(['code']);
    expect(signals('Tidy up', '~needs-tests', '+needs-tests')).toEqual(['code', 'needs-tests']);
  });

  test.each([
    ['~code', 'is a path signal'],
    ['+docs', 'is a path signal'],
    ['+ship-approved', '--approve-ship'],
    ['destructive-approved', '--approve-destructive'],
    ['+auth-surfce', 'Did you mean auth-surface?'],
    ['+perf', 'Did you mean perf-surface?'],
    ['~tests', 'Did you mean needs-tests?'],
    ['+', 'no such signal'],
    ['constructor', 'no such signal'],
  ])('%s is refused', (override, words) => {
    expect(refusalOf({ task: 'Tidy up', overrides: [override] })).toContain(words);
  });
});

test('a template sets the path or raises a signal, and an unknown one does nothing', () => {
  const raised = (template: string) => routeOf({ task: 'Orders', template }).raisedBy;
  expect(raised('docs')).toEqual({ docs: 'template docs' });
  expect(raised('vertical-slice')['needs-tests']).toBe('template vertical-slice');
  expect(raised('bugfix')).toMatchObject({ bug: 'template bugfix', 'needs-tests': 'bug' });
  expect(raised('nonesuch')).toEqual({ code: 'default' });
});

test('a secret in a document gets a security review', () => {
  const { route } = routeOf({ task: 'Remove the leaked API key from the README' });
  expect(route).toEqual(['docs-edit', 'security-review', 'verify']);
});

test('a task over the limit is refused', () => {
  expect(refusalOf({ task: 'a'.repeat(MAX_TASK_LENGTH) })).toBe('not refused');
  expect(refusalOf({ task: 'a'.repeat(MAX_TASK_LENGTH + 1) })).toContain('at most 100000');
});

test('every stage says what it asks', () => {
  expect(STAGES).toHaveLength(16);
  for (const stage of STAGES) expect(stageAsks(stage)).toMatch(/^[A-Z][^.]+\.$/);
  expect(STAGES.filter(isReviewStage)).toHaveLength(6);
  expect([stageAsks('style-review'), isReviewStage('style-review')]).toEqual(['', false]);
});

test('changed files call for reviews', () => {
  const security = ['src/AuthService.ts', 'api\\signIn.go', 'lib/parseJWTClaims.js', 'app/sessions.rb'];
  const migration = ['db/migrate/01_users.rb', 'prisma/schema.prisma'];
  const ui = ['web/Cart.vue', 'design/tokens.css'];
  const plain = ['blog/author.py', 'lexer/token.rs', 'config.schema.json', 'docs/migration.md', 'build.ts'];
  expect(reviewStagesFor([...plain, ...ui, ...migration, ...security, ...ui])).toEqual([
    { stage: 'security-review', paths: security },
    { stage: 'migration-review', paths: migration },
    { stage: 'ux-review', paths: ui },
  ]);
  expect(reviewStagesFor(plain)).toEqual([]);
});

test.each([
  ['Drop the reports table and update the docs page', 'destructive-op'],
  ['Simplify the API by dropping the sessions table', 'destructive-op'],
  ['After the backup finishes drop the orders table', 'destructive-op'],
  ['Run `git push --force`', 'destructive-op'],
  ['Do not deploy until the tests pass', 'ship-requested'],
  ['Fix the typo and publish docs', 'ship-requested'],
])('%s raises %s', (task, signal) => {
  expect(routeOf({ task }).signals).toContain(signal);
});
