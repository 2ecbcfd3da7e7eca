import { taskHistory } from '../../history/job-history';
import { revertsToUndo } from '../../history/task-history';
import { readVersion } from '../../io/disk-files';
import { readVersions } from '../../io/git/disk-listing';
import { readListing, replacedFolder } from '../../io/store/file-copies';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Pin, Stray } from '../../model/events';
import type { Agreed, Intent } from '../../model/intent';
import { NotAllowed, Refusal } from '../../model/refusal';
import { isBusy } from '../../model/state';
import type { TaskId } from '../../model/task-id';
import { ignoreNotAllowed } from '../base/enforce';
import { findTask, loadRepoJob, type RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import { audit, type Audit, auditIfPinned } from '../changes/audit-changes';
import { type Edits, editsOf, replayOnDisk, undoing } from '../changes/disk-edits';
import { changeIn } from '../changes/land';
import { refuseMovedSubmodule } from '../changes/moved-submodules';
import { Conflict, replaceFiles } from '../changes/replace-files';
import { unstage } from '../changes/staged-work';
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

/**
 * Takes the worker's lines out of strays. What the person has changed in those files, before or since, stays.
 */
export async function revert(workspace: Workspace, intent: Intent & { task: TaskId }): Promise<void> {
  const { task: id } = intent;
  await whenAllowed(workspace, intent, async (view) => {
    const pin = pinOf(view, id);
    const found = await audit(view, id, pin);
    const strays = chosen(id, found.strays, intent.paths);
    const names = strays.map(({ path }) => path);
    const unseen = names.filter(
      (path) => Object.hasOwn(found.now.unseen, path) || Object.hasOwn(found.base.unseen, path),
    );
    if (unseen.length > 0) {
      throw new Refusal(
        `Brigade has no copy of ${listed(unseen)}: it is very large, or a repository. Put it back by hand.`,
      );
    }
    await refuseMovedSubmodule(view.repo, { base: found.base.tree, now: found.now.tree }, names);
    refuseToDiscard(
      names.filter((path) => Object.hasOwn(found.corrected, path)),
      intent,
    );
    const tree = workingTreeOf(view, pin);
    const edits = await editsBackToBase(view, pin, found, names);
    await replaceFiles(view, tree, { why: 'revert', task: id }, edits, (disk) => [
      { type: 'reverted', task: id, strays, disk },
    ]);
    if (!pin.worktree) await unstage(view, await changeIn(view, { ...found, own: names }));
    await auditIfPinned(loadRepoJob(view), id);
  });
  await checkAgainIfClear(workspace, id);
}

/** Asks before the person's own changes to these files are taken out with a worker's. */
export function refuseToDiscard(paths: string[], { discardMine }: Agreed): void {
  if (paths.length === 0 || discardMine) return;
  const reason = `You have changed the worker's lines in ${listed(paths)}, so your changes to those lines would go too. Brigade keeps a copy.`;
  throw new NotAllowed(reason, 'job', 'discardMine');
}

/** The edits that make these files as they would be without the task's changes. */
export async function editsBackToBase(
  view: RepoJobView,
  pin: Pin,
  { base }: Audit,
  paths: string[],
): Promise<Edits> {
  const listing = pin.worktree ? null : readListing(view.repo, base.disk);
  const wanted = await readVersions(view.repo, { tree: base.tree, listing }, paths);
  const folder = folderOf(workingTreeOf(view, pin));
  return new Map([...wanted].map(([path, to]) => [path, { from: readVersion(folder, path), to }]));
}

/** Undoes the last revert, or the last of each path. The files are strays again. */
export function restore(workspace: Workspace, id: TaskId, paths?: string[]): Promise<void> {
  return whenAllowed(workspace, { verb: 'restore', task: id, paths }, async (before) => {
    await auditIfPinned(before, id);
    const view = loadRepoJob(before);
    const rounds: Edits[] = [];
    for (const each of revertsToUndo(taskHistory(view, id), paths))
      rounds.push(
        undoing(await editsOf(view.repo, each), (path) => each.strays.some((stray) => stray.path === path)),
      );
    const tree = workingTreeOf(view, pinOf(view, id));
    const { edits, conflicts } = replayOnDisk(tree, rounds, {});
    if (conflicts.length > 0) {
      throw new Conflict(
        `${listed(conflicts)} changed in the same lines meanwhile. What Revert replaced is in ${replacedFolder(view.repo)}.`,
      );
    }
    await replaceFiles(view, tree, { why: 'restore', task: id }, edits, () => [
      { type: 'restored', task: id, paths },
    ]);
    await auditIfPinned(loadRepoJob(view), id);
  });
}

/** "That was me": the changes stay, and are no longer held against the task. */
export async function claimAsMine(workspace: Workspace, id: TaskId, paths?: string[]): Promise<void> {
  await whenAllowed(workspace, { verb: 'mine', task: id, paths }, async (view) => {
    const pin = pinOf(view, id);
    const strays = chosen(id, taskHistory(view, id).strays, paths);
    await audit(view, id, pin, { claimed: strays.map(({ path }) => path) });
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
