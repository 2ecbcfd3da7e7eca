// Repositories whose refs are not plain files, or whose object ids are longer.
import { renameSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { watchHead } from '../../src/io/store/watch';
import { openWorkspace } from '../../src/io/workspace';
import { ensureRecentGit } from '../../tools/programs.mjs';
import { say } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { CLEAN, good, piece, project, worker } from '../support/job';

async function repository(flags, scenes) {
  const tools = [await ensureRecentGit()];
  const box = await project({ pieces: [piece('01')], scenes, git: false, tools });
  box.git('init', '-q', ...flags);
  box.git('add', '--all');
  box.git('commit', '-qm', 'Start');
  return box;
}

test.each([
  ['reftable', ['--ref-format=reftable']],
  ['SHA-256', ['--object-format=sha256']],
])('in a %s repository a run commits on its own branch, and finish pushes that', async (_, flags) => {
  const box = await repository(flags, [worker('01', [good('01')]), CLEAN]);
  const remote = `${box.root}/remote.git`;
  box.git('init', '-q', '--bare', ...flags, remote);
  box.git('remote', 'add', 'origin', remote);
  const main = box.git('rev-parse', 'main');

  expect(await box.do('run')).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('Proven') });
  expect(await box.status()).toMatchObject({ run: { branch: 'brigade/test-job' }, finished: true });
  expect([box.git('branch', '--show-current'), box.git('rev-parse', 'main')]).toEqual([
    'brigade/test-job',
    main,
  ]);

  // The proof is of one commit, so it lapses when HEAD moves.
  expect((await box.brigade(['status'])).stdout).toContain('Proven');
  box.git('commit', '-q', '--allow-empty', '-m', 'Later');
  expect((await box.brigade(['status'])).stdout).not.toContain('Proven');

  expect((await box.do('finish', '--push')).stdout).toContain('brigade/test-job is pushed');
  expect(box.git('-C', remote, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/brigade/test-job');
  expect(box.git('-C', remote, 'show', 'brigade/test-job:src/01.txt')).toBe('good');
});

test('in a reftable repository a new commit is noticed, and so is an unfinished revert', async () => {
  const box = await repository(['--ref-format=reftable'], []);
  let changes = 0;
  onTestFinished(watchHead(openWorkspace(box.dir).repo, () => changes++));
  box.git('commit', '-q', '--allow-empty', '-m', 'Empty');
  await until('the watcher to see the commit', () => changes > 0);

  box.git('revert', '--no-commit', 'HEAD~');
  box.git('checkout', 'HEAD', '--', '.');
  expect((await box.do('run')).stderr).toContain('A revert is in progress');
});

test('a worktree with relative links follows a reftable repository into another folder', async () => {
  const box = await repository(
    ['--ref-format=reftable'],
    [{ when: 'Do brigade piece 01', steps: [good('01'), say('Shall I land?')] }],
  );
  box.git('config', 'worktree.useRelativePaths', 'true');
  await box.start('01', '--worktree');
  const cwd = `${box.root}/moved`;
  renameSync(box.dir, cwd);
  expect(await box.brigade(['check', '01', '--yes'], { cwd })).toMatchObject({ exitCode: 0 });
  expect(box.read(`${cwd}/src/01.txt`)).toBe('good\n');
});
