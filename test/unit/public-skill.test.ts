import { expect, test } from 'vitest';
import { ownersOf } from '../../src/model/path-patterns';
import { readJob } from '../../src/plan/read-job';

test('reads a job in the layout of the public skill', () => {
  const job = readJob({
    '.brigade/plan.md': [
      '# Plan: a recipe box',
      '## Waves',
      '| Wave | Piece | Owns files | Model | Effort | Why this model |',
      '|---|---|---|---|---|---|',
      '| 1 | 01 shelf (DONE) | box/shelf.py, stub box/{find,show}.py, .brigade/context.md | opus | medium | base |',
      '| 2 | 02 finder | box/find.py | sonnet | medium | small |',
      '| 2 | review-final | (read only) | opus | medium | last |',
      '## Spec (verbatim)',
      'Keep recipes.',
    ].join('\n'),
    '.brigade/prompts/02-finder.md': [
      'You own (may create or edit): box/find.py,',
      '.brigade/progress.md (add to it).',
      'Done when: `python3 -m unittest` passes, `find_all` gives a list, and `python3 -m box nope`',
      'complains and exits non-zero.',
    ].join('\n'),
    '.brigade/progress.md': '## Piece 02: finder\n- Status: done',
  });
  expect(job).toMatchObject({
    goal: 'a recipe box',
    spec: 'Keep recipes.',
    problems: [],
    reviews: [{ id: 'final' }],
  });
  expect(job.pieces).toMatchObject([
    { reported: 'done' },
    { reported: 'done', checks: ['python3 -m unittest'] },
  ]);
  expect(ownersOf(job.pieces, 'box/find.py')).toEqual(['01', '02']);
});
