// Works out what a change does to the files as they lie on disk now, keeping what others have changed in
// them.
import { type Edit, replayEdit, type ReplayRules } from '../../guards/replay-edit';
import { readVersion } from '../../io/disk-files';
import { type FilesState, readVersions } from '../../io/git/disk-listing';
import { pathsBetween } from '../../io/git/trees';
import { readListing } from '../../io/store/file-copies';
import type { Repository, Tree } from '../../io/workspace';
import type { Change, DiskChange } from '../../model/events';
import type { FileVersion } from '../../model/file-version';
import { folderOf } from '../base/task-folder';

/** Edits by workspace-relative path. */
export type Edits = Map<string, Edit>;

/** The edits that lead from one state of the files to another. */
async function editsBetween(
  repo: Repository,
  before: FilesState,
  after: FilesState,
  paths: string[],
): Promise<Edits> {
  const [from, to] = await Promise.all([readVersions(repo, before, paths), readVersions(repo, after, paths)]);
  return new Map(paths.map((path) => [path, { from: from.get(path) ?? null, to: to.get(path) ?? null }]));
}

/** A change's edits: of its files on disk where those were kept, else of the files as git checks them out. */
export async function editsOf(
  repo: Repository,
  { change, disk }: { change?: Change; disk?: DiskChange },
): Promise<Edits> {
  const [before, after] = (['before', 'after'] as const).map((side) => ({
    tree: change?.[side],
    listing: readListing(repo, (disk ?? change?.disk)?.[side]),
  })) as [FilesState, FilesState];
  const inGit = change ? await pathsBetween(repo, change.before, change.after) : [];
  return editsBetween(repo, before, after, [...new Set([...inGit, ...(after.listing?.files.keys() ?? [])])]);
}

export interface Planned {
  /** From each file as it is to the file as it is to be. */
  edits: Edits;
  /** The files in which others have changed the same lines. */
  conflicts: string[];
}

/** Replays rounds of edits, one after another, on the files in `tree`. Nothing is written. */
export function replayOnDisk(tree: Tree, rounds: Edits[], rules: ReplayRules): Planned {
  const edits: Edits = new Map();
  const conflicts = new Set<string>();
  for (const [path, edit] of rounds.flatMap((round) => [...round])) {
    const now = edits.get(path) ?? unchanged(readVersion(folderOf(tree), path));
    const replayed = replayEdit(now.to, edit, rules);
    edits.set(path, { from: now.from, to: replayed.file });
    if (replayed.conflicts) conflicts.add(path);
  }
  return { edits, conflicts: [...conflicts] };
}

const unchanged = (file: FileVersion | null): Edit => ({ from: file, to: file });

/** The edits that take these out again, for the paths that are `wanted`. */
export function undoing(edits: Edits, wanted: (path: string) => boolean): Edits {
  return new Map(
    [...edits].flatMap(([path, { from, to }]) => (wanted(path) ? [[path, { from: to, to: from }]] : [])),
  );
}
