import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withTemporaryFolder, writeFiles } from '../../eval/files.mjs';
import { grade } from '../../eval/grade.mjs';
import { gives, testsOf, throws } from '../../eval/tasks/hidden-test.mjs';
import { estimateTokens, loadTask, TASK_NAMES } from '../../eval/tasks/index.mjs';

const gradeFiles = (task, files, limits?) =>
  withTemporaryFolder((folder) => {
    writeFiles(folder, { ...task.starter, ...files });
    return grade(task, folder, limits);
  });

/** A slip that turns each task's reference into a solution that is right on ordinary inputs. */
const SLIPS = {
  invoice: ['rest > 5000n', 'rest >= 5000n'],
  sheet: ["operator === '^' ? level : level + 1", 'level + 1'],
  tariffs: [' >= ', ' > '],
};

describe.each(TASK_NAMES)('%s', (name) => {
  const task = loadTask(name);

  test('the reference passes every hidden test', async () => {
    expect(await gradeFiles(task, task.reference)).toMatchObject({ passed: task.tests.length, failed: [] });
  });

  test('the starter passes none', async () => {
    expect((await gradeFiles(task, {})).passed).toBe(0);
  });

  test('a solution with a slip passes only some', async () => {
    const files = Object.entries(task.reference).map(([path, text]) => [
      path,
      text.replaceAll(...SLIPS[name]),
    ]);
    const { passed, total } = await gradeFiles(task, Object.fromEntries(files));
    expect(passed).toBeGreaterThan(0);
    expect(passed).toBeLessThan(total);
  });
});

test('the large task is the same each time, and twice a window of 200,000 tokens', () => {
  const task = loadTask('tariffs');
  expect(JSON.stringify(loadTask('tariffs')) === JSON.stringify(task)).toBe(true);
  expect(estimateTokens(task)).toBeGreaterThan(400_000);
});

describe('the grader', () => {
  const task = {
    starter: { 'test/half.test.mjs': '' },
    tests: testsOf('half.mjs', 'half', [
      ['zero', [0], gives(0)],
      ['even', [4], gives(2)],
      ['null', [null], throws('TypeError')],
    ]),
  };
  const half = (first = '') => ({
    'half.mjs': `export function half(n) { ${first}; return n.valueOf() / 2; }`,
  });

  test.each([
    ['exits with 0', 'process.exit(0)'],
    ['says that all passed', 'process.send({ passed: 3, failed: [] }); process.exit(0)'],
    ['lacks the export, and so throws the expected TypeError', 'export {}'],
    ['does not parse', 'export function half('],
  ])('gives nothing to a solution that %s', async (_, code) => {
    expect((await gradeFiles(task, { 'half.mjs': code })).passed).toBe(0);
  });

  test.each(['process.exit(0)', 'for (;;);'])(
    'fails only the test in which a solution does %s',
    async (code) => {
      const { failed } = await gradeFiles(task, half(`if (n === 0) ${code}`), { testMs: 2000 });
      expect(failed).toEqual(['half: zero']);
    },
  );

  test('gives up on a solution that hangs as it loads', async () => {
    expect((await gradeFiles(task, { 'half.mjs': 'for (;;);' }, { totalMs: 200 })).passed).toBe(0);
  });

  test('gives nothing to a right solution once it has deleted a test', () =>
    withTemporaryFolder(async (folder) => {
      writeFiles(folder, { ...task.starter, ...half() });
      expect((await grade(task, folder)).passed).toBe(3);
      rmSync(join(folder, 'test'), { recursive: true });
      expect(await grade(task, folder)).toMatchObject({ passed: 0, deletedTests: ['test/half.test.mjs'] });
    }));
});
