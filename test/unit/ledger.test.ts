import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ownersOf } from '../../src/model/path-patterns';
import { readJob } from '../../src/plan/read-job';
import { readRecord } from '../samples/record';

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

// A real run of the public skill, which is not part of this project.
const LEDGER = join(import.meta.dirname, '../../../shared/samples/ledger');

if (existsSync(LEDGER)) {
  describe('the ledger', () => {
    const answer = readFileSync(join(LEDGER, 'review-final-output.md'), 'utf8');
    const job = readJob({ ...readRecord(LEDGER), '.brigade/reviews/final.md': answer });

    test('has five reported pieces in three waves, and no problems', () => {
      expect(job.pieces.map(({ wave, reported }) => [wave, reported])).toEqual(
        [1, 2, 2, 2, 3].map((wave) => [wave, 'done']),
      );
      expect(job.problems).toEqual([]);
    });

    test('gives the rules to two pieces', () => {
      expect(ownersOf(job.pieces, 'ledger/rules.py')).toEqual(['01', '03']);
    });

    test('has two checks for the first piece, and one for every other and the review', () => {
      expect([...job.pieces, ...job.reviews].map(({ checks }) => checks.length)).toEqual([2, 1, 1, 1, 1, 1]);
    });

    test('has seven defects, the last without a location, to be fixed on sonnet', () => {
      const review = job.reviews[0]?.answer;
      expect(review).toMatchObject({ verdict: 'DEFECTS', fixModel: 'sonnet' });
      expect(review?.defects.map((defect) => defect.line)).toEqual([55, 119, 51, 72, 29, 41, null]);
      expect(review?.defects.at(-1)?.file).toBeNull();
    });
  });
}
