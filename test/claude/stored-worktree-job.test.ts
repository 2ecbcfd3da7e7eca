// What users stored must open in every later release. Never make this fixture anew: add a migration instead.
import { readdirSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { good, project, worker } from '../support/job';
import { layOutStoredJob } from '../support/stored-worktree-job';

const DRAFT = 'Unlanded work.\n';
const sandbox = () => project({ git: false, scenes: [worker('04', [good('04')])] });

async function landsItsRestingPiece(box) {
  expect(await box.start('04')).toMatchObject({ exitCode: 0 });
  expect(await box.piece('04')).toMatchObject({ status: 'verified', strays: [], worktree: null });
  expect([box.read('src/04-draft.txt'), box.read('src/04.txt')]).toEqual([DRAFT, 'good\n']);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
}

test('a job stored by commit 43d80b6 opens whole, and each of its pieces goes on', async () => {
  const box = await sandbox();
  const worktree = layOutStoredJob(box);
  // Only the reflog keeps the snapshots.
  box.git('gc', '-q', '--prune=now');
  expect(await box.status()).toMatchObject({
    problems: [],
    pieces: [
      { status: 'verified', commit: box.git('rev-parse', '--short=7', 'HEAD') },
      { status: 'verified', commit: null },
      { status: 'failed', strays: ['README.md'] },
      { status: 'blocked', note: 'Shall I go on?', worktree },
    ],
  });

  expect(await box.do('revert', '03')).toMatchObject({ exitCode: 0 });
  expect([box.read('README.md'), box.read('src/03.txt')]).toEqual(['A small shop.\n', 'good\n']);
  expect(await box.do('commit', '02')).toMatchObject({ exitCode: 0 });
  expect(box.git('show', '--name-only', '--format=', 'HEAD', '--', ':!.brigade')).toBe('src/02.txt');
  await landsItsRestingPiece(box);
  expect(box.exists(worktree)).toBe(false);
  expect((await box.status()).pieces.map(({ status }) => status)).toEqual(Array(4).fill('verified'));
});

test('it goes on if its folder was renamed before this release first saw it', async () => {
  const box = await sandbox();
  const worktree = layOutStoredJob(box, `${box.dir}-old`);
  renameSync(`${box.dir}-old`, box.dir);
  box.write('../neighbour/a', '');
  await landsItsRestingPiece(box);
  expect(readdirSync(dirname(worktree))).toEqual([]);
});

test('it goes on in a copy of its folder, and the original keeps its worktree', async () => {
  const box = await sandbox();
  const worktree = layOutStoredJob(box, `${box.dir}-original`);
  await box.run('cp', ['-R', `${box.dir}-original/.`, box.dir]);
  await landsItsRestingPiece(box);
  expect(box.git('-C', worktree, 'status', '--short')).toBe('?? src/04-draft.txt');
});
