import { mergeAdditions } from '../../guards/added-lines';
import { replayEdit } from '../../guards/replay-edit';
import { diffTrees, type GitEdit, readFromTree, withEntries, writeBlob } from '../../io/git/trees';
import type { Repository } from '../../io/workspace';
import type { Change, Contract } from '../../model/events';
import type { FileVersion } from '../../model/file-version';
import { Conflict } from './replace-files';
import { sharedBy } from './shared-files';

/**
 * Restates the additions of `work` as a change of the shared files as they are in `onto`, where other pieces'
 * lines have landed meanwhile. That change then merges, commits and undoes like any other. `whole` is all the
 * task's work, and `landed` the part of it that is in `onto` already.
 */
export async function rebaseAdditions(
  repo: Repository,
  contract: Contract,
  { work, whole, landed }: { work: Change; whole: Change; landed: Change | null },
  onto: string,
): Promise<{ work: Change; whole: Change }> {
  if (!contract.adds?.length) return { work, whole };
  const isShared = sharedBy(contract);
  const sides: Record<'now' | 'merged' | 'without', Omit<GitEdit, 'from'>[]> = {
    now: [],
    merged: [],
    without: [],
  };
  for (const { path, mode } of (await diffTrees(repo, whole.before, whole.after)).filter((each) =>
    isShared(each.path),
  )) {
    const read = (tree: string): Promise<Buffer | null> => readFromTree(repo, tree, path);
    const version = (bytes: Buffer | null): FileVersion | null => bytes && { mode: 0o100644, bytes };
    const [base, now, theirs] = await Promise.all([read(work.before), read(onto), read(work.after)]);
    // A chat that goes on may reword the lines that it has landed.
    const replayed = replayEdit(version(now), { from: version(base), to: version(theirs) });
    const merged =
      mergeAdditions({ base, ours: now, theirs }) ?? (replayed.conflicts ? null : replayed.file?.bytes);
    if (!merged) throw new Conflict(`${path} has changed meanwhile, and its lines have no place there.`);
    const undoing = landed && {
      from: version(await read(landed.after)),
      to: version(await read(landed.before)),
    };
    const without = undoing ? (replayEdit(version(now), undoing).file?.bytes ?? null) : now;
    for (const [side, bytes] of [
      ['now', now],
      ['merged', merged],
      ['without', without],
    ] as const)
      sides[side].push({ path, to: bytes && { mode, blob: await writeBlob(repo, bytes) } });
  }
  const restated = async (change: Change, before: typeof sides.now): Promise<Change> => ({
    ...change,
    before: await withEntries(repo, change.before, before),
    after: await withEntries(repo, change.after, sides.merged),
  });
  return { work: await restated(work, sides.now), whole: await restated(whole, sides.without) };
}
