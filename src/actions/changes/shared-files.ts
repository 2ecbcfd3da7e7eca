// The files to which a piece may only add lines.
import { hasOnlyGained } from '../../guards/added-lines';
import { ownedBy } from '../../guards/file-writes';
import { readFromTree } from '../../io/git/trees';
import type { Repository } from '../../io/workspace';
import type { Change, Contract } from '../../model/events';

/** Returns a test for whether the task may add lines to a path, and no more. */
export function sharedBy({ owns, adds = [] }: Contract): (path: string) => boolean {
  const [isOwned, isListed] = [ownedBy(owns), ownedBy(adds)];
  return (path) => isListed(path) && !isOwned(path);
}

/** Those of the shared files in which the change is more than added lines. */
export async function overstepped(
  repo: Repository,
  paths: string[],
  { before, after }: Change,
): Promise<string[]> {
  const found: string[] = [];
  for (const path of paths) {
    const [was = null, is = null] = await Promise.all(
      [before, after].map((tree) => readFromTree(repo, tree, path)),
    );
    if (!hasOnlyGained(was, is)) found.push(path);
  }
  return found;
}
