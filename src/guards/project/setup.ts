import { posix } from 'node:path';
import { jsonIn } from '../../model/json';
import { quoted } from '../commands/syntax';
import { locksAmong } from '../locks';
import { projectFolders, type ProjectFiles } from './folders';

export interface PackageJson {
  scripts?: Record<string, unknown>;
  packageManager?: unknown;
  workspaces?: unknown;
  dependencies?: object;
  devDependencies?: object;
}

export const packageIn = (files: ProjectFiles, folder: string): PackageJson | null =>
  jsonIn<PackageJson>(files.read(posix.join(folder, 'package.json'))?.trim() ?? '');

/** The lock file that the packages of `folder` are installed from: its own, or one further up. */
export function packageLockFor(files: ProjectFiles, folder: string, top = '.'): string | null {
  const lock = locksAmong(files.list(folder)).find(({ manifest }) => manifest === 'package.json')?.lock;
  const isTop = folder === top || folder.split('/').length > 20;
  return lock ?? (isTop ? null : packageLockFor(files, posix.join(folder, '..'), top));
}

/**
 * One install command for each lock file of the project. `top` leads from the workspace to the top of its
 * repository, where a monorepo keeps the one lock file of all its packages.
 */
export function proposeSetup(files: ProjectFiles, top: string, activeVenv: boolean): string {
  const commands = projectFolders(files).flatMap((folder) => {
    const names = folder === '.' ? [...files.list('.'), ...files.list(top)] : files.list(folder);
    return locksAmong(names)
      .filter(({ manifest }) => folder === '.' || names.includes(manifest))
      .map(({ setup }) => (activeVenv ? withoutSelfInstall(setup) : setup))
      .map((setup) => (folder === '.' ? setup : `(cd ${quoted(folder)} && ${setup})`));
  });
  const manifest = packageIn(files, '.');
  const needsPackages = Object.keys({ ...manifest?.dependencies, ...manifest?.devDependencies }).length > 0;
  const unlocked = needsPackages && !manifest?.packageManager && !packageLockFor(files, '.', top);
  return [...(unlocked ? ['npm install --no-package-lock'] : []), ...commands].join(' && ');
}

/** These install into the user's active environment, which must go on pointing at the user's checkout. */
const withoutSelfInstall = (setup: string): string =>
  setup.replace('poetry install', '$& --no-root').replace('pdm install', '$& --no-self');
