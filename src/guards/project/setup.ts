// Proposes the command that installs a project's dependencies, from its lock files.
import { posix } from 'node:path';
import { isManifest, type Lock, locksAmong, toolOf } from '../lock-files';
import { foldersUp, inFolder, isBelow, projectFolders, type ProjectFiles } from './folders';
import { isMonorepo, namedManager, packageIn } from './package-json';

type FoundLock = Lock & { folder: string };

/** The nearest lock file for a manifest in `folder`: its own, or one further up. */
export function lockFor(files: ProjectFiles, folder: string, manifest: string, top = '.'): FoundLock | null {
  for (const at of foldersUp(folder, top)) {
    const names = files.list(at);
    if (!names.includes(manifest)) continue;
    const lock = locksAmong(names, namedManager(files, at)).find((each) => each.manifest === manifest);
    // Ignore a Python lock file whose tool is not installed: many people install such a project with pip.
    if (lock && /^(pyproject|Pipfile)/.test(manifest) && files.lacks?.(toolOf(lock))) return null;
    if (lock) return { ...lock, folder: at };
  }
  return null;
}

/** The name of the npm-style lock file for `folder`. One in a parent counts only if that is a monorepo. */
export function packageLockFor(files: ProjectFiles, folder: string, top = '.'): string | null {
  const found = lockFor(files, folder, 'package.json', top);
  return found && (found.folder === folder || isMonorepo(files, found.folder)) ? found.lock : null;
}

export function packageManagerFor(files: ProjectFiles, folder: string, top: string): string {
  const lock = lockFor(files, folder, 'package.json', top);
  if (lock) return toolOf(lock);
  const named = foldersUp(folder, top).map((at) => namedManager(files, at));
  return named.find(Boolean) ?? 'npm';
}

/**
 * The setup command: one install for each lock file whose tool is installed. `top` is the relative path from
 * the workspace to its repository's root, where a monorepo keeps its lock file.
 */
export function proposeSetup(files: ProjectFiles, top: string, activeVenv: boolean): string {
  const folders = projectFolders(files);
  const locked = folders
    .flatMap((folder) =>
      files
        .list(folder)
        .filter(isManifest)
        .map((name) => lockFor(files, folder, name, top)),
    )
    .filter((lock) => lock !== null)
    .filter((lock) => !files.lacks?.(toolOf(lock)))
    // Vendored modules need no download.
    .filter(({ lock, folder }) => lock !== 'go.sum' || !files.read(posix.join(folder, 'vendor/modules.txt')));
  const packages = folders.filter((folder) => packageIn(files, folder));
  const needsPackages = (folder: string): boolean => {
    const { dependencies, devDependencies, workspaces } = packageIn(files, folder) ?? {};
    return workspaces !== undefined || Object.keys({ ...dependencies, ...devDependencies }).length > 0;
  };
  const unlocked = packages
    .filter((folder) => needsPackages(folder) && !packages.some((other) => isBelow(folder, other)))
    .filter(
      (folder) => !packageLockFor(files, folder, top) && packageManagerFor(files, folder, top) === 'npm',
    )
    .map((folder) => ({ folder, setup: 'npm install --no-package-lock' }));
  const commands = [...locked, ...unlocked].map(({ folder, setup }) => {
    const command = inFolder(folder, activeVenv ? withoutSelfInstall(setup) : setup);
    return folder === '.' ? command : `(${command})`;
  });
  return [...new Set(commands)].join(' && ');
}

/** A sentence for each lock file in the project's root that setup does not use, saying why. */
export function unusedLocks(files: ProjectFiles): string[] {
  const names = files.list('.');
  return locksAmong(names, namedManager(files, '.')).flatMap((lock) => {
    const tool = toolOf(lock);
    if (!names.includes(lock.manifest))
      return `${tool} is not run: ${lock.lock} has no ${lock.manifest} beside it.`;
    return files.lacks?.(tool) ? `${tool} is not installed, so nothing is installed from ${lock.lock}.` : [];
  });
}

/**
 * Keeps Poetry and PDM from installing the project itself. They install into the user's active environment,
 * which must keep pointing at the user's checkout.
 */
const withoutSelfInstall = (setup: string): string =>
  setup.replace('poetry install', '$& --no-root').replace('pdm install', '$& --no-self');
