import { basename, join } from 'node:path';
import { passed } from '../../guards/check-failures';
import { bringsDependencies } from '../../guards/lock-files';
import { exists, remove } from '../../io/files';
import { gitList } from '../../io/git/run-git';
import { noteInstall, restoreInstall, signatureOf } from '../../io/git/spare-installs';
import { digest } from '../../model/digest';
import type { CheckRun } from '../../model/events';
import type { RepoJobView } from '../base/job-view';
import { setupCommand } from '../base/project-files';
import type { RunLocation } from '../base/run-command';
import { folderOf } from '../base/task-folder';

/** Files besides the manifests and lock files that decide what an install holds. */
const SHAPES_INSTALL =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|pnpm-workspace\.yaml|\.?pnpmfile\.[cm]?js|bunfig\.toml|uv\.toml|\.python-version|\.nvmrc)$|\.(patch|prisma|tgz|whl)$/;

/**
 * Runs setup on top of the install that an earlier worktree of the job has left, if that was made from the same
 * files. Setup still runs, for the project's own scripts, but has nothing to fetch or build.
 */
export async function setUpWithSpare(
  view: RepoJobView,
  { tree }: RunLocation,
  setUp: () => Promise<CheckRun | null>,
): Promise<CheckRun | null> {
  const { top } = tree;
  const command = setupCommand(view, folderOf(tree));
  // The user's own setup command may expect to start from nothing.
  if (!command || view.config.setup !== undefined) return setUp();
  const [inputs, given] = await Promise.all([inputsOf(top, command), untrackedIn(top)]);
  const attempt = async (): Promise<{ run: CheckRun | null; folders: string[]; outputs: string[] }> => {
    const run = await setUp();
    const { installs, others } = await untrackedIn(top);
    return {
      run,
      folders: installs.filter((folder) => !given.installs.includes(folder)),
      outputs: [...others].flatMap(([path, signature]) => (given.others.get(path) === signature ? [] : path)),
    };
  };
  const spare = restoreInstall(view.repo, top, inputs);
  let made = await attempt();
  // A dependency's own install script does not run again, so what it wrote elsewhere would be missing or stale.
  const isAsNew = made.run && passed(made.run) && spare.outputs.every((path) => made.outputs.includes(path));
  if (spare.folders.length > 0 && !isAsNew) {
    for (const folder of spare.folders) remove(join(top, folder));
    made = await attempt();
  }
  const { run, ...install } = made;
  if (run && passed(run)) noteInstall(top, { inputs, ...install });
  return run;
}

async function inputsOf(top: string, command: string): Promise<string> {
  const rows = (await gitList(top, ['ls-files', '-s', '-z'])).filter((row) => {
    const path = row.slice(row.indexOf('\t') + 1);
    return bringsDependencies(path) || SHAPES_INSTALL.test(path);
  });
  return digest([command, ...rows].join('\n'));
}

/** What git does not hold: the `node_modules` folders and Python environments, and a signature of each other entry. */
async function untrackedIn(top: string): Promise<{ installs: string[]; others: Map<string, string> }> {
  const entries = (await gitList(top, ['ls-files', '-o', '--directory', '-z'])).map((path) =>
    path.replace(/\/$/, ''),
  );
  const isInstall = (path: string): boolean =>
    basename(path) === 'node_modules' || exists(join(top, path, 'pyvenv.cfg'));
  return {
    installs: entries.filter(isInstall),
    others: new Map(
      entries.filter((path) => !isInstall(path)).map((path) => [path, signatureOf(top, [path])]),
    ),
  };
}
