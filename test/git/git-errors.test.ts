import { expect, test } from 'vitest';
import { logGitCalls } from '../../src/io/git/call-logger';
import { git, GitError } from '../../src/io/git/run-git';
import { until } from '../../tools/until.mjs';
import { project } from '../support/job';

test('a failure keeps its command, exit code and stderr, and every call is logged with its time', async () => {
  const box = await project();
  const lines = [];
  logGitCalls((line, failed) => lines.push([line, failed]));
  await git(box.dir, ['status']);
  const args = ['ls-remote', 'file://me:secret@/no/such/repository'];
  const error = await git(box.dir, args).catch((error) => error);
  expect(error).toBeInstanceOf(GitError);
  expect(error).toMatchObject({
    call: { args, exit: 128 },
    stderr: expect.stringContaining('fatal'),
    cancelled: false,
  });
  expect(lines).toEqual([
    [expect.stringMatching(/^git status \(exit 0, \d+ ms\)$/), false],
    [expect.stringMatching(/^git ls-remote file:\/\/…@\/no.* \(exit 128, \d+ ms\)$/), true],
  ]);
});

test('a call is cancelled together with what it has started', async () => {
  const box = await project();
  const stop = new AbortController();
  const call = git(box.dir, ['-c', 'alias.hang=!touch began; sleep 600', 'hang'], { stop: stop.signal });
  await until('git to begin', () => box.exists('began'));
  stop.abort();
  await expect(call).rejects.toMatchObject({ cancelled: true, message: 'git hang was stopped.' });
});
