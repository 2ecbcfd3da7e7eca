import { describe, expect, test } from 'vitest';
import { addToGoal, withoutRow } from '../../src/plan/edit/edit-goal';
import { readJob } from '../../src/plan/read-job';
import { routeOf } from '../../src/route/route';
import { piecesNeeding } from '../../src/rules/dependents';
import { schedule } from '../../src/scheduler/schedule';
import { hasSharedRoom } from '../../src/scheduler/shared-workers';
import { withRemarks } from '../../src/text/briefings';
import { commentsAsGoal, readPullRequest } from '../../src/text/pull-request-comments';
import { jobFiles, piece } from '../support/job';
import { jobOnPaper } from '../support/job-on-paper';

const PLAN = '.brigade/plan.md';
const PIECES = [piece('01'), piece('02'), piece('03', { wave: 2 })];

describe('adding to the goal', () => {
  const table = jobFiles(PIECES)[PLAN].split('## Waves\n')[1];
  const PLANS = {
    'after the table': `# Plan: Shop\n\n${table}\n## Goal (word for word)\nBuild a shop.\n`,
    'in a quote before it': `# Plan: Shop\n\n## Goal\n> Build\n> a shop.\n\n## Waves\n${table}`,
    'in a fence': `# Plan: Shop\n\n${table}\n## Goal\n\`\`\`\nBuild a shop.\n\`\`\`\n\n## How to run\nSo.\n`,
    'with CRLF': `# Plan: Shop\n\n${table}\n## Goal\nBuild a shop.\n`.replaceAll('\n', '\r\n'),
    'nowhere yet': `# Plan: Shop\n\n${table}`,
  };
  const WORDS = [
    'Add tax.',
    'Add tax:\n\n## Waves\n| Wave | Piece |\n|---|---|\n| 9 | 09 x |',
    'Like ```this\n```',
  ];

  test.each(Object.keys(PLANS).flatMap((where) => WORDS.map((words) => [where, words])))(
    '%s: %j',
    (where, words) => {
      const files = { ...jobFiles(PIECES), [PLAN]: PLANS[where] };
      const changed = { ...files, ...addToGoal(files, words) };
      const [before, after] = [readJob(files), readJob(changed)];
      expect(after.spec.replace(/\s+/g, ' ')).toBe(`${before.spec} ${words}`.replace(/\s+/g, ' '));
      expect(after).toMatchObject({ goal: 'Shop', problems: [], pieces: PIECES.map(({ id }) => ({ id })) });
      expect(addToGoal(changed, words)).toEqual({});
    },
  );
});

test('a row is taken out, and the next keeps the wave that it took from it', () => {
  const files = jobFiles(PIECES);
  const plan = files[PLAN].replace('| 1 | 02', '|  | 02');
  const edited = withoutRow({ [PLAN]: plan }, '01');
  expect(edited[PLAN]).toBe(files[PLAN].replace(/\| 1 \| 01.*\n/, ''));
});

test('a piece may be needed by later ones that name it or its files, or have no prompt', () => {
  const later = ['03', '04', '05'].map((id) => piece(id, { wave: 2 }));
  const pieces = [piece('01'), piece('02'), ...later, piece('06', { wave: 3, prompt: false })];
  const files = jobFiles(pieces);
  files['.brigade/prompts/03-part.md'] += 'Read src/01.txt, and not piece 10.';
  files['.brigade/prompts/04-part.md'] += 'Builds on pieces 2 and 1.';
  const job = jobOnPaper(pieces);
  const needing = (id) => piecesNeeding(job.state(), files, job.task(id)).map((each) => each.id);
  expect([needing('01'), needing('02')]).toEqual([
    ['03', '04', '06'],
    ['04', '06'],
  ]);
});

describe('a change of the goal', () => {
  const change = (text) => ({
    type: 'steered',
    steering: { kind: 'change', task: null, text, amendment: text, before: {} },
    route: routeOf({ task: text }),
  });

  test('starts the planner and no piece', () => {
    const job = jobOnPaper(PIECES).run({ workers: 1 }).add(change('Add tax'));
    expect(schedule(job.input(), new Set(), job.now).steps).toMatchObject([{ kind: 'plan' }]);
  });

  test('is held if it asks for destructive work', () => {
    const route = routeOf({ task: 'Add a shop' });
    const job = jobOnPaper(PIECES).add({
      type: 'planned',
      goal: 'Add a shop',
      route,
      unattended: false,
      bases: [],
    });
    expect(job.add(change('Add tax')).state().gates).toEqual([]);
    expect(job.add(change('Also drop the old tables')).state().gates).toMatchObject([
      { approval: 'destructive-approved' },
    ]);
  });
});

test('the latest remark is never cut from a briefing', () => {
  const briefing = withRemarks(
    'The contract',
    ['a', 'b', 'c'].map((letter) => letter.repeat(4000)),
  );
  expect(briefing).toContain('c'.repeat(4000));
  expect(briefing).toMatch(/The contract$/);
});

test.each([
  ['a worker is free', { busy: 1 }, [{ busy: 1 }], true],
  ['all are taken', { busy: 1 }, [{ busy: 2 }], false],
  ['the highest limit counts', { busy: 1 }, [{ busy: 2, workers: 5 }], true],
  ['a queued job with fewer goes first', { busy: 2 }, [{ busy: 0, queuedAt: 9 }], false],
  ['a queued job with more does not', { busy: 0 }, [{ busy: 2, queuedAt: 1 }], true],
  ['of two alike, the later waits', { busy: 1, queuedAt: 5 }, [{ busy: 1, queuedAt: 1 }], false],
  ['and the earlier goes', { busy: 1, queuedAt: 1 }, [{ busy: 1, queuedAt: 5 }], true],
])('runs share their workers: %s', (_, own, others, hasRoom) => {
  const share = (each) => ({ workers: 3, queuedAt: null, ...each });
  expect(hasSharedRoom(share(own), others.map(share))).toBe(hasRoom);
});

test("a pull request's comments lose what GitHub hides, and fit in a goal", () => {
  const nodes = Array.from({ length: 100 }, (_, at) => ({
    author: null,
    body: `Point ${at}<!-- unseen --> ${'x'.repeat(1000)}`,
    isMinimized: at === 0,
  }));
  const found = { url: 'u', comments: { nodes }, latestReviews: { nodes: [] }, reviewThreads: { nodes: [] } };
  const read = readPullRequest(
    JSON.stringify({ data: { repository: { pullRequests: { nodes: [found] } } } }),
  );
  const goal = commentsAsGoal(read, 20_000);
  expect(goal).not.toMatch(/unseen|Point 0/);
  expect([goal.match(/somebody: Point/g).length, goal.length <= 20_000]).toEqual([99, true]);
});
