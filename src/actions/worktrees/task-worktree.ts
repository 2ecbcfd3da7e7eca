import { passed } from '../../guards/check-failures';
import type { CheckRun, Pin } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { exists } from '../../io/files';
import { keep, keepForGood } from '../../io/git/retain-trees';
import { toTop } from '../../io/git/trees';
import type { Tree } from '../../io/workspace';
import { addWorktree, commitOfTree, removeWorktree } from '../../io/git/worktrees';
import { failureText } from '../../text/briefings';
import { findLocalFiles } from './untracked-files';
import { snapshotOf, treeOf } from '../base/task-folder';
import type { Where } from '../base/run-command';
import { furnish } from './install-dependencies';
import { unsnapshottedWork } from '../changes/ignored-work';
import { type Desk, historyOf, record } from '../base/job-view';

/** Makes a worktree that holds `tree`, with the local files of `from`. Returns the result of setup, if that ran. */
export async function makeWorktree(
  desk: Desk,
  where: Where,
  from: Tree,
  tree: string,
): Promise<CheckRun | null> {
  const { repo } = desk;
  await addWorktree(repo, where.tree.top, await commitOfTree(repo, tree));
  const now = await snapshotOf(desk, from);
  const visible = new Set(Object.keys(now.unseen).map((path) => toTop(repo, path)));
  const local = await findLocalFiles(desk, from.top, now.tree, { visible });
  return furnish(desk, where, local, desk.state.worktrees);
}

/** Slow, so it runs outside the journal's mutex, under the session's claim. */
export async function prepareWorktree(desk: Desk, task: string, pin: Pin): Promise<void> {
  const { repo } = desk;
  const tree = treeOf(desk, pin);
  const where = { tree, task, timeoutSeconds: desk.config.checkTimeoutSeconds };
  const run = await makeWorktree(desk, where, repo, pin.base.tree);
  if (run && !passed(run)) {
    throw new Refusal(
      `Setup failed. Mend it, or set "setup" in .brigade/config.json.\n${failureText([run], 600)}`,
    );
  }
  // What setup changed is not the piece's doing.
  const base = await snapshotOf(desk, tree, pin.contract.owns);
  await keep(repo, base.tree);
  record(desk, { type: 'prepared', task, base });
}

/** More ignored files than this are a build's output, and are not saved. */
const MOST_IGNORED_SAVED = 500;

/** Saves all that is in it first. Returns the saved tree. */
export async function dropWorktree(desk: Desk, task: string, pin: Pin): Promise<string | null> {
  const { worktree, contract } = pin;
  if (!worktree) return null;
  const { landed, prepared } = historyOf(desk, task);
  let last = exists(`${worktree}/.git`) ? await snapshotOf(desk, treeOf(desk, pin), contract.owns) : null;
  const ignored = last && prepared ? await unsnapshottedWork(desk, task, pin, last.tree) : [];
  if (ignored.length > 0)
    last = await snapshotOf(desk, treeOf(desk, pin), [
      ...contract.owns,
      ...ignored.slice(0, MOST_IGNORED_SAVED),
    ]);
  if (last) await (landed?.all ? keep : keepForGood)(desk.repo, last.tree);
  // Git cannot hold a nested repository or a submodule's edits, so a worktree with those is left for the user.
  if (Object.keys(last?.unseen ?? {}).length === 0) await removeWorktree(desk.repo, worktree);
  record(desk, { type: 'worktree-removed', task });
  return last?.tree ?? null;
}
