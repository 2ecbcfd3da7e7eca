// Gives a worktree the files outside git that checks may need: `.env`, large fixtures, dependencies.
import { join, posix } from 'node:path';
import { packageLockFor } from '../../guards/project/setup';
import { isCache, isFixtureModule, toolOutput } from '../../guards/tool-output';
import {
  copyFiles,
  type FileStats,
  includedFiles,
  linkFolder,
  localEntries,
  walkFiles,
} from '../../io/copy-files';
import { exists } from '../../io/files';
import { sitePackagesIn } from '../../io/git/shared-paths';
import { BUILD_CACHES } from '../../io/git/spare-installs';
import { fromTop } from '../../io/git/trees';
import { slashed, statOf } from '../../io/paths';
import { usersCheckout } from '../../io/workspace';
import { inRecord } from '../../model/job';
import type { RepoJobView } from '../base/job-view';
import { projectFilesAt } from '../base/project-files';

/** An ignored file or folder that is larger than this is not copied, unless `.worktreeinclude` names it. */
const MOST_BYTES = 500 * 1024 ** 2;
const MOST_FILES = 20_000;

/** The files and folders that git does not hold, by their paths from the top of the repository. */
export interface LocalFiles {
  /** The folder that holds them. */
  from: string;
  files: string[];
  /** `node_modules` folders. */
  modules: string[];
  /** Python's virtual environments. */
  venvs: string[];
  /** For the planner: the ignored files and folders that are copied, and those that are not. */
  copied: string[];
  lacking: string[];
  /** `from` is a worktree of Brigade's, not the user's checkout. */
  isDisposable: boolean;
  isWithheld: (path: string, stat: FileStats) => boolean;
  /** Whether a Python package that was installed at this time is kept from the copy. */
  isNewPackage: (installedAt: number) => boolean;
}

/** Finds what is in `from` and not in `tree`. A `.worktreeinclude` limits which ignored files count. */
export async function findLocalFiles(
  view: RepoJobView,
  from: string,
  tree: string,
  options: Partial<Pick<LocalFiles, 'isWithheld' | 'isNewPackage'>> & {
    visible?: Set<string>;
    all?: boolean;
  } = {},
): Promise<LocalFiles> {
  const { isWithheld = () => false, isNewPackage = () => false, visible, all } = options;
  const { list } = projectFilesAt(from);
  const isOutput = toolOutput(list);
  const included = all ? null : await includedFiles(from, view.repo.prefix);
  const named = new Set(included);
  const local: LocalFiles = {
    from,
    files: [...named],
    modules: [],
    venvs: [],
    copied: [],
    lacking: [],
    isDisposable: from !== view.repo.top && from !== usersCheckout(view.repo),
    isWithheld,
    isNewPackage,
  };
  const enters = (folder: string): boolean => {
    const names = list(folder);
    if (inRecord(fromTop(view.repo, folder))) return false;
    if (posix.basename(folder) === 'node_modules' && !isFixtureModule(folder)) local.modules.push(folder);
    else if (names.includes('pyvenv.cfg')) local.venvs.push(folder);
    else if (
      names.length > 0 &&
      (isFixtureModule(folder) || !(names.includes('.git') || isOutput(`${folder}/*`)))
    )
      return true;
    else if (!isCache(folder) && names.length > 0) local.lacking.push(`${folder}/`);
    return false;
  };
  const isWanted = (path: string, stat: FileStats): boolean =>
    !inRecord(fromTop(view.repo, path)) &&
    (stat.isSymbolicLink() || isFixtureModule(path) || !isCache(path)) &&
    (!included || posix.basename(path) === 'CLAUDE.local.md' || visible?.has(path) === true);

  for (const entry of await localEntries(from, tree)) {
    const files: string[] = [];
    let [bytes, leftOut] = [0, false];
    for (const { path, stat } of walkFiles(from, entry, enters)) {
      if (!isWanted(path, stat))
        leftOut ||= !named.has(path) && !isCache(path) && !inRecord(fromTop(view.repo, path));
      else files.push(path);
      bytes += isWanted(path, stat) ? stat.size : 0;
      if (bytes > MOST_BYTES || files.length > MOST_FILES) break;
    }
    const fits = bytes <= MOST_BYTES && files.length <= MOST_FILES;
    const name = list(entry).length > 0 ? `${entry}/` : entry;
    if (fits) local.files = local.files.concat(files);
    if (!fits || leftOut) local.lacking.push(name);
    else if (files.length > 0) local.copied.push(name);
  }
  return local;
}

function pathsToGive({ from, isWithheld }: LocalFiles, paths: string[]): string[] {
  const isBuildCache = (folder: string): boolean =>
    BUILD_CACHES.some((name) => folder.endsWith(`node_modules/${name}`));
  return paths
    .flatMap((entry) => [...walkFiles(from, entry, (folder) => !isBuildCache(folder))])
    .flatMap(({ path, stat }) => (isWithheld(path, stat) ? [] : path));
}

export const givePlainFiles = (local: LocalFiles, to: string): Promise<void> =>
  copyFiles(local.from, to, pathsToGive(local, local.files));

/** Copies `node_modules` folders. With `unlockedOnly`, those that have a lock file are left to setup. */
export async function giveModules(local: LocalFiles, to: string, unlockedOnly: boolean): Promise<void> {
  const project = projectFilesAt(to);
  const folders = local.modules.filter(
    (folder) =>
      !exists(join(to, folder)) && !(unlockedOnly && packageLockFor(project, posix.dirname(folder))),
  );
  // Hard-link only from Brigade's own worktrees: a check could change the original through the link.
  await copyFiles(local.from, to, pathsToGive(local, folders), local.isDisposable);
}

/** Links virtual environments into the copy, since they cannot be moved. One that setup made there stays. */
export async function shareVenvs({ from, venvs, isNewPackage }: LocalFiles, to: string): Promise<void> {
  const { list } = projectFilesAt(from);
  for (const venv of venvs) {
    const packages = sitePackagesIn(join(from, venv))
      .map((path) => posix.join(venv, slashed(path)))
      .flatMap((folder) => list(folder).map((name) => `${folder}/${name}`));
    const without = packages.filter((path) => isNewPackage(statOf(join(from, path))?.birthtimeMs ?? 0));
    await linkFolder(from, to, venv, without);
  }
}
