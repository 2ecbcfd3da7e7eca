// The heart of an audit in the checkout, where the person works too: goes through the files that have changed
// since the last audit, and decides whose each change is.
import { differsOnlyInLineEndings, replayEdit, standingOf } from '../../guards/replay-edit';
import { taskHistory } from '../../history/job-history';
import { fileStat, readVersion, stampOf } from '../../io/disk-files';
import { readVersions } from '../../io/git/disk-listing';
import type { GitEdit } from '../../io/git/trees';
import { type ListedFile, type Listing, readListing } from '../../io/store/file-copies';
import { isSameEntry, listFile, versionOf } from '../../io/store/listed-files';
import { type FileVersion, isSameVersion } from '../../model/file-version';
import type { RepoJobView } from '../base/job-view';
import { authorFinder, type FoundAuthor } from './find-author';
import { loadVersions } from './git-versions';
import { type Changes, nothingSorted, type SortedChanges } from './sorted-changes';
import { isAddedNote, isToolsToWrite, mayBeTasks } from './whose-change';

export async function sortInCheckout(view: RepoJobView, changes: Changes): Promise<SortedChanges> {
  const { repo, root } = view;
  const { id, pin, inGit, listing, claimed } = changes;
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
  const findAuthor = await authorFinder(view, changes);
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
