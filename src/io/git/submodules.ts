// To a snapshot, a submodule is one path that stands for a commit. It has no bytes or times of its own.
import { join } from 'node:path';
import { changedAt, exists } from '../files';
import { statOf } from '../paths';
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
    const gitDir = gitDirOf(folder);
    const changes = [
      ...['HEAD', 'logs/HEAD'].map((name) => statOf(join(gitDir, name))?.ctimeMs ?? 0),
      ...edited.map((row) => changedAt(folder, join(folder, row.slice('XY '.length)))),
    ];
    times.set(
      path,
      changes.reduce((a, b) => Math.max(a, b)),
    );
  }
  return times;
}

/** The submodules that were added, removed or put at another commit between two trees. */
export async function movedSubmodules(tree: Tree, from: string, to: string): Promise<GitEdit[]> {
  return (await diffTrees(tree, from, to)).filter((edit) => [edit.from?.mode, edit.mode].includes(GITLINK));
}
