// A real run of the public Brigade skill. It is not part of this project, so BRIGADE_LEDGER names its folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ownersOf } from '../../src/model/path-patterns';
import { readJob } from '../../src/plan/read-job';
import { readRecord } from '../samples/record';

const LEDGER = process.env.BRIGADE_LEDGER;
if (!LEDGER) throw new Error("Set BRIGADE_LEDGER to the folder of the public skill's ledger example.");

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
