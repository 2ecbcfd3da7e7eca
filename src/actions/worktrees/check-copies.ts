// The two kinds of copy that checks run in, away from the user's files.
import { join } from 'node:path';
import { isLockFile } from '../../guards/lock-files';
import { copyFiles } from '../../io/copy-files';
import { remove } from '../../io/files';
import { switchCopy, withCopy } from '../../io/git/temporary-worktrees';
import { fromTop, pathsBetween, toTop } from '../../io/git/trees';
import { commitOfTree, widenSparse } from '../../io/git/worktrees';
import { statOf } from '../../io/paths';
import type { Repository, Tree } from '../../io/workspace';
import type { CheckRun, Proc } from '../../model/events';
import type { RepoJobView } from '../base/job-view';
import type { RunLocation, Runner } from '../base/run-command';
import { snapshotOf } from '../base/task-folder';
import { installedUndeclared, madeByJob } from '../changes/job-diff';
import { installInWorktree } from './install-dependencies';
import { findLocalFiles, giveModules, givePlainFiles, type LocalFiles, shareVenvs } from './untracked-files';

const runIn = (tree: Tree, runner: Runner, noteStart: (proc: Proc) => void): RunLocation => ({
  ...runner,
  tree,
  onStart(proc) {
    noteStart(proc);
    runner.onStart?.(proc);
  },
});

export interface ScratchCopy {
  /** Switches the copy's files to another tree, and returns where to run commands. */
  switchTo: (tree: string) => Promise<RunLocation>;
}

/** Runs `use` in a temporary copy of the `source` folder, with all its local files. No setup runs. */
export async function withScratchCopy<T>(
  view: RepoJobView,
  source: RunLocation,
  tree: string,
  use: (copy: ScratchCopy) => Promise<T>,
): Promise<T> {
  const from = source.tree.top;
  const local = await findLocalFiles(view, from, tree, { all: true });
  const commit = await commitOfTree(view.repo, tree);
  return withCopy(view.repo, { commit, isSetUp: false, stop: source.stop }, async (copy, noteStart) => {
    await givePlainFiles(local, copy.top);
    await giveModules(local, copy.top, false);
    await shareVenvs(local, copy.top);
    return use({
      async switchTo(other) {
        await switchCopy(copy, other, source.stop);
        await widenSparse(view.repo.top, copy.top);
        return { ...runIn(copy, source, noteStart), borrowsFrom: from };
      },
    });
  });
}

export interface FreshCheckout {
  where: RunLocation;
  setup: CheckRun | null;
  /** The lock files that setup had to change. */
  staleLocks: string[];
  local: LocalFiles;
  /** The local files that it was not given, because the job has made them. */
  withheld: string[];
}

/**
 * Runs `use` in a temporary checkout that is set up from nothing. It gets the user's local files, but none
 * that the job made. A setup that failed before the job is skipped, unless `triesSetup` is set.
 */
export async function withFreshCheckout<T>(
  view: RepoJobView,
  runner: Runner,
  target: { tree: string; commit?: string; triesSetup?: boolean },
  use: (checkout: FreshCheckout) => Promise<T>,
): Promise<T> {
  const { repo } = view;
  const [now, isJobs] = await Promise.all([snapshotOf(view, repo), madeByJob(view)]);
  const visible = [...(await pathsBetween(repo, target.tree, now.tree)), ...Object.keys(now.unseen)];
  const local = await findLocalFiles(view, repo.top, target.tree, {
    visible: new Set(visible.map((path) => toTop(repo, path))),
    isWithheld: (path, stat) => isJobs(fromTop(repo, path), Math.max(stat.mtimeMs, stat.birthtimeMs)),
    isNewPackage: await installedUndeclared(view),
  });
  const withheld = local.files.filter((path) => {
    const stat = statOf(join(repo.top, path));
    return stat !== null && local.isWithheld(path, stat);
  });
  return withCopy(
    repo,
    { commit: target.commit ?? (await commitOfTree(repo, target.tree)), isSetUp: true, stop: runner.stop },
    async (tree, noteStart) => {
      const where = runIn(tree, runner, noteStart);
      await copyFiles(localBefore(repo), tree.top, withheld);
      const setup = await installInWorktree(
        view,
        where,
        local,
        target.triesSetup ?? !view.history.baseline?.setupFails,
      );
      const changed = await pathsBetween(repo, target.tree, (await snapshotOf(view, tree)).tree);
      return use({ where, setup, local, withheld, staleLocks: changed.filter(isLockFile) });
    },
  );
}

const localBefore = (repo: Repository): string => join(repo.state, 'local-before');
const [MOST_SAVED_FILES, MOST_SAVED_BYTES] = [200, 5 * 1024 ** 2];

/**
 * Saves the user's small ignored files, such as `.env` or a test database. If the job writes to one, a fresh
 * checkout gets it as it was before. Those nearest the top come first, since build output lies deeper.
 */
export async function saveLocalFiles(view: RepoJobView): Promise<void> {
  const { repo } = view;
  forgetLocalFiles(repo);
  const [now, isJobs] = await Promise.all([snapshotOf(view, repo), madeByJob(view)]);
  const { files } = await findLocalFiles(view, repo.top, now.tree);
  const wanted = files.filter((path) => {
    const stat = statOf(join(repo.top, path));
    return stat && stat.size <= MOST_SAVED_BYTES && !isJobs(fromTop(repo, path), stat.mtimeMs);
  });
  const depth = (path: string): number => path.split('/').length;
  await copyFiles(
    repo.top,
    localBefore(repo),
    wanted.sort((a, b) => depth(a) - depth(b)).slice(0, MOST_SAVED_FILES),
  );
}

export const forgetLocalFiles = (repo: Repository): void => remove(localBefore(repo));
