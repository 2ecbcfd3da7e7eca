// The one place that changes project files: for landing, undoing and reverting.
import { dirname, join, relative } from 'node:path';
import { readVersion, writeVersion } from '../../io/disk-files';
import { filesAt } from '../../io/files';
import { linkOf } from '../../io/git/worktree-links';
import { enclosingFolderOf } from '../../io/git/worktree-location';
import { foldersUp, slashed, statOf } from '../../io/paths';
import { isInside } from '../../io/process/platform';
import { keepReplaced, storeListing, storeVersion } from '../../io/store/file-copies';
import type { Repository, Tree } from '../../io/workspace';
import { listed } from '../../model/display/format';
import type { DiskChange, EventBody } from '../../model/events';
import { isSameVersion } from '../../model/file-version';
import { Refusal } from '../../model/refusal';
import type { TaskId } from '../../model/task-id';
import { journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { folderOf } from '../base/task-folder';
import { noteSaved } from '../base/write-record';
import { catchUpWithOthers } from './audit-changes';
import { type Edits, editsOf, replayOnDisk } from './disk-edits';

/** Thrown when a change cannot be applied to the files. */
export class Conflict extends Refusal {}

type Replacing = Extract<EventBody, { type: 'replacing' }>;

/**
 * Writes the edits, and journals `then` once all are written. The old files are stored first, and after a
 * kill the next process finishes the work. Returns the folder in which a person finds the old files.
 */
export async function replaceFiles(
  view: RepoJobView,
  tree: Tree,
  { why, task }: { why: string; task: TaskId },
  wanted: Edits,
  then: (disk: DiskChange) => EventBody[],
): Promise<string> {
  const { repo } = view;
  const edits = new Map([...wanted].filter(([, { from, to }]) => !isSameVersion(from, to)));
  const blocking = filesInTheWay(tree, edits);
  if (blocking.length > 0) throw new Conflict(inTheWay(blocking));
  if (tree.top === repo.top) await catchUpWithOthers(loadRepoJob(view), task);
  if ([...edits].some(([path, { from }]) => !isSameVersion(from, readVersion(folderOf(tree), path))))
    throw new Conflict('A file changed just then. Try again.');
  const kept = keepOldFiles(repo, `${why}-${task}`, edits);
  const listingOf = (side: 'from' | 'to'): string =>
    storeListing(repo, {
      files: new Map([...edits].map(([path, edit]) => [path, storeVersion(repo, edit[side])])),
    });
  const disk = { before: listingOf('from'), after: listingOf('to') };
  const events = then(disk);
  journal(view, { type: 'replacing', top: tree.top, disk, then: events });
  writeEdits(view, tree, edits, events);
  return kept;
}

export const inTheWay = (paths: string[]): string =>
  `${listed(paths)} would be overwritten, and git does not track it. Move it away first.`;

const keepOldFiles = (repo: Repository, why: string, edits: Edits): string =>
  keepReplaced(
    repo,
    why,
    [...edits].map(([path, { from }]) => [path, from]),
  );

/** The existing files that stand where a new file needs a folder, or that lie in a folder of its name. */
function filesInTheWay(tree: Tree, edits: Edits): string[] {
  const root = folderOf(tree);
  const standing = [...edits]
    .filter(([, { from, to }]) => to && !from)
    .map(([path]) => join(root, path))
    .flatMap((file) => {
      const folders = [...foldersUp(dirname(file))].filter((folder) => isInside(tree.top, folder));
      const blocking = folders.findLast((folder) => statOf(folder)?.isDirectory() === false);
      return blocking ? [blocking] : statOf(file) ? filesAt(file) : [];
    });
  return [...new Set(standing)]
    .map((file) => slashed(relative(root, file)))
    .filter((path) => edits.get(path)?.to !== null);
}

function writeEdits(view: RepoJobView, tree: Tree, edits: Edits, then: EventBody[]): void {
  // Deletions go first, since a new folder may take a deleted file's name.
  const ordered = [...edits].sort(([, a], [, b]) => Number(a.to !== null) - Number(b.to !== null));
  for (const [path, { to }] of ordered) writeVersion(folderOf(tree), path, to);
  if (tree.top === view.repo.top) noteSaved(view, [...edits.keys()]);
  journal(view, ...then, { type: 'replaced' });
}

/** Finishes a replacement whose process was killed. What the person has changed since stays. */
export async function finishReplacing(view: RepoJobView, replacing: Replacing): Promise<void> {
  const { repo } = view;
  // The checkout may have been moved or copied since, so only a worktree is found by its stored path.
  const tree = enclosingFolderOf(replacing.top) ? { top: replacing.top, prefix: repo.prefix } : repo;
  if (tree !== repo && linkOf(repo, tree.top) !== 'linked') return journal(view, { type: 'replaced' });
  // The first release let git write the files, which can leave one half written. That is no edit to keep.
  const prefer = replacing.disk ? 'target' : 'edit';
  const { edits, conflicts } = replayOnDisk(tree, [await editsOf(repo, replacing)], { prefer });
  for (const path of replacing.disk ? conflicts : []) edits.delete(path);
  if (filesInTheWay(tree, edits).length > 0) return journal(view, { type: 'replaced' });
  keepOldFiles(repo, 'recovery', edits);
  writeEdits(view, tree, edits, replacing.disk && conflicts.length > 0 ? [] : replacing.then);
}
