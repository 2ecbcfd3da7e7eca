// Tells from one file's versions whether a task's edit of it is committed, and by which commit.
import { type FileVersion, isSameVersion } from '../model/file-version';
import { type Edit, replayEdit, type Standing, standingOf } from './replay-edit';

type Version = FileVersion | null;

export interface FileInGit {
  head: Version;
  now: Version;
  /** The commits that have changed the file since the job began, newest first. */
  commits: { id: string; file: Version }[];
}

/** The job's own later edits of the file, oldest first. */
export interface LaterEdits {
  /** By other tasks, and by commit hooks that format. */
  made: Edit[];
  /** By Undo. */
  undos: Edit[];
}

export interface EditInGit {
  inHead: Standing;
  inFiles: Standing;
  /** For an Undo's edit: it is still to be committed. */
  isUndoPending: boolean;
  committed: boolean;
  /** The commit that brought it, if that is among `commits`. */
  commit: string | null;
  /** The edit as its lines now stand, with the person's changes to them. */
  asItStands: Edit;
}

/** The file without those of the edits that it holds. */
export function withoutEdits(file: Version, edits: Edit[]): Version {
  return edits.reduceRight(
    (each, { from, to }) =>
      standingOf({ from, to }, each) === 'holds' ? replayEdit(each, { from: to, to: from }).file : each,
    file,
  );
}

const includesEdit = ({ from, to }: Edit, edit: Edit): boolean =>
  standingOf(edit, to) === 'holds' && standingOf(edit, from) !== 'holds';

/** `isCommittedSince`: a commit has changed the file since the edit was finished. */
export function findEditInGit(
  edit: Edit,
  later: LaterEdits,
  file: FileInGit,
  isCommittedSince: boolean,
): EditInGit {
  // Where this edit changed another task's unfinished lines, that task's edit has taken this one in.
  const made = later.made.filter((other) => !includesEdit(other, edit));
  // A commit may still have later work that has been undone in the files.
  const undone = later.undos.map(({ from, to }) => ({ from: to, to: from }));
  const inCommit = (version: Version): Version => withoutEdits(withoutEdits(version, undone), made);
  const [head, now] = [inCommit(file.head), withoutEdits(file.now, made)];
  const inHead = standingOf(edit, head);
  // A file that is back at a commit from before the edit has none of the edit, whatever that commit holds.
  const isRestored = inHead === 'altered' && !isCommittedSince && isSameVersion(head, now);
  const inFiles = isRestored ? 'lacks' : standingOf(edit, now);

  const standings =
    inHead === 'lacks' ? [] : file.commits.map((each) => standingOf(edit, inCommit(each.file)));
  const since = standings.includes('lacks') ? standings.slice(0, standings.indexOf('lacks')) : standings;
  const heldAt = since.lastIndexOf('holds');
  // Lines that were changed after their commit, or on their way into it, count as committed.
  const isOvertaken =
    inHead === 'altered' &&
    inFiles !== 'holds' &&
    isCommittedSince &&
    (heldAt >= 0 || standingOf({ from: edit.from, to: head }, now) === 'holds');
  const committed = inHead === 'holds' || isOvertaken;
  return {
    inHead,
    inFiles,
    isUndoPending: isUndoneInFilesOnly(edit, head, now),
    committed,
    commit: (committed && file.commits[heldAt >= 0 ? heldAt : since.length - 1]?.id) || null,
    asItStands: {
      from: inFiles === 'lacks' ? now : replayEdit(edit.from, { from: edit.to, to: now }).file,
      to: now,
    },
  };
}

/** Whether a commit still has some of what an Undo has taken out of the files, and they have none of it. */
export function isUndoneInFilesOnly(undo: Edit, head: Version, now: Version): boolean {
  const wouldChange = (file: Version): boolean =>
    !isSameVersion(replayEdit(file, undo, { prefer: 'half-way' }).file, file);
  return wouldChange(head) && !wouldChange(now);
}
