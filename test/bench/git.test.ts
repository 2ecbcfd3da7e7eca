import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { loadRepoJob } from '../../src/actions/base/job-view';
import { listingOf, snapshotOf } from '../../src/actions/base/task-folder';
import { auditIfPinned } from '../../src/actions/changes/audit-changes';
import { auditAll, withJobLock } from '../../src/actions/lock/job-lock';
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
  const status = command(box, 'git', ['status', '--porcelain']);
  row(`snapshot and audit, ${amount} files`, ...(await compare([auditing, status], 11)), target);

  const workspace = openWorkspace(box.dir);
  const thorough = () => withJobLock(workspace, (view) => auditIfPinned(view, '01', { thorough: true }));
  row(`audit before a command, ${amount} files`, ...(await compare([thorough, status], 11)));
  const view = loadRepoJob(workspace);
  const { tree } = await snapshotOf(view, view.repo);
  const firstListing = () => {
    rmSync(join(view.repo.state, 'last-listing.json'));
    return listingOf(view, tree);
  };
  row(`first listing, ${amount} files`, ...(await compare([firstListing, status], 3)));
  expect((await box.piece('01')).strays).toEqual(['lib/0/0.txt']);
});
