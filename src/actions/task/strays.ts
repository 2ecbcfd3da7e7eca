import type { Pin, Stray } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { isBusy } from '../../model/state';
import { listed, taskSubject } from '../../model/display/format';
import { graft } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { audit, auditIfPinned } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { applyChange } from '../changes/land';
import { treeOf } from '../base/task-folder';
import { replaceFiles } from '../changes/replace-files';
import { settle } from '../checks/verify';
import { type Desk, deskAt, historyOf, taskIn } from '../base/job-view';

function pinOf(desk: Desk, id: string): Pin {
  const { pin } = historyOf(desk, id);
  if (!pin) throw new Refusal(`${taskSubject(id)} has not been started, so it has no strays.`);
  return pin;
}

/** With no paths, all of them. */
function chosen(id: string, strays: Stray[], paths: string[] | undefined): Stray[] {
  const found = strays.filter(({ path }) => paths?.includes(path) ?? true);
  if (found.length === 0) throw new Refusal(`${taskSubject(id)} has no such stray.`);
  return found;
}

/** Puts strays back as they were before the task touched them, the user's uncommitted work included. */
export async function revert(workspace: Workspace, id: string, paths?: string[]): Promise<void> {
  await exclusive(workspace, async (desk) => {
    const pin = pinOf(desk, id);
    const found = await audit(desk, id, pin);
    const strays = chosen(id, found.strays, paths);
    const names = strays.map(({ path }) => path);
    const unseen = names.filter((path) => path in found.now.unseen || path in found.base.unseen);
    if (unseen.length > 0) {
      throw new Refusal(
        `Brigade has no copy of ${listed(unseen)}: it is very large, or a repository. Put it back by hand.`,
      );
    }
    const tree = treeOf(desk, pin);
    await replaceFiles(desk, tree, pin.contract.owns, async (before) => {
      const after = await graft(tree, before, found.base.tree, (path) => names.includes(path));
      return { after, then: [{ type: 'reverted', task: id, strays, change: { before, after } }] };
    });
  });
  await checkAgainIfClear(workspace, id);
}

/** Undoes the last revert. The files are strays again. */
export function restore(workspace: Workspace, id: string): Promise<void> {
  return exclusive(workspace, async (desk) => {
    const pin = pinOf(desk, id);
    const { reverted } = historyOf(desk, id);
    if (!reverted) throw new Refusal(`${taskSubject(id)} has no revert to undo.`);
    const back = { before: reverted.change.after, after: reverted.change.before };
    await replaceFiles(desk, treeOf(desk, pin), pin.contract.owns, async (now) => ({
      after: (await applyChange(desk, back, now)).tree,
      then: [{ type: 'restored', task: id }],
    }));
    await auditIfPinned(deskAt(desk), id);
  });
}

/** "That was me": the changes stay, and are no longer held against the task. */
export async function claimAsMine(workspace: Workspace, id: string, paths?: string[]): Promise<void> {
  await exclusive(workspace, async (desk) => {
    const pin = pinOf(desk, id);
    if (pin.worktree)
      throw new Refusal('Only what a piece owns lands from its worktree. Grant the file, or revert it.');
    const strays = chosen(id, historyOf(desk, id).strays, paths);
    await audit(
      desk,
      id,
      pin,
      strays.map(({ path }) => path),
    );
  });
  await checkAgainIfClear(workspace, id);
}

/** Where strays alone held a task back, the last one's going is the moment to check it again. */
export async function checkAgainIfClear(workspace: Workspace, id: string): Promise<void> {
  const due = await exclusive(workspace, async (before) => {
    if (historyOf(before, id).idleSince === null || historyOf(before, id).strays.length > 0)
      await auditIfPinned(before, id);
    const desk = deskAt(before);
    const { result, strays, sessions, accepted } = historyOf(desk, id);
    const atRest = !isBusy(taskIn(desk, id).status) && !sessions.at(-1)?.unsettled && !accepted;
    return result?.onlyStrays && strays.length === 0 && atRest;
  });
  if (due) await settle(workspace, id, null);
}
