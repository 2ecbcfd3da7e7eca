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
