// What an audit sorts, and what comes of it. The worker's changes join the task's files. Everybody else's
// are set aside for its base.
import type { TaskHistory } from '../../history/task-history';
import type { GitEdit } from '../../io/git/trees';
import type { Listing } from '../../io/store/file-copies';
import type { Corrections, Pin } from '../../model/events';
import type { FileVersion } from '../../model/file-version';
import type { TaskId } from '../../model/task-id';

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

export interface BaseUpdate {
  /** Files that are taken as they are now. */
  taken: Set<string>;
  /** Files of the task's, each as it would be without the task's lines. */
  merged: Map<string, FileVersion | null>;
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

export const nothingSorted = ({ corrected }: TaskHistory): SortedChanges => ({
  left: { files: new Map() },
  taken: new Set(),
  merged: new Map(),
  madeBy: new Map(),
  overwritten: [],
  corrected: { ...corrected },
});
