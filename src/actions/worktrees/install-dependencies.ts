// Setup installs a project's dependencies and brings its lock files up to date.
import { basename, dirname, join } from 'node:path';
import { passed } from '../../guards/check-failures';
import { bringsDependencies, isLockFile } from '../../guards/lock-files';
import { exists, readText, remove, writeText } from '../../io/files';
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
import { gitList } from '../../io/git/run-git';
import { restoreInstall, noteInstall } from '../../io/git/spare-installs';
import { digest } from '../../model/digest';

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

/** Files besides the manifests and lock files that decide what an install holds. */
const SHAPES_INSTALL =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|\.?pnpmfile\.[cm]?js|bunfig\.toml|uv\.toml|\.python-version|\.nvmrc)$|\.(patch|prisma|tgz|whl)$/;

/**
 * Runs setup on top of the install that an earlier worktree of the job has left, if that was made from the same
 * files. Setup still runs, for the project's own scripts, but has nothing to fetch or build.
 */
async function setUpWithSpare(view: RepoJobView, where: RunLocation): Promise<CheckRun | null> {
  const { top } = where.tree;
  const command = setupCommand(view, folderOf(where.tree));
  // The user's own setup command may expect to start from nothing.
  if (!command || view.config.setup !== undefined) return runSetup(view, where);
  const [tracked, given] = await Promise.all([gitList(top, ['ls-files', '-s', '-z']), installFolders(top)]);
  const decides = (row: string): boolean => {
    const path = row.slice(row.indexOf('\t') + 1);
    return bringsDependencies(path) || SHAPES_INSTALL.test(path);
  };
  const inputs = digest([command, ...tracked.filter(decides)].join('\n'));
  const restored = restoreInstall(view.repo, top, inputs);
  let run = await runSetup(view, where);
  if (run && !passed(run) && restored.length > 0) {
    for (const folder of restored) remove(join(top, folder));
    run = await runSetup(view, where);
  }
  if (run && passed(run))
    noteInstall(
      top,
      inputs,
      (await installFolders(top)).filter((folder) => !given.includes(folder)),
    );
  return run;
}

/** The `node_modules` folders and Python environments that git does not hold. */
async function installFolders(top: string): Promise<string[]> {
  return (await gitList(top, ['ls-files', '-o', '--directory', '-z']))
    .flatMap((path) => (path.endsWith('/') ? path.slice(0, -1) : []))
    .filter((path) => basename(path) === 'node_modules' || exists(join(top, path, 'pyvenv.cfg')));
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
  const run = withSetup ? await setUpWithSpare(view, where) : null;
  await giveModules(local, top, run !== null && passed(run));
  await shareVenvs(local, top);
  return run;
}
