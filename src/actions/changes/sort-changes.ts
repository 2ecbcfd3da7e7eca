// The heart of an audit: goes through the files that have changed since the last one. The worker's changes
// join the task's files. Everybody else's are set aside for its base.
import { join, posix } from 'node:path';
import { isSharedNotes } from '../../guards/file-writes';
import { isLockFile } from '../../guards/lock-files';
import { differsOnlyInLineEndings, replayEdit, standingOf } from '../../guards/replay-edit';
import type { Author } from '../../guards/strays';
import { holdsData, holdsSettings, isCache, onlyAddsLines } from '../../guards/tool-output';
import { taskHistory } from '../../history/job-history';
import type { TaskHistory } from '../../history/task-history';
import { fileStat, readVersion, stampOf } from '../../io/disk-files';
import { readText } from '../../io/files';
import { MOST_BYTES_COPIED, readVersions } from '../../io/git/disk-listing';
import { type GitEdit, readFromTree } from '../../io/git/trees';
import {
  type ListedFile,
  type Listing,
  readListing,
  storedBytes,
  storeVersion,
} from '../../io/store/file-copies';
import type { Repository } from '../../io/workspace';
import type { Corrections, Pin } from '../../model/events';
import { type FileVersion, isSameVersion } from '../../model/file-version';
import { PLANNER, type TaskId, taskRef } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import { authorFinder, type FoundAuthor } from './find-author';
import { loadVersions } from './git-versions';
import type { BaseUpdate } from './task-base';

export interface Changes {
  id: TaskId;
  pin: Pin;
  /** What differs from the base for git, and in the files that no tree can hold. */
  inGit: Map<string, GitEdit>;
  unseen: string[];
  listing: Listing | null;
  owns: (path: string) => boolean;
  /** Paths that the person says they changed themselves. */
  claimed: string[];
}

export interface SortedChanges extends BaseUpdate {
  /** The files that the task has changed, as they are now. In a worktree, only the paths are kept. */
  left: Listing;
  /** For each file that the worker has just changed, the command or edit that did it. */
  madeBy: Map<string, string>;
  /** Ignored files that a tool has rewritten, as is usual for them. */
  overwritten: string[];
  corrected: Corrections;
}

/** In a worktree every change is the task's. One that no tool made is a correction by the person. */
export async function sortInWorktree(view: RepoJobView, changes: Changes): Promise<SortedChanges> {
  const { id, pin, inGit, owns, claimed } = changes;
  const sorted = nothingSorted(taskHistory(view, id));
  const findAuthor = await authorFinder(view, id, pin, owns, inGit);
  for (const path of new Set([...inGit.keys(), ...changes.unseen])) {
    if (await isAddedNote(view, changes, path)) continue;
    const author = findAuthor(path);
    if (claimed.includes(path) || author.untouched || (isCache(path) && !owns(path))) sorted.taken.add(path);
    else sorted.left.files.set(path, null);
    sorted.madeBy.set(path, author.kind === 'worker' ? author.by : 'its session');
    if (author.kind === 'user' && author.isNew && owns(path)) sorted.corrected[path] = author.at;
  }
  return sorted;
}

const nothingSorted = ({ corrected }: TaskHistory): SortedChanges => ({
  left: { files: new Map() },
  taken: new Set(),
  merged: new Map(),
  madeBy: new Map(),
  overwritten: [],
  corrected: { ...corrected },
});

export async function sortInCheckout(view: RepoJobView, changes: Changes): Promise<SortedChanges> {
  const { repo, root } = view;
  const { id, pin, inGit, listing, owns, claimed } = changes;
  const task = taskHistory(view, id);
  const earlier = readListing(repo, task.left);
  const edits = new Map(earlier?.edits?.map((edit) => [edit.path, edit]));
  const files: Listing['files'] = new Map(earlier?.files);
  const entryOf = (path: string): ListedFile | null => listFile(repo, root, path);
  // The journal may know of files that the listing lacks, as after Undo revert. They are taken as they are.
  for (const { path } of [...task.files, ...task.strays])
    if (!files.has(path) && (inGit.has(path) || listing?.files.has(path))) files.set(path, entryOf(path));

  const previous = new Map(earlier?.previous?.map((each) => [each.path, each]));
  const sorted = nothingSorted(task);
  const take = (path: string): void => void (files.delete(path), sorted.taken.add(path));
  const isDifferent = (path: string): boolean => inGit.has(path) || changes.unseen.includes(path);
  const findAuthor = await authorFinder(view, id, pin, owns, inGit);
  const othersEdits = new Map<string, { seen: ListedFile | null; author: FoundAuthor }>();

  // The editor reports a save only after writing the file, so the last audit may have taken one for the
  // worker's.
  for (const { path, wasTasks, file } of previous.values()) {
    const isAsSeen = (): boolean => (files.get(path)?.stamp ?? '') === stampOf(fileStat(root, path));
    if (!view.history.saved.get(path)?.byUser || !isAsSeen() || !findAuthor(path).isSave) continue;
    if (wasTasks) files.set(path, file);
    else files.delete(path);
    previous.delete(path);
    edits.delete(path);
  }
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
      if (seen?.stamp === stampOf(fileStat(root, path)) || (!isTasks && !seen?.copy)) continue;
      const entry = entryOf(path);
      if (isSameEntry(seen, entry)) {
        if (isTasks) files.set(path, entry);
        continue;
      }
    }
    if (await isAddedNote(view, changes, path)) {
      files.delete(path);
      continue;
    }
    previous.delete(path);
    const author = findAuthor(path);
    if (author.kind === 'worker') sorted.madeBy.set(path, author.by);
    const isIgnored = Boolean(listing?.files.get(path)?.ignored) && !inGit.has(path);
    if (!mayBeTasks(changes, path, author, isTasks)) {
      if (isTasks && (isDifferent(path) || !edits.has(path))) othersEdits.set(path, { seen, author });
      else take(path);
    } else if (isIgnored && isToolsToWrite(view, changes, path, author)) {
      if (!isTasks) sorted.overwritten.push(path);
      take(path);
    } else {
      previous.set(path, { path, wasTasks: isTasks, file: seen });
      files.set(path, entryOf(path));
    }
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
    const base = (sorted.merged.has(path) ? sorted.merged : bases).get(path) ?? null;
    const now = versionOf(repo, files.get(path) ?? null);
    if (now === undefined || isSameVersion(base, now) || differsOnlyInLineEndings(base, now)) take(path);
  }
  const putAway = [...sorted.taken].flatMap(
    (path) => (inGit.has(path) && !othersEdits.has(path) && edits.get(path)) || [],
  );
  for (const [path, base] of await workThatIsBack(view, putAway, inGit)) {
    sorted.taken.delete(path);
    sorted.merged.set(path, base);
    files.set(path, entryOf(path));
  }
  for (const [path, { from, to }] of inGit)
    if (files.has(path) && !sorted.merged.has(path)) edits.set(path, { path, from, to });
  return {
    ...sorted,
    left: {
      files,
      edits: [...edits.values()],
      previous: [...previous.values()].filter(({ path }) => files.has(path)),
    },
  };
}

/**
 * Whether a change may be the task's. Its check and its background commands are not watched closely, so a
 * file that they may have changed is a question if it is outside the task's paths.
 */
function mayBeTasks({ id, owns }: Changes, path: string, { kind }: Author, isTasks: boolean): boolean {
  if (kind === 'user' || kind === 'job') return false;
  if (!owns(path) && !isTasks && (id === PLANNER || isCache(path))) return false;
  if (kind === 'worker' || isTasks) return true;
  if (!owns(path)) return taskRef(id).kind !== 'review';
  // The planner owns everything, so the person's own files would all be its work.
  return isLockFile(path) || (kind === 'background' && id !== PLANNER);
}

/**
 * Of the task's edits that the person had put away, as with `git stash`, those that are back, with the files
 * without them.
 */
async function workThatIsBack(
  { repo, root }: RepoJobView,
  edits: GitEdit[],
  inGit: Changes['inGit'],
): Promise<Map<string, FileVersion | null>> {
  const back = new Map<string, FileVersion | null>();
  const { read } = await loadVersions(
    repo,
    edits.map(({ path, from, to }) => [from, to, inGit.get(path)?.from, inGit.get(path)?.to]),
    { always: true },
  );
  for (const { path, from, to } of edits) {
    const edit = { from: read(from), to: read(to) };
    const [was, is] = [inGit.get(path)?.from, inGit.get(path)?.to].map((file) =>
      standingOf(edit, read(file)),
    );
    if (was === 'holds' || is !== 'holds') continue;
    const { file, conflicts } = replayEdit(readVersion(root, path), { from: edit.to, to: edit.from });
    if (!conflicts) back.set(path, file);
  }
  return back;
}

/** Lists a file as it is now. Its bytes are stored unless it is very large. */
function listFile(repo: Repository, root: string, path: string): ListedFile | null {
  const stat = fileStat(root, path);
  if (stat && stat.size > MOST_BYTES_COPIED) return { mode: stat.mode, copy: null, stamp: stampOf(stat) };
  return storeVersion(repo, readVersion(root, path), stampOf(stat));
}

function isSameEntry(a: ListedFile | null, b: ListedFile | null): boolean {
  if (!a || !b) return a === b;
  const sizeAndTime = ({ stamp }: ListedFile): string => stamp.replace(/ \S+$/, '');
  return a.mode === b.mode && (a.copy ? a.copy === b.copy : sizeAndTime(a) === sizeAndTime(b));
}

/** Undefined for a file that was too large to store. */
const versionOf = (repo: Repository, entry: ListedFile | null): FileVersion | null | undefined =>
  entry && (entry.copy ? { mode: entry.mode, bytes: storedBytes(repo, entry.copy) } : undefined);

/** Whether the file is one of the shared notes, to which anybody may add lines. */
async function isAddedNote(view: RepoJobView, { pin, owns }: Changes, path: string): Promise<boolean> {
  if (!isSharedNotes(path)) return false;
  const after = readText(join(folderOf(workingTreeOf(view, pin)), path));
  const before = await readFromTree(view.repo, pin.base.tree, path);
  return owns(path) || (after !== null && onlyAddsLines(before?.toString() ?? '', after));
}

/**
 * Whether a change to an ignored file is a tool's usual doing, such as a test's to its database or its
 * report.
 */
function isToolsToWrite(view: RepoJobView, { id, pin }: Changes, path: string, author: Author): boolean {
  const { history, repo, root } = view;
  const isJobs = [...history.tasks.values()].some(({ madeIgnored }) => madeIgnored.includes(path));
  if (isJobs && !readListing(repo, history.start?.disk)?.files.has(path)) return true;
  const stray = taskHistory(view, id).strays.find((each) => each.path === path);
  if (!fileStat(root, path) || stray?.kind === 'deleted' || holdsSettings(path)) return false;
  const checks = [...pin.contract.checks, ...view.state.project.commands];
  if (author.kind === 'check' || (author.kind === 'worker' && checks.includes(author.by))) return true;
  const isNamed = author.kind === 'worker' && author.by.includes(posix.basename(path));
  return !stray && !isNamed && !holdsData(path);
}
