import { join } from 'node:path';
import { isLockFile } from '../guards/locks';
import { toolOutput } from '../guards/quiet';
import { withoutSecrets } from '../guards/secrets';
import { ownedBy } from '../guards/writes';
import type { Change, Pin } from '../model/events';
import { CONTEXT, inRecord, PROGRESS } from '../model/job';
import { isLive } from '../model/run';
import { listed } from '../model/words';
import { readProgress } from '../plan/progress';
import { currentBranch } from '../repo/branch';
import { headTree, mergeInProgress } from '../repo/commit';
import { namesIn } from '../repo/files';
import { keep } from '../repo/keep';
import { readRecordFile } from '../repo/record';
import { diffTrees, graft, mergeLines, mergeTrees, pathsBetween } from '../repo/trees';
import { copyIgnored } from '../repo/worktrees';
import type { Audit } from './audit';
import { folderOf, treeOf } from './places';
import { Conflict, replaceFiles } from './replace';
import { type Desk, historyOf } from './view';
import { addEntry } from './write';

/** The task's own work alone: no strays, and none of the record. */
export async function changeIn(desk: Desk, audit: Audit, also: string[] = []): Promise<Change> {
  const own = new Set([...audit.own, ...also]);
  const before = audit.base.tree;
  return { before, after: await graft(desk.repo, before, audit.now.tree, (path) => own.has(path)) };
}

/**
 * `onto` with a change merged in. A lock file that both sides changed keeps `onto`'s text and is named in
 * `locks`: merged line by line it would be valid only by luck.
 */
export async function applyChange(
  desk: Desk,
  change: Change,
  onto: string,
): Promise<{ tree: string; locks: string[] }> {
  const { repo } = desk;
  const locksIn = async (from: string, to: string): Promise<string[]> =>
    (await diffTrees(repo, from, to)).map(({ path }) => path).filter(isLockFile);
  const own = await locksIn(change.before, change.after);
  const locks =
    own.length > 0 ? (await locksIn(change.before, onto)).filter((path) => own.includes(path)) : [];
  const after = await graft(repo, change.after, change.before, (path) => locks.includes(path));
  const { tree, conflicts } = await mergeTrees(repo, change.before, onto, after);
  if (conflicts.length > 0) throw new Conflict(`${listed(conflicts)} changed in the same lines meanwhile.`);
  return { tree, locks };
}

/** Merges a worktree's work into the checkout. */
export async function land(desk: Desk, task: string, pin: Pin, audit: Audit): Promise<void> {
  const obstacle = mergeInProgress(desk.repo) ?? branchSwitched(desk);
  if (obstacle) throw new Conflict(obstacle);
  const unseen = audit.own.filter((path) => path in audit.now.unseen);
  if (unseen.length > 0) {
    throw new Conflict(
      `${listed(unseen)} is a repository of its own, which cannot be merged. It is in ${pin.worktree}.`,
    );
  }
  const { repo } = desk;
  const [change, withNotes] = await Promise.all([changeIn(desk, audit), changeIn(desk, audit, [CONTEXT])]);
  await keep(repo, change.after, withNotes.after);
  // A chat may go on after its work has landed. Then only what is new lands.
  const from = historyOf(desk, task).landed?.tree ?? withNotes.before;
  const work = { before: from, after: await graft(repo, withNotes.after, from, (path) => path === CONTEXT) };
  await replaceFiles(desk, repo, pin.contract.owns, async (now) => {
    const { tree } = await applyChange(desk, work, now);
    const after = await mergeLines(repo, CONTEXT, { base: from, ours: tree, theirs: withNotes.after });
    const worktree = treeOf(desk, pin);
    await copyIgnored(
      worktree,
      repo,
      historyOf(desk, task).preparedAt,
      (path) => ownedBy(pin.contract.owns)(path) && !inRecord(path) && !audit.own.includes(path),
      toolOutput((folder) => namesIn(join(worktree.top, folder))),
    );
    return { after, then: [{ type: 'landed', task, tree: withNotes.after, change }] };
  });
}

/** A worker's entries reach the checkout whatever its outcome: the next attempt and the planner read them. */
export function carryEntries(desk: Desk, task: string, pin: Pin): void {
  const entriesAt = (root: string): string[] =>
    readProgress(readRecordFile(root, PROGRESS) ?? '')
      .filter((entry) => entry.task === task && !entry.stamp)
      .map(({ text }) => withoutSecrets(text, process.env).trim());
  const known = entriesAt(desk.root);
  for (const text of entriesAt(folderOf(treeOf(desk, pin)))) if (!known.includes(text)) addEntry(desk, text);
}

/** A run's work belongs on the branch that the person agreed to. */
export function branchSwitched({ repo, state: { run } }: Desk): string | null {
  if (!run || !isLive(run) || currentBranch(repo) === run.branch) return null;
  return `The checkout has left the run's branch, ${run.branch}. Switch back to it, then run again.`;
}

/** For work that Brigade did not see done. Once any of it is committed, what differs from HEAD may be a person's. */
export async function isUncommitted(desk: Desk, audit: Audit): Promise<boolean> {
  const committed = await pathsBetween(desk.repo, audit.base.tree, await headTree(desk.repo));
  return !committed.some((path) => audit.own.includes(path));
}
