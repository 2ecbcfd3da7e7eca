// The heart of an audit: goes through the files that have changed since the last one. The worker's changes
// join the task's files. Everybody else's are set aside for its base.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSharedNotes } from '../../guards/file-writes';
import { differsOnlyInLineEndings, replayEdit } from '../../guards/replay-edit';
import type { Author } from '../../guards/strays';
import { isCache, onlyAddsLines } from '../../guards/tool-output';
import { taskHistory } from '../../history/job-history';
import { fileStat, readVersion, stampOf } from '../../io/disk-files';
import { readText } from '../../io/files';
import { MOST_BYTES_COPIED, readVersions } from '../../io/git/disk-listing';
import { readFromTree, type GitEdit } from '../../io/git/trees';
import {
  type ListedFile,
  type Listing,
  readListing,
  storedBytes,
  storeVersion,
} from '../../io/store/file-copies';
import type { Repository } from '../../io/workspace';
import type { Corrections, Pin, Snapshot } from '../../model/events';
import { type FileVersion, isSameVersion } from '../../model/file-version';
import { inRecord } from '../../model/job';
import { PLANNER, type TaskId, taskRef } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import { authorFinder } from './find-author';
import type { BaseUpdate } from './task-base';

export interface Changes {
  id: TaskId;
  pin: Pin;
  now: Snapshot;
  /** What differs between the base and `now` for git, and in the files that no tree can hold. */
  inGit: Map<string, GitEdit & { blob: string }>;
  unseen: string[];
  listing: Listing | null;
  owns(path: string): boolean;
  /** Paths that the person says they changed themselves. */
  claimed: string[];
}

export interface SortedChanges extends BaseUpdate {
  /** The files that the task has changed, as they are now. In a worktree, only the paths are kept. */
  left: Listing;
  /** For each file that the worker has just changed, the command or edit that did it. */
  madeBy: Map<string, string>;
  corrected: Corrections;
}

export async function sortChanges(view: RepoJobView, changes: Changes): Promise<SortedChanges> {
  const { repo } = view;
  const { id, pin, inGit, listing, owns, claimed } = changes;
  const task = taskHistory(view, id);
  const root = folderOf(workingTreeOf(view, pin));
  const earlier = pin.worktree ? null : readListing(repo, task.left);
  const edits = new Map(earlier?.edits?.map((edit) => [edit[0], edit]));
  const files: Listing['files'] = new Map(earlier?.files);
  const entryOf = (path: string): ListedFile | null =>
    pin.worktree ? null : listFile(repo, join(root, path));
  // The journal may know of files that the listing lacks, as after Undo revert. They are taken as they are.
  for (const { path } of pin.worktree ? [] : [...task.files, ...task.strays])
    if (!files.has(path) && (inGit.has(path) || listing?.files.has(path))) files.set(path, entryOf(path));

  const sorted: SortedChanges = {
    left: { files },
    taken: new Set(),
    merged: new Map(),
    madeBy: new Map(),
    corrected: { ...task.corrected },
  };
  const take = (path: string): void => void (files.delete(path), sorted.taken.add(path));
  const editOf = (path: string): [string, string, string] => {
    const [from = '', to = ''] = [inGit.get(path)?.from, inGit.get(path)?.to].map((file) =>
      file ? `${file.mode} ${file.blob}` : '',
    );
    return [path, from, to];
  };
  const isDifferent = (path: string): boolean => inGit.has(path) || changes.unseen.includes(path);
  const findAuthor = await authorFinder(view, id, pin, owns);
  const othersEdits = new Map<string, { seen: ListedFile | null; author: Author & { at: number } }>();

  for (const path of new Set([
    ...inGit.keys(),
    ...changes.unseen,
    ...files.keys(),
    ...(listing?.files.keys() ?? []),
  ])) {
    const isTasks = files.has(path);
    const seen = (isTasks ? files : listing?.files)?.get(path) ?? null;
    if (claimed.includes(path)) {
      take(path);
      edits.delete(path);
      continue;
    }
    if (isTasks || !isDifferent(path)) {
      if (seen?.stamp === stampOf(fileStat(join(root, path))) || (!isTasks && !seen?.copy)) continue;
      const entry = entryOf(path);
      if (isSameEntry(seen, entry)) {
        if (isTasks) files.set(path, entry);
        continue;
      }
    }
    if (isSharedNotes(path) && (owns(path) || (await onlyGainedLines(repo, pin, path, root)))) {
      files.delete(path);
      continue;
    }
    // Work that the person had put away, as with `git stash`, is back.
    const isBack = !isTasks && inGit.has(path) && isDeepStrictEqual(edits.get(path), editOf(path));
    const author = findAuthor(path, inGit.get(path)?.blob);
    if (author.kind === 'worker') sorted.madeBy.set(path, author.by);
    if (isHarmless(view, changes, path, author, isTasks)) take(path);
    else if (
      isBack ||
      author.kind === 'worker' ||
      (author.kind === 'unclear' && taskRef(id).kind !== 'review')
    )
      files.set(path, entryOf(path));
    else if (!isTasks || (!isDifferent(path) && edits.has(path))) take(path);
    else othersEdits.set(path, { seen, author });
  }

  const hidden = [...files.keys()].filter((path) => !isDifferent(path));
  const bases = await readVersions(repo, { tree: pin.base.tree, listing }, [
    ...othersEdits.keys(),
    ...hidden,
  ]);
  for (const [path, { seen, author }] of othersEdits) {
    const [base, entry] = [bases.get(path) ?? null, entryOf(path)];
    const [from, to] = [versionOf(repo, seen), versionOf(repo, entry)];
    const { file, conflicts } =
      from === undefined || to === undefined
        ? { file: base, conflicts: true }
        : replayEdit(base, { from, to });
    files.set(path, entry);
    if (to !== undefined && isSameVersion(file, to)) take(path);
    else if (!isSameVersion(file, base)) sorted.merged.set(path, file);
    if (conflicts && author.kind !== 'job') sorted.corrected[path] = author.at;
  }
  // A file that git sees no change in stays the task's only if more than its line endings differ.
  for (const path of hidden.filter((each) => files.has(each))) {
    const [base, now] = [
      sorted.merged.get(path) ?? bases.get(path) ?? null,
      versionOf(repo, files.get(path) ?? null),
    ];
    if (now === undefined || isSameVersion(base, now) || differsOnlyInLineEndings(base, now)) take(path);
  }
  for (const path of files.keys())
    if (inGit.has(path) && !sorted.merged.has(path)) edits.set(path, editOf(path));
  return { ...sorted, left: { files, edits: [...edits.values()] } };
}

/** Lists a file as it is now. Its bytes are stored unless it is very large. */
function listFile(repo: Repository, file: string): ListedFile | null {
  const stat = fileStat(file);
  if (stat && stat.size > MOST_BYTES_COPIED) return { mode: stat.mode, copy: null, stamp: stampOf(stat) };
  return storeVersion(repo, readVersion(file), stampOf(stat));
}

function isSameEntry(a: ListedFile | null, b: ListedFile | null): boolean {
  if (!a || !b) return a === b;
  const sizeAndTime = ({ stamp }: ListedFile): string => stamp.replace(/ \S+$/, '');
  return a.mode === b.mode && (a.copy ? a.copy === b.copy : sizeAndTime(a) === sizeAndTime(b));
}

/** Undefined for a file that was too large to store. */
const versionOf = (repo: Repository, entry: ListedFile | null): FileVersion | null | undefined =>
  entry && (entry.copy ? { mode: entry.mode, bytes: storedBytes(repo, entry.copy) } : undefined);

async function onlyGainedLines(repo: Repository, pin: Pin, path: string, root: string): Promise<boolean> {
  const [before, after] = [await readFromTree(repo, pin.base.tree, path), readText(join(root, path))];
  return after !== null && onlyAddsLines(before?.toString() ?? '', after);
}

/** Whether a change is neither work nor a stray, whoever made it. */
function isHarmless(
  view: RepoJobView,
  changes: Changes,
  path: string,
  author: Author,
  isTasks: boolean,
): boolean {
  const { id, pin, inGit, listing, owns } = changes;
  const { history, repo } = view;
  if (id === PLANNER && (inRecord(path) || path.startsWith('../'))) return true;
  if (!listing?.files.get(path)?.ignored || inGit.has(path)) return isCache(path) && !owns(path) && !isTasks;
  // An ignored file that the checks write to, such as a test database, is theirs. Deleting it is still a stray.
  const wasDeleted = taskHistory(view, id).strays.some(
    (stray) => stray.path === path && stray.kind === 'deleted',
  );
  const checks = [...pin.contract.checks, ...view.state.project.commands];
  if (author.kind === 'unclear' || (author.kind === 'worker' && checks.includes(author.by)))
    return !wasDeleted;
  const isJobs = [...history.tasks.values()].some(({ madeIgnored }) => madeIgnored.includes(path));
  return isJobs && !readListing(repo, history.start?.disk)?.files.has(path);
}
