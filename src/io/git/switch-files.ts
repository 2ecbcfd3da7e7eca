import { readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Change } from '../../model/events';
import { filesAt } from '../files';
import { foldersUp, statOf } from '../paths';
import { isInside } from '../process/platform';
import type { Tree } from '../workspace';
import { git, nulList } from './run-git';
import { diffTrees, pathsBetween, readFromTree, toTop, type TreeEntry, withIndex } from './trees';

/** Git would silently destroy an ignored file that stands where a new file or its folder must go. */
export function inTheWay(tree: Tree, entries: TreeEntry[]): string[] {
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

/** `index` must match the files. If one of those to be replaced has changed since, git writes nothing. */
export async function switchFiles(tree: Tree, index: string, { before, after }: Change): Promise<void> {
  await git(tree.top, ['read-tree', '-m', '-u', '--no-sparse-checkout', before, after], { index });
}

/**
 * Takes up a replacement that was cut short; `now` is a fresh snapshot. It never merges again, since a
 * half-written file would pass for the user's edit. Returns false if the user has changed one of the files.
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
    if (!touched.has(entry.path) || (await isTorn(tree, after, entry.path))) todo.push(entry);
    else edited++;
  }
  const nothingWritten = entries.filter(({ path }) => touched.has(path)).length === edited;
  if (edited > 0 && nothingWritten) return false;

  const pathsOf = (deleted: boolean): string[] =>
    todo.filter(({ kind }) => (kind === 'deleted') === deleted).map(({ path }) => toTop(tree, path));
  for (const path of pathsOf(true)) rmSync(join(tree.top, path), { force: true });
  await withIndex(async (index) => {
    await git(tree.top, ['read-tree', after], { index });
    await git(tree.top, ['checkout-index', '-f', '-z', '--stdin'], { index, input: nulList(pathsOf(false)) });
  });
  return edited === 0;
}

/** Git removes a file and then writes the new one, so a kill leaves nothing or a beginning of it. */
async function isTorn(tree: Tree, after: string, path: string): Promise<boolean> {
  const file = join(tree.top, toTop(tree, path));
  const stat = statOf(file);
  if (!stat?.isFile()) return !stat;
  const wanted = await readFromTree(tree, after, path);
  return wanted?.subarray(0, stat.size).equals(readFileSync(file)) ?? false;
}
