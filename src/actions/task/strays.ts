import { taskHistory } from '../../history/job-history';
import { withPathsFrom } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Pin, Stray } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { isBusy } from '../../model/state';
import type { TaskId } from '../../model/task-id';
import { ignoreNotAllowed } from '../base/enforce';
import { findTask, loadRepoJob, type RepoJobView } from '../base/job-view';
import { workingTreeOf } from '../base/task-folder';
import { audit, auditIfPinned } from '../changes/audit-changes';
import { applyChange } from '../changes/land';
import { replaceFiles } from '../changes/replace-files';
import { verify } from '../checks/verify';
import { whenAllowed, withJobLock } from '../lock/job-lock';

function pinOf(view: RepoJobView, id: TaskId): Pin {
  const { pin } = taskHistory(view, id);
  if (!pin) throw new Error(`${taskSubject(id)} was let through with no snapshot.`);
  return pin;
}

/** The strays with these paths, or all of them if there are no paths. Throws if none is found. */
function chosen(id: TaskId, strays: Stray[], paths: string[] | undefined): Stray[] {
  const found = strays.filter(({ path }) => paths?.includes(path) ?? true);
  if (found.length === 0) throw new Refusal(`${taskSubject(id)} has no such stray.`);
  return found;
}

/** Puts strays back as they were before the task touched them, the user's uncommitted work included. */
export async function revert(workspace: Workspace, id: TaskId, paths?: string[]): Promise<void> {
  await whenAllowed(workspace, { verb: 'revert', task: id, paths }, async (view) => {
    const pin = pinOf(view, id);
    const found = await audit(view, id, pin);
    const strays = chosen(id, found.strays, paths);
    const names = strays.map(({ path }) => path);
    const unseen = names.filter((path) => path in found.now.unseen || path in found.base.unseen);
    if (unseen.length > 0) {
      throw new Refusal(
        `Brigade has no copy of ${listed(unseen)}: it is very large, or a repository. Put it back by hand.`,
      );
    }
    const tree = workingTreeOf(view, pin);
    await replaceFiles(view, tree, pin.contract.owns, async (before) => {
      const after = await withPathsFrom(tree, before, found.base.tree, (path) => names.includes(path));
      return { after, then: [{ type: 'reverted', task: id, strays, change: { before, after } }] };
    });
  });
  await checkAgainIfClear(workspace, id);
}

/** Undoes the last revert. The files are strays again. */
export function restore(workspace: Workspace, id: TaskId): Promise<void> {
  return whenAllowed(workspace, { verb: 'restore', task: id }, async (view) => {
    const pin = pinOf(view, id);
    const { reverted } = taskHistory(view, id);
    if (!reverted) return;
    const back = { before: reverted.change.after, after: reverted.change.before };
    await replaceFiles(view, workingTreeOf(view, pin), pin.contract.owns, async (now) => ({
      after: (await applyChange(view, back, now)).tree,
      then: [{ type: 'restored', task: id }],
    }));
    await auditIfPinned(loadRepoJob(view), id);
  });
}

/** "That was me": the changes stay, and are no longer held against the task. */
export async function claimAsMine(workspace: Workspace, id: TaskId, paths?: string[]): Promise<void> {
  await whenAllowed(workspace, { verb: 'mine', task: id, paths }, async (view) => {
    const pin = pinOf(view, id);
    const strays = chosen(id, taskHistory(view, id).strays, paths);
    await audit(
      view,
      id,
      pin,
      strays.map(({ path }) => path),
    );
  });
  await checkAgainIfClear(workspace, id);
}

/** Verifies a task again if only strays held it back and none is left. */
export async function checkAgainIfClear(workspace: Workspace, id: TaskId): Promise<void> {
  const due = await withJobLock(workspace, async (before) => {
    if (taskHistory(before, id).idleSince === null || taskHistory(before, id).strays.length > 0)
      await auditIfPinned(before, id);
    const view = loadRepoJob(before);
    const { result, strays, sessions, accepted } = taskHistory(view, id);
    const atRest = !isBusy(findTask(view, id).status) && !sessions.at(-1)?.awaitsResult && !accepted;
    return result?.onlyStrays && strays.length === 0 && atRest;
  });
  if (due) await verify(workspace, id, null).catch(ignoreNotAllowed);
}
