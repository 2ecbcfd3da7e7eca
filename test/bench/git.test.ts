import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { auditAll } from '../../src/actions/lock/job-lock';
import { openWorkspace } from '../../src/io/workspace';
import { bash, say } from '../../tools/model.mjs';
import { good, latch, piece, project, worker } from '../support/job';
import { command, compare, row } from './measure';

test.each([[5000], [50_000, 3]])('snapshot and audit, %i files', async (amount, target) => {
  const files = Object.fromEntries(
    Array.from({ length: amount }, (_, index) => [`lib/${index % 500}/${index}.txt`, `${index}\n`]),
  );
  const waiting = latch(say('Done.'));
  const box = await project({
    pieces: [piece('01')],
    files,
    scenes: [worker('01', [good('01'), bash('echo stray >> lib/0/0.txt'), waiting.step])],
  });
  // Else git would read the newest files again at each look, on both sides.
  await setTimeout(1500);
  box.git('status');
  void box.start('01');
  await waiting.reached;
  for (const name of ['HOME', 'XDG_DATA_HOME']) vi.stubEnv(name, box.home);
  let round = 0;
  const auditing = () => {
    box.write('src/01.txt', `good ${round++}\n`);
    return auditAll(openWorkspace(box.dir));
  };
  row(
    `snapshot and audit, ${amount} files`,
    ...(await compare([auditing, command(box, 'git', ['status', '--porcelain'])], 11)),
    target,
  );
  expect((await box.piece('01')).strays).toEqual(['lib/0/0.txt']);
});
