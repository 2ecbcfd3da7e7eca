// Changes the working files from one git tree to another, and finishes such a switch after a crash.
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Change } from '../../model/events';
import { filesAt } from '../files';
import { foldersUp, statOf } from '../paths';
import { isInside } from '../process/platform';
import type { Tree } from '../workspace';
import { git, nulList } from './run-git';
import { diffTrees, pathsBetween, readFromTree, toTop, type TreeEntry, withTemporaryIndex } from './trees';

/**
 * The existing files that stand where `entries` add a file or folder. Git would silently destroy them if they
 * are ignored.
 */
export function blockingFiles(tree: Tree, entries: TreeEntry[]): string[] {
  const fileOf = ({ path }: TreeEntry): string => join(tree.top, toTop(tree, path));
  const going = new Set(entries.filter(({ kind }) => kind === 'deleted').map(fileOf));
  const standing = entries
    .filter(({ kind }) => kind === 'added')
    .map(fileOf)
    .flatMap((file) => {
      const folders = [...foldersUp(dirname(file))].filter((folder) => isInside(tree.top, folder));
      const blocking = folders.findLast((folder) => statOf(folder)?.isDirectory() === false);
      return blocking ? [blocking] : statOf(file) ? filesAt(file) : [];
    });
  return [...new Set(standing)]
    .filter((file) => !going.has(file))
    .map((file) => relative(join(tree.top, tree.prefix), file));
}

/**
 * Changes the working files from the tree `before` to `after`. `index` must match the files; if one that is
 * to be replaced has changed since, git writes nothing.
 */
export async function switchFiles(tree: Tree, index: string, { before, after }: Change): Promise<void> {
  await git(tree.top, ['read-tree', '-m', '-u', '--no-sparse-checkout', before, after], { index });
}

/**
 * Finishes a `switchFiles` that was interrupted. `now` is a fresh snapshot. Returns false if the user has
 * changed one of the files. It does not merge again, since a half-written file would look like a user's edit.
 */
export async function finishSwitch(tree: Tree, { before, after }: Change, now: string): Promise<boolean> {
  const differing = async (id: string): Promise<Set<string>> => new Set(await pathsBetween(tree, id, now));
  const [entries, touched, unfinished] = await Promise.all([
    diffTrees(tree, before, after),
    differing(before),
    differing(after),
  ]);

  const todo: TreeEntry[] = [];
  let edited = 0;
  for (const entry of entries.filter(({ path }) => unfinished.has(path))) {
    if (!touched.has(entry.path) || (await isHalfWritten(tree, after, entry.path))) todo.push(entry);
    else edited++;
  }
  const nothingWritten = entries.filter(({ path }) => touched.has(path)).length === edited;
  if (edited > 0 && nothingWritten) return false;

  const pathsOf = (deleted: boolean): string[] =>
    todo.filter(({ kind }) => (kind === 'deleted') === deleted).map(({ path }) => toTop(tree, path));
  for (const path of pathsOf(true)) rmSync(join(tree.top, path), { force: true });
  await withTemporaryIndex(async (index) => {
    await git(tree.top, ['read-tree', after], { index });
    await git(tree.top, ['checkout-index', '-f', '-z', '--stdin'], { index, input: nulList(pathsOf(false)) });
  });
  return edited === 0;
}

/** Whether a file looks half-written by a killed git: it is missing, or holds the start of its new text. */
async function isHalfWritten(tree: Tree, after: string, path: string): Promise<boolean> {
  const file = join(tree.top, toTop(tree, path));
  const stat = statOf(file);
  if (!stat?.isFile()) return !stat;
  const wanted = await readFromTree(tree, after, path);
  return wanted?.subarray(0, stat.size).equals(readFileSync(file)) ?? false;
}
