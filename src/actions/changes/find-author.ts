// Gathers from the journal and the disk what it takes to tell who has changed a file.
import { join, posix } from 'node:path';
import { isLockFile } from '../../guards/lock-files';
import { type Author, authorOf, type Call, type Suspects } from '../../guards/strays';
import { taskHistory } from '../../history/job-history';
import type { TaskHistory } from '../../history/task-history';
import { fileStat } from '../../io/disk-files';
import { changeTimes, fingerprint } from '../../io/files';
import { headCommit } from '../../io/git/head';
import { missingAmong } from '../../io/git/run-git';
import { submoduleChangeTimes } from '../../io/git/submodules';
import { diffTrees, emptyTree } from '../../io/git/trees';
import { lastAuditOf } from '../../io/store/audit-times';
import { readListing } from '../../io/store/file-copies';
import type { Repository } from '../../io/workspace';
import type { Pin } from '../../model/events';
import { foldersAbove } from '../../model/path-patterns';
import type { RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import type { Changes } from './sorted-changes';

/** How long after writing a file the editor may take to say so. */
const SAVE_SLACK_MS = 1000;

/**
 * The task's tool calls in the folder that it now works in. One that still waits for permission has done
 * nothing.
 */
export function callsOf(
  { sessions, inCheckoutSince }: TaskHistory,
  since: number,
): (Call & { lingers?: boolean })[] {
  return sessions.flatMap(({ calls }) =>
    [...calls.values()].filter(
      ({ asked, from, to }) => !asked && from >= inCheckoutSince && (to ?? Infinity) >= since,
    ),
  );
}

function suspectsOf(view: RepoJobView, task: TaskHistory, pin: Pin, owns: Suspects['owns']): Suspects {
  const calls = callsOf(task, task.pinnedAt);
  const background = task.sessions.flatMap((session) =>
    callsOf({ ...task, sessions: [session] }, 0)
      .filter(({ lingers }) => lingers)
      .map(({ from }) => ({ from, to: session.endedAt ?? task.idleSince })),
  );
  const checks = task.spans.filter(({ kind, from }) => kind === 'check' && from >= task.inCheckoutSince);
  const others = [...view.history.tasks.values()].filter(
    (other) => other !== task && !other.pin?.worktree && !pin.worktree,
  );
  return {
    owns,
    calls,
    checks,
    background,
    others: others.map((other) => ({
      owns: other.pin?.contract.owns ?? [],
      calls: callsOf(other, task.pinnedAt),
    })),
  };
}

/** `at` is when the file changed, and `isNew` whether that was after the last audit. */
export type FoundAuthor = Author & { at: number; isNew: boolean; isSave: boolean; untouched: boolean };

/** Returns a function that names the author of a file's change. */
export async function authorFinder(
  view: RepoJobView,
  { id, pin, owns, inGit, unseen }: Changes,
): Promise<(path: string) => FoundAuthor> {
  const task = taskHistory(view, id);
  const tree = workingTreeOf(view, pin);
  const suspects = suspectsOf(view, task, pin, owns);
  const committed = await committedSince(view.repo, pin);
  const submodules = await submoduleChangeTimes(tree, new Set([...inGit.keys(), ...unseen]));
  const begun = Math.max(task.pinnedAt, task.preparedAt);
  const audited = Math.max(begun, lastAuditOf(view.repo.state, id));
  let ignored: Set<string> | undefined;
  const wasIgnored = (path: string): boolean => {
    ignored ??= new Set(readListing(view.repo, task.pinnedDisk)?.ignored);
    return [...foldersAbove(path).slice(1), path].some((each) => ignored?.has(each));
  };
  const goneNames = new Set([...inGit.values()].flatMap(({ path, to }) => (to ? [] : posix.basename(path))));
  return (path) => {
    const edit = inGit.get(path);
    const file = join(folderOf(tree), path);
    const own = fileStat(folderOf(tree), path)?.ctimeMs ?? submodules.get(path) ?? null;
    const { folders } = changeTimes(tree.top, file);
    const save = pin.worktree ? undefined : view.history.saved.get(path);
    const isSaved =
      save &&
      save.at >= task.pinnedAt &&
      (own ?? 0) <= save.at + SAVE_SLACK_MS &&
      save.digest === fingerprint(file).digest;
    const isOld = own !== null && own < audited;
    // Moving a folder does not change the times of its files, so the folders' times count too.
    const times = own === null ? folders.slice(0, 1) : isOld ? [own, ...folders] : [own];
    // An old file that is new to git was ignored, here or where it was moved from, unless its name has gone
    // elsewhere.
    const wasUnseen = edit?.from === null && (wasIgnored(path) || !goneNames.has(posix.basename(path)));
    const untouched = own !== null && own < begun && (edit?.to === null || wasUnseen);
    const found = {
      at: times[0] ?? Date.now(),
      isNew: (times[0] ?? 0) >= audited,
      isSave: Boolean(isSaved),
      untouched,
    };
    // Setup updates the lock file of a manifest that the task has changed.
    if (isSaved && !save.byUser && task.idleSince === null && isLockFile(path) && owns(path))
      return { kind: 'worker', by: 'setup', ...found };
    if (task.merged.includes(path)) return { kind: 'worker', by: 'a subagent', ...found };
    const difference = {
      path,
      times,
      savedBy: isSaved ? (save.byUser ? 'user' : 'job') : null,
      fromHead: edit !== undefined && committed.has(path) && committed.get(path) === edit.to?.blob,
      untouched,
    } as const;
    return { ...authorOf(difference, suspects), ...found };
  };
}

/** The paths that a commit, a pull or a branch switch has changed since the pin, with their blobs in HEAD. */
async function committedSince(repo: Repository, pin: Pin): Promise<Map<string, string | undefined>> {
  const head = pin.worktree ? null : headCommit(repo);
  if (!head || head === pin.head) return new Map();
  // After a rebase, git may have deleted the commit that was checked out then.
  const earlier = pin.head && (await missingAmong(repo.top, [pin.head])).size === 0 ? pin.head : null;
  const entries = await diffTrees(repo, earlier ?? (await emptyTree(repo)), head);
  return new Map(entries.map(({ path, to }) => [path, to?.blob]));
}
