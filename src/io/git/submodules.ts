// To a snapshot, a submodule is one path that stands for a commit. It has no bytes or times of its own.
import { join } from 'node:path';
import { changeTimes, exists } from '../files';
import { gitDirOf, type Tree } from '../workspace';
import { gitList, submodulesIn } from './run-git';
import { diffTrees, fromTop, type GitEdit, GITLINK, toTop } from './trees';

/** When each of the `paths` that is a submodule last changed: its commit, or any file in it. */
export async function submoduleChangeTimes(tree: Tree, paths: Set<string>): Promise<Map<string, number>> {
  const times = new Map<string, number>();
  for (const path of (await submodulesIn(tree.top)).map((each) => fromTop(tree, each))) {
    const folder = join(tree.top, toTop(tree, path));
    if (!paths.has(path) || !exists(join(folder, '.git'))) continue;
    const edited = await gitList(folder, ['status', '--porcelain', '--no-renames', '-z']);
    const files = [
      ...['HEAD', 'logs/HEAD'].map((name) => join(gitDirOf(folder), name)),
      ...edited.map((row) => join(folder, row.slice('XY '.length))),
    ];
    const changed = files.map((file) => changeTimes(folder, file));
    times.set(
      path,
      changed.reduce((last, { own, folders }) => Math.max(last, own ?? folders[0] ?? 0), 0),
    );
  }
  return times;
}

/** The submodules that were added, removed or put at another commit between two trees. */
export async function movedSubmodules(tree: Tree, from: string, to: string): Promise<GitEdit[]> {
  return (await diffTrees(tree, from, to)).filter((edit) => [edit.from?.mode, edit.mode].includes(GITLINK));
}
