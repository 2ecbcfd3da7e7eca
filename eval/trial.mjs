// One trial: a fresh repository with the task's starter, an arm at work in it, and the grade.
import { execFileSync, spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import { ROOT } from '../tools/paths.mjs';
import { ARMS } from './arms/index.mjs';
import { TrialInterrupted, UsageError } from './errors.mjs';
import { withTemporaryFolder, writeFiles } from './files.mjs';
import { grade } from './grade.mjs';

/** The user's own hooks and signing would ask for things that nobody is there to give. */
const GIT_CONFIG = {
  'user.name': 'Brigade eval',
  'user.email': 'eval@example.invalid',
  'commit.gpgSign': 'false',
  'core.hooksPath': '.git/hooks',
};

/** Sessions work in the temporary folder, and must not find the hidden tests or the results by looking upwards. */
export function refuseToWorkBelow(results) {
  for (const folder of [realpathSync(ROOT), realpathSync(results)])
    if ((realpathSync(tmpdir()) + sep).startsWith(folder + sep))
      throw new UsageError(
        `The temporary folder is in ${folder}, which sessions must not see. Set TMPDIR to another.`,
      );
}

function createRepository(cwd, env, files) {
  const git = (...args) => execFileSync('git', args, { cwd, env, stdio: 'pipe' });
  writeFiles(cwd, files);
  git('init', '--quiet', '--initial-branch=main');
  for (const [name, value] of Object.entries(GIT_CONFIG)) git('config', name, value);
  git('add', '--all');
  git('commit', '--quiet', '--message', 'Start');
}

/** An unfinished run leaves worktrees in Brigade's data folder. The first in the list is the repository itself. */
function removeWorktrees(cwd, env) {
  const git = (...args) =>
    spawnSync('git', ['worktree', ...args], { cwd, env, encoding: 'utf8' }).stdout ?? '';
  const [, ...others] = git('list', '--porcelain').matchAll(/^worktree (.*)$/gm);
  for (const [, path] of others) git('remove', '--force', '--force', path);
}

export function runTrial({ task, arm }, { claude, env, signal, cap, minutes, model, permissionMode }) {
  return withTemporaryFolder(async (folder) => {
    const cwd = join(folder, task.name);
    createRepository(cwd, env, task.starter);
    const started = Date.now();
    const deadline = started + minutes * 60_000;
    const { cost, stoppedBy } = await ARMS[arm]
      .run({ goal: task.goal, cwd, claude, env, signal, cap, deadline, model, permissionMode })
      .finally(() => removeWorktrees(cwd, env));
    const seconds = (Date.now() - started) / 1000;
    const score = await grade(task, cwd, { signal }).catch((error) => {
      throw new TrialInterrupted(`It could not be graded: ${error.message}`, cost);
    });
    return { cost, seconds, stoppedBy, ...score };
  });
}
