import { ownedBy } from '../../guards/file-writes';
import { bringsDependencies, isLockFile, isManifest } from '../../guards/lock-files';
import { type Edit, standingOf } from '../../guards/replay-edit';
import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { readVersion } from '../../io/disk-files';
import { exists } from '../../io/files';
import { retainTrees } from '../../io/git/retain-trees';
import { movedSubmodules } from '../../io/git/submodules';
import { pathsBetween } from '../../io/git/trees';
import { readListing } from '../../io/store/file-copies';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import type { Intent } from '../../model/intent';
import { earlierRoundsOf, piecesOf, tasksOf } from '../../model/queries';
import { hasPassed, type Task } from '../../model/state';
import { isSuperseded, type TaskId, taskName } from '../../model/task-id';
import { UNDONE } from '../../plan/progress-entries';
import { findTask, loadRepoJob, type RepoJobView } from '../base/job-view';
import { setupCommand } from '../base/project-files';
import { snapshotOf } from '../base/task-folder';
import { stampProgress } from '../base/write-record';
import { auditWithLargeFiles } from '../changes/audit-changes';
import { compareWithGit } from '../changes/compare-with-git';
import { type Edits, editsOf, replayOnDisk, undoing } from '../changes/disk-edits';
import { changeIn } from '../changes/land';
import { refuseMovedSubmodule } from '../changes/moved-submodules';
import { Conflict, replaceFiles } from '../changes/replace-files';
import { unstage } from '../changes/staged-work';
import { asChangeInGit, undoEditsOf } from '../changes/task-base';
import { undoForCommits } from '../commit/undo-for-commits';
import { whenAllowed } from '../lock/job-lock';
import { closeSessions } from '../session/stop';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { dropWorktree } from '../worktrees/task-worktree';
import { editsBackToBase, refuseToDiscard } from './strays';

/** Takes a task's work out of the checkout and makes it ready again. Says how to get the work back. */
export async function undo(workspace: Workspace, intent: Intent & { task: TaskId }): Promise<string> {
  const { task: id } = intent;
  const { back, needsSetup } = await whenAllowed(workspace, intent, (view) =>
    takeWorkOut(view, intent, findTask(view, id).wave),
  );
  if (needsSetup) await setUpCheckout(loadRepoJob(workspace), id);
  const earlier = earlierRoundsOf(loadRepoJob(workspace).state, id).find(({ hasChange }) => hasChange);
  const stays = earlier && `Its work before it was reopened stays, as ${earlier.id}.`;
  return [`${taskSubject(id)} is undone.`, stays, back].filter(Boolean).join(' ');
}

export interface TakenOut {
  /** How to get the work back. */
  back: string;
  /** The checkout's dependencies have changed. */
  needsSetup: boolean;
}

/** Undoes a task of that wave. Call it under the job's lock. */
export async function takeWorkOut(
  before: RepoJobView,
  intent: Intent & { task: TaskId },
  wave: number | null,
): Promise<TakenOut> {
  const { task: id } = intent;
  // Try the undo first, so that a conflict is found before any session is ended.
  await refuseWhileSubmoduleIsMoved(before, (await planUndo(before, intent)).change);
  const view = await closeSessions(loadRepoJob(before), id, 'You undid it.');
  const { edits, change } = await planUndo(view, intent);
  const { pin, files, workAt } = taskHistory(view, id);
  // A piece whose lines landed later may rely on one of these, which it would have added too.
  const sharesLines = (other: Task): boolean =>
    other.workAt > workAt && files.some(({ path }) => ownedBy(other.adds)(path));
  const saved = pin && (await dropWorktree(view, id, pin));
  const dependents = piecesOf(view.state).filter(
    (other) =>
      change &&
      hasPassed(other.status) &&
      ((other.wave ?? 0) > (wave ?? Infinity) || other.needs?.includes(id) || sharesLines(other)),
  );
  const inCommits = change && (await toUndoInCommits(view, id, change, edits));
  const kept = await replaceFiles(view, view.repo, { why: 'undo', task: id }, edits, () => [
    { type: 'undone', task: id, ...inCommits, dependents: dependents.map((other) => other.id) },
  ]);
  if (!isSuperseded(id))
    stampProgress(view, id, 'partial', [
      `Outcome: ${UNDONE} by the user. Its work is no longer in the files.`,
    ]);
  if (change) await unstage(view, change);
  const tree = saved ?? change?.after;
  const back = [
    tree && `To get a file back: git restore --source=${tree.slice(0, 12)} -- <file>`,
    exists(kept) && `The files as they just were are in ${kept}`,
  ];
  return {
    back: back.filter(Boolean).join('\n'),
    needsSetup: change !== null && files.some(({ path }) => bringsDependencies(path)),
  };
}

/** Undoes all that a piece has built, also before it was reopened. Call it under the job's lock. */
export async function takeAllWorkOut(
  before: RepoJobView,
  intent: Intent & { task: TaskId },
  wave: number | null,
): Promise<TakenOut[]> {
  const rounds = [intent.task, ...earlierRoundsOf(before.state, intent.task).map(({ id }) => id)];
  const taken: TakenOut[] = [];
  for (const task of rounds.filter((id) => taskHistory(before, id).pin))
    taken.push(await takeWorkOut(loadRepoJob(before), { ...intent, task }, wave));
  return taken;
}

/** What undoing does to the checkout. It takes strays too: a new start would take those for the user's. */
async function planUndo(
  view: RepoJobView,
  intent: Intent & { task: TaskId },
): Promise<{ edits: Edits; change: Change | null }> {
  const { task: id } = intent;
  const task = taskHistory(view, id);
  const { pin } = task;
  const isFinished = task.change !== null && (isClosed(task) || Boolean(pin?.worktree));
  const edits: Edits = isFinished ? await withoutFinishedWork(view, intent) : new Map<string, Edit>();
  if (!pin || pin.worktree || (isFinished && task.strays.length === 0)) return { edits, change: task.change };

  const found = await auditWithLargeFiles(view, id, pin);
  const strays = found.strays.filter(({ by }) => by).map(({ path }) => path);
  const work = [...(readListing(view.repo, found.left)?.files.keys() ?? [])].filter(
    (path) => !isFinished && !found.strays.some((stray) => stray.path === path),
  );
  const paths = [...work, ...strays].filter((path) => !Object.hasOwn(found.base.unseen, path));
  refuseToDiscard(
    paths.filter((path) => Object.hasOwn(found.corrected, path)),
    intent,
  );
  for (const [path, edit] of await editsBackToBase(view, pin, found, paths)) edits.set(path, edit);
  return { edits, change: await changeIn(view, found, strays) };
}

async function refuseWhileSubmoduleIsMoved(view: RepoJobView, change: Change | null): Promise<void> {
  const moved = change ? await movedSubmodules(view.repo, change.before, change.after) : [];
  if (!change || moved.length === 0) return;
  const trees = { base: change.before, now: (await snapshotOf(view, view.repo)).tree };
  await refuseMovedSubmodule(
    view.repo,
    trees,
    moved.map(({ path }) => path),
  );
}

async function withoutFinishedWork(view: RepoJobView, intent: Intent & { task: TaskId }): Promise<Edits> {
  const task = taskHistory(view, intent.task);
  const rounds = await undoEditsOf(view, task);
  const { edits, conflicts } = replayOnDisk(view.repo, rounds, { prefer: 'edit' });
  // Setup brings a lock file back in line with the manifest.
  const isRemade = (path: string): boolean =>
    isLockFile(path) && [...edits.keys()].some(isManifest) && setupCommand(view) !== '';
  for (const path of conflicts.filter(isRemade)) edits.delete(path);
  // The person has discarded the work in these, with lines of their own that an undo would bring back.
  const compared = conflicts.length > 0 ? (await compareWithGit(view)).edits.get(intent.task) : undefined;
  for (const path of conflicts) if (compared?.get(path)?.inFiles === 'lacks') edits.delete(path);
  // Later work that only adds to a file of this task's is built on it too.
  const isEmptied = (path: string): boolean =>
    rounds.at(-1)?.get(path)?.to === null && Boolean(edits.get(path)?.to);
  const later = tasksOf(view.state)
    .filter(
      ({ id, hasChange }) =>
        id !== intent.task && (!hasChange || taskHistory(view, id).changedAt > task.changedAt),
    )
    .sort((a, b) => b.workAt - a.workAt);
  for (const { id, files, strays } of later.filter(({ worktree, hasChange }) => hasChange || !worktree)) {
    const shared = [...files, ...strays]
      .map(({ path }) => path)
      .filter((path) => edits.has(path) && (conflicts.includes(path) || isEmptied(path)));
    if (shared.length > 0)
      throw new Conflict(
        `Nothing was undone: ${taskName(id)} has changed the same lines of ${listed(shared)}. Undo ${taskName(id)} first.`,
      );
  }
  const reformatted = await reformattedPaths(view, task.changedAt);
  const corrected = conflicts.filter((path) => edits.has(path) && !reformatted.has(path));
  refuseToDiscard([...new Set([...corrected, ...Object.keys(task.usersLines)])], intent);
  return edits;
}

/**
 * The files that are as a commit hook has formatted them since `time`. Those changes are not the person's.
 */
async function reformattedPaths(view: RepoJobView, time: number): Promise<Set<string>> {
  const paths = new Set<string>();
  for (const change of view.history.reformats.filter(({ at }) => at > time))
    for (const [path, edit] of await editsOf(view.repo, { change }))
      if (standingOf(edit, readVersion(view.root, path)) === 'holds') paths.add(path);
  return paths;
}

/** What is to be taken out of the commits: the work, and what it had come to in files that were changed since. */
async function toUndoInCommits(
  view: RepoJobView,
  id: TaskId,
  work: Change,
  edits: Edits,
): Promise<{ change: Change; inFiles: Change }> {
  await retainTrees(view.repo, work.before, work.after);
  const now = (await snapshotOf(view, view.repo)).tree;
  const changed = new Set(await pathsBetween(view.repo, work.after, now));
  const standing = await asChangeInGit(
    view,
    undoing(edits, (path) => changed.has(path)),
  );
  return undoForCommits(view, id, work, standing);
}
