import { passed } from '../guards/checks';
import { isLockFile, proposeSetup } from '../guards/locks';
import type { CheckRun, Pin } from '../model/events';
import { Refusal } from '../model/refusal';
import { exists, namesIn } from '../repo/files';
import { keep, keepForGood } from '../repo/keep';
import { withMutex } from '../repo/mutex';
import { addWorktree, removeWorktree } from '../repo/worktrees';
import { failureText } from '../run/briefings';
import { runCommand, type Where } from './checks';
import { folderOf, snapshotOf, treeOf } from './places';
import { type Desk, historyOf, record, type View } from './view';
import { noteSaved } from './write';

export function setupCommand(view: View): string {
  return view.config.setup ?? proposeSetup([view.root, view.repo?.top ?? view.root].flatMap(namesIn));
}

async function runSetup(
  desk: Desk,
  task: string,
  cwd: string,
  onStart?: Where['onStart'],
): Promise<CheckRun | null> {
  const command = setupCommand(desk);
  const timeoutSeconds = desk.config.checkTimeoutSeconds;
  return command ? runCommand(desk, command, { cwd, task, timeoutSeconds, onStart }) : null;
}

/** Brings the checkout's dependencies and lock files up to date with what has landed there or was undone. */
export async function setUpCheckout(
  desk: Desk,
  task: string,
  onStart?: Where['onStart'],
): Promise<CheckRun | null> {
  const run = await withMutex(desk.repo.state, 'setup', () => runSetup(desk, task, desk.root, onStart));
  noteSaved(
    desk,
    historyOf(desk, task)
      .files.map(({ path }) => path)
      .filter(isLockFile),
  );
  return run;
}

/** Slow, so it runs outside the journal's mutex, under the session's claim. */
export async function prepareWorktree(desk: Desk, task: string, pin: Pin, worktree: string): Promise<void> {
  const tree = treeOf(desk, pin);
  // Git's bookkeeping of worktrees does not bear two additions at once.
  await withMutex(desk.repo.state, 'worktrees', () => addWorktree(desk.repo, worktree, pin.base.tree));
  const run = await runSetup(desk, task, folderOf(tree));
  if (run && !passed(run)) {
    throw new Refusal(
      `Setup failed. Mend it, or set "setup" in .brigade/config.json.\n${failureText([run], 600)}`,
    );
  }
  // What setup changed is not the piece's doing.
  const base = await snapshotOf(desk, tree, pin.contract.owns);
  await keep(desk.repo, base.tree);
  record(desk, { type: 'prepared', task, base });
}

/** Saves all that is in it first. Returns the saved tree. */
export async function dropWorktree(desk: Desk, task: string, pin: Pin): Promise<string | null> {
  const { worktree } = pin;
  if (!worktree) return null;
  const last = exists(`${worktree}/.git`)
    ? await snapshotOf(desk, treeOf(desk, pin), pin.contract.owns)
    : null;
  if (last) await (historyOf(desk, task).landed?.all ? keep : keepForGood)(desk.repo, last.tree);
  // Git cannot hold a nested repository or a submodule's edits, so a worktree with those is left for the user.
  if (Object.keys(last?.unseen ?? {}).length === 0) {
    await withMutex(desk.repo.state, 'worktrees', () => removeWorktree(desk.repo, worktree));
  }
  record(desk, { type: 'worktree-removed', task });
  return last?.tree ?? null;
}
