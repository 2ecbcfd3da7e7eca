import { expect, test } from 'vitest';
import { CLEAN, good, piece, project, worker } from '../support/job';
import { manyPieces, row, timed } from './measure';

async function runOf(amount, ...flags) {
  const pieces = manyPieces(amount).map(({ id }) => piece(id));
  const box = await project({
    pieces,
    scenes: [...pieces.map(({ id }) => worker(id, [{ ...good(id), delay: 18_000 }])), CLEAN],
  });
  return timed(async () => expect((await box.do('run', ...flags)).exitCode).toBe(0));
}

test('an unattended wave', async () => {
  const one = await runOf(1);
  row('unattended wave of three 18-second pieces', await runOf(3), one, 1.25);
  row('the same with 30 pieces and 16 workers, so two rounds', await runOf(30, '--workers', '16'), one);
});

/** Four lanes that cross. Each row is a piece: its wave, its seconds of work, and what it needs. */
const UNEVEN = [
  [1, 90, []],
  [1, 20, []],
  [1, 45, []],
  [1, 30, []],
  [2, 25, [1]],
  [2, 95, [2]],
  [2, 30, [3, 4]],
  [2, 60, [4]],
  [3, 55, [5]],
  [3, 30, [6]],
  [3, 85, [7]],
  [3, 45, [5, 8]],
];

test('twelve pieces of uneven length', { timeout: 900_000 }, async () => {
  const pieces = manyPieces(12).map(({ id }, at) =>
    piece(id, { wave: UNEVEN[at][0], needs: UNEVEN[at][2].join(', ') || 'none' }),
  );
  const ends = [];
  for (const [, seconds, needs] of UNEVEN)
    ends.push(seconds * 1000 + Math.max(0, ...needs.map((need) => ends[need - 1])));
  const box = await project({
    pieces,
    scenes: [
      ...pieces.map(({ id }, at) => worker(id, [{ ...good(id), delay: UNEVEN[at][1] * 1000 }])),
      CLEAN,
    ],
  });
  const ms = await timed(async () => expect((await box.do('run', '--workers', '4')).exitCode).toBe(0));
  row('twelve uneven pieces with Needs, against their critical path', ms, Math.max(...ends), 1.15);
});
