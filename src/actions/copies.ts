// The two kinds of copy that checks run in, away from the user's files.
import { isLockFile } from '../guards/locks';
import type { CheckRun } from '../model/events';
import { switchCopy, withCopy } from '../repo/copies';
import { fromTop, pathsBetween, toTop } from '../repo/trees';
import { commitOfTree, widenSparse } from '../repo/worktrees';
import { madeByJob } from './job-change';
import { findLocalFiles, giveModules, givePlainFiles, type LocalFiles, shareVenvs } from './local-files';
import { snapshotOf } from './places';
import type { Runner, Where } from './run-command';
import { furnish } from './setup';
import type { Desk } from './view';

export interface ScratchCopy {
  /** Switches its files to another tree, and says where to run. */
  holding: (tree: string) => Promise<Where>;
}

/** A twin of the folder in which `tree` lies now, with all its local files, for experiments. No setup runs. */
export async function withScratchCopy<T>(
  desk: Desk,
  source: Where,
  tree: string,
  use: (copy: ScratchCopy) => Promise<T>,
): Promise<T> {
  const from = source.tree.top;
  const local = await findLocalFiles(desk, from, tree, { all: true });
  return withCopy(desk.repo, await commitOfTree(desk.repo, tree), async (copy) => {
    await givePlainFiles(local, copy.top);
    await giveModules(local, copy.top, false);
    await shareVenvs(local, copy.top);
    return use({
      async holding(other) {
        await switchCopy(copy, other);
        await widenSparse(desk.repo.top, copy.top);
        return { ...source, tree: copy, borrowsFrom: from };
      },
    });
  });
}

export interface FreshCheckout {
  where: Where;
  setup: CheckRun | null;
  /** The lock files that setup had to change. */
  staleLocks: string[];
  local: LocalFiles;
  /** The local files that it was not given, because the job has made them. */
  withheld: string[];
}

/**
 * A checkout of a commit, set up from nothing. It gets the user's local files, and none that the job has made.
 * A setup that failed before the job is not run, unless `triesSetup` says so.
 */
export async function withFreshCheckout<T>(
  desk: Desk,
  runner: Runner,
  target: { tree: string; commit?: string; triesSetup?: boolean },
  use: (checkout: FreshCheckout) => Promise<T>,
): Promise<T> {
  const { repo } = desk;
  const [now, isJobs] = await Promise.all([snapshotOf(desk, repo), madeByJob(desk)]);
  const visible = [...(await pathsBetween(repo, target.tree, now.tree)), ...Object.keys(now.unseen)];
  const withheld: string[] = [];
  const local = await findLocalFiles(desk, repo.top, target.tree, {
    visible: new Set(visible.map((path) => toTop(repo, path))),
    isWithheld(path, stat) {
      const isMade = isJobs(fromTop(repo, path), Math.max(stat.mtimeMs, stat.birthtimeMs));
      if (isMade) withheld.push(path);
      return isMade;
    },
  });
  return withCopy(repo, target.commit ?? (await commitOfTree(repo, target.tree)), async (tree) => {
    const where = { ...runner, tree };
    const setup = await furnish(desk, where, local, target.triesSetup ?? !desk.history.baseline?.setupFails);
    const changed = await pathsBetween(repo, target.tree, (await snapshotOf(desk, tree)).tree);
    return use({ where, setup, local, withheld, staleLocks: changed.filter(isLockFile) });
  });
}
