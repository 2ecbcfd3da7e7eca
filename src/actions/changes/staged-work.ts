// Keeps the user's index in step with what Brigade commits or takes out, and leaves the rest of it staged.
import { headTree, pendingCommit } from '../../io/git/commit';
import { readVersions } from '../../io/git/disk-listing';
import { missingAmong } from '../../io/git/run-git';
import { diffTrees, emptyTree, filesInTree, type GitEdit, withEntries } from '../../io/git/trees';
import { changeIndex, indexEntries } from '../../io/git/user-index';
import { keepReplaced } from '../../io/store/file-copies';
import type { Repository } from '../../io/workspace';
import type { Change } from '../../model/events';
import { lackingIn, replayInGit } from './git-versions';

/**
 * Updates the index after a commit that Brigade made on a temporary one. Without this, the user's next commit
 * would revert Brigade's.
 */
export async function syncIndexAfterCommit(repo: Repository): Promise<void> {
  const pending = pendingCommit(repo);
  if (!pending) return;
  if ((await missingAmong(repo.top, [pending.from])).size === 0)
    await replayOnIndex(repo, await diffTrees(repo, pending.from, await headTree(repo)));
  pending.forget();
}

/** Takes a change out of the index, where the user has staged it. */
export async function unstage({ repo }: { repo: Repository }, { before, after }: Change): Promise<void> {
  const [index, head] = await Promise.all([
    indexEntries(repo),
    headTree(repo).then((id) => filesInTree(repo, id)),
  ]);
  const isStaged = ({ path }: GitEdit): boolean =>
    index.get(path)?.blob !== head.get(path)?.blob || index.get(path)?.mode !== head.get(path)?.mode;
  const edits = (await diffTrees(repo, after, before)).filter(isStaged);
  // Work that is committed is not staged, even if its file is.
  const inHead = await lackingIn(repo, head, edits);
  await replayOnIndex(
    repo,
    edits.filter(({ path }) => !inHead.has(path)),
  );
}

async function replayOnIndex(repo: Repository, wanted: GitEdit[]): Promise<void> {
  if (wanted.length === 0) return;
  const index = await indexEntries(repo);
  const { edits, conflicts } = await replayInGit(repo, index, wanted, { prefer: 'edit' });
  // A staged version with other text in these lines is most likely half-done work, but may be the user's.
  if (conflicts.length > 0) {
    const staged = conflicts.map((path) => ({ path, to: index.get(path) ?? null }));
    const tree = await withEntries(repo, await emptyTree(repo), staged);
    keepReplaced(repo, 'staged', [...(await readVersions(repo, { tree, listing: null }, conflicts))]);
  }
  await changeIndex(repo, index, edits);
}
