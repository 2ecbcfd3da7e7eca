// Setup installs a project's dependencies and brings its lock files up to date.
import { basename, dirname, join } from 'node:path';
import { passed } from '../../guards/check-failures';
import { isLockFile } from '../../guards/lock-files';
import { readText, writeText } from '../../io/files';
import { divertGitConfig } from '../../io/git/shared-paths';
import { pathsBetween } from '../../io/git/trees';
import { withMutex } from '../../io/store/mutex';
import { usersCheckout } from '../../io/workspace';
import type { CheckRun } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { setupCommand } from '../base/project-files';
import { runCommand, type RunLocation, type Runner } from '../base/run-command';
import { folderOf, snapshotOf } from '../base/task-folder';
import { noteSaved } from '../base/write-record';
import { giveModules, givePlainFiles, type LocalFiles, shareVenvs } from './untracked-files';
import { setUpWithSpare } from './reuse-install';

/** Runs the project's setup command. Returns null if the project has none. */
export async function runSetup(view: RepoJobView, where: RunLocation): Promise<CheckRun | null> {
  const command = setupCommand(view, folderOf(where.tree));
  if (!command) return null;
  const install = async (): Promise<CheckRun> => {
    if (where.tree.top === usersCheckout(view.repo)) return runCommand(view, command, where);
    const env = divertGitConfig(view.repo, dirname(where.tree.top));
    const run = await runCommand(view, command, { ...where, env });
    keepPackageName(view, where);
    return run;
  };
  if (where.tree.top !== view.repo.top) return install();
  return withMutex(view.repo.state, 'setup', async () => {
    const before = await snapshotOf(view, view.repo);
    const run = await install();
    const changed = await pathsBetween(view.repo, before.tree, (await snapshotOf(view, view.repo)).tree);
    noteSaved(view, changed.filter(isLockFile));
    return run;
  });
}

/** Restores the name in package-lock.json. If package.json has none, npm writes the folder's name there. */
function keepPackageName({ repo }: RepoJobView, { tree }: RunLocation): void {
  const file = join(tree.top, 'package-lock.json');
  const [wrong, right] = [tree.top, usersCheckout(repo)].map(
    (top) => `"name": ${JSON.stringify(basename(top))}`,
  ) as [string, string];
  const text = readText(file);
  if (text?.includes(wrong))
    writeText(
      file,
      text.replaceAll(wrong, () => right),
    );
}

/** Brings the checkout's dependencies and lock files up to date with what has landed there or was undone. */
export function setUpCheckout(
  view: RepoJobView,
  task: TaskId,
  runner: Partial<Runner> = {},
): Promise<CheckRun | null> {
  return runSetup(view, {
    task,
    timeoutSeconds: view.config.checkTimeoutSeconds,
    ...runner,
    tree: view.repo,
  });
}

/** Gives a new worktree its local files and dependencies. Without setup, they come from the checkout. */
export async function installInWorktree(
  view: RepoJobView,
  where: RunLocation,
  local: LocalFiles,
  withSetup: boolean,
): Promise<CheckRun | null> {
  const { top } = where.tree;
  await givePlainFiles(local, top);
  // The user's own setup command may expect to start from nothing.
  if (view.config.setup === undefined) await giveModules(local, top, true);
  const run = withSetup ? await setUpWithSpare(view, where, () => runSetup(view, where)) : null;
  await giveModules(local, top, run !== null && passed(run));
  await shareVenvs(local, top);
  return run;
}
