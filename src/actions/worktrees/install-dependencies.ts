// Setup installs a project's dependencies and brings its lock files up to date.
import { basename, dirname, join } from 'node:path';
import { passed } from '../../guards/check-failures';
import { isLockFile } from '../../guards/lock-files';
import type { CheckRun } from '../../model/events';
import { readText, writeText } from '../../io/files';
import { withMutex } from '../../io/store/mutex';
import { divertGitConfig } from '../../io/git/shared-paths';
import { pathsBetween } from '../../io/git/trees';
import { giveModules, givePlainFiles, type LocalFiles, shareVenvs } from './untracked-files';
import { folderOf, snapshotOf } from '../base/task-folder';
import { setupCommand } from '../base/project-files';
import { runCommand, type Runner, type Where } from '../base/run-command';
import type { Desk } from '../base/job-view';
import { noteSaved } from '../base/write-record';

/** Null where the project needs none. */
export async function runSetup(desk: Desk, where: Where): Promise<CheckRun | null> {
  const command = setupCommand(desk, folderOf(where.tree));
  if (!command) return null;
  if (where.tree.top !== desk.repo.top) {
    const env = divertGitConfig(desk.repo, dirname(where.tree.top));
    const run = await runCommand(desk, command, { ...where, env });
    keepPackageName(desk, where);
    return run;
  }
  return withMutex(desk.repo.state, 'setup', async () => {
    const before = await snapshotOf(desk, desk.repo);
    const run = await runCommand(desk, command, where);
    const changed = await pathsBetween(desk.repo, before.tree, (await snapshotOf(desk, desk.repo)).tree);
    noteSaved(desk, changed.filter(isLockFile));
    return run;
  });
}

/** Where package.json has no name, npm writes the name of the folder into the lock file. */
function keepPackageName({ repo }: Desk, { tree }: Where): void {
  const file = join(tree.top, 'package-lock.json');
  const [wrong, right] = [tree, repo].map(({ top }) => `"name": ${JSON.stringify(basename(top))}`) as [
    string,
    string,
  ];
  const text = readText(file);
  if (text?.includes(wrong))
    writeText(
      file,
      text.replaceAll(wrong, () => right),
    );
}

/** Brings the checkout's dependencies and lock files up to date with what has landed there or was undone. */
export function setUpCheckout(
  desk: Desk,
  task: string,
  runner: Partial<Runner> = {},
): Promise<CheckRun | null> {
  return runSetup(desk, {
    task,
    timeoutSeconds: desk.config.checkTimeoutSeconds,
    ...runner,
    tree: desk.repo,
  });
}

/** Makes a new worktree behave like the checkout. Without setup, it gets the checkout's installed dependencies. */
export async function furnish(
  desk: Desk,
  where: Where,
  local: LocalFiles,
  withSetup: boolean,
): Promise<CheckRun | null> {
  const { top } = where.tree;
  await givePlainFiles(local, top);
  // The user's own setup command may expect to start from nothing.
  if (desk.config.setup === undefined) await giveModules(local, top, true);
  const run = withSetup ? await runSetup(desk, where) : null;
  await giveModules(local, top, run !== null && passed(run));
  await shareVenvs(local, top);
  return run;
}
