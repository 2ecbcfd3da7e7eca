// Finds out which changed files are a task's own work, and which are strays.
import { join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ownedBy } from '../../guards/file-writes';
import { isLockOfOwned } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { fileStat, stampOf } from '../../io/disk-files';
import { changedAt, exists } from '../../io/files';
import { readVersions } from '../../io/git/disk-listing';
import { countLines, diffTrees } from '../../io/git/trees';
import { slashed, statOf } from '../../io/paths';
import { noteAudit } from '../../io/store/audit-times';
import { keepReplaced, type Listing, readListing, storeListing } from '../../io/store/file-copies';
import type { Corrections, Pin, Snapshot, Stray } from '../../model/events';
import { inRecord } from '../../model/job';
import { isRunOfChecks, PLANNER, type TaskId } from '../../model/task-id';
import { type JobView, journalFor, loadRepoJob, type RepoJobView } from '../base/job-view';
import { folderOf, snapshotOf, workingTreeOf } from '../base/task-folder';
import { compareWithGit } from './compare-with-git';
import { sortInCheckout } from './sort-in-checkout';
import { sortInWorktree } from './sort-in-worktree';
import { baseWithoutWork, relistBase, updateBase } from './task-base';
import { sharedBy, overstepped } from './shared-files';

export interface Audit {
  now: Snapshot;
  /** The task's snapshot, with everybody else's changes taken in. */
  base: Snapshot;
  own: string[];
  strays: Stray[];
  /**
   * For work in the checkout: the listing of the task's files, and where the person has changed its lines.
   */
  left?: string;
  corrected: Corrections;
}

export interface AuditOptions {
  /** Paths that the person says they changed themselves. */
  claimed?: string[];
  /** Also takes in the person's changes that git does not see. Set it before the worker may write again. */
  thorough?: boolean;
}

/**
 * Sorts the changes since the task's snapshot into its own work, strays and other people's, and journals
 * that.
 */
export async function audit(
  view: RepoJobView,
  id: TaskId,
  pinned: Pin,
  options: AuditOptions = {},
): Promise<Audit> {
  const { repo } = view;
  const task = taskHistory(view, id);
  // The snapshot of landed work was its worktree's, and says nothing about the checkout.
  const hasMoved = task.landed && !pinned.worktree && !task.left;
  const pin = hasMoved ? { ...pinned, base: await baseWithoutWork(view, task) } : pinned;
  const sinceLanding = hasMoved ? await correctionsOf(view, id) : {};
  const began = Date.now();
  const now = await snapshotOf(view, workingTreeOf(view, pin), pin.contract.owns);
  const [entries, counted] = await Promise.all([
    diffTrees(repo, pin.base.tree, now.tree),
    countLines(repo, pin.base.tree, now.tree),
  ]);
  const inGit = new Map(entries.map((entry) => [entry.path, entry]));
  const unseen = Object.keys({ ...pin.base.unseen, ...now.unseen }).filter(
    (path) => pin.base.unseen[path] !== now.unseen[path],
  );
  const listing = pin.worktree ? null : readListing(repo, pin.base.disk);
  const [isOwner, isShared] = [ownerTest(id, pin, [...inGit.keys()]), sharedBy(pin.contract)];
  const mayChange = (path: string): boolean => isOwner(path) || isShared(path);
  const sorted = await (pin.worktree ? sortInWorktree : sortInCheckout)(view, {
    id,
    pin,
    inGit,
    unseen,
    listing,
    owns: mayChange,
    claimed: options.claimed ?? [],
  });

  for (const path of sorted.overwritten) await keepIgnored(view, id, listing, path);
  const changed = new Set(sorted.left.files.keys());
  let base = await updateBase(view, pin.base, now, sorted);
  if (!pin.worktree && (options.thorough || !listing || sorted.taken.size + sorted.merged.size > 0))
    base = { ...base, disk: await relistBase(view, task, { base: pin.base, now, began, changed }, sorted) };

  const beyond = await overstepped(repo, [...changed].filter(isShared), {
    before: base.tree,
    after: now.tree,
  });
  const owns = (path: string): boolean => mayChange(path) && !beyond.includes(path);
  const isIgnored = (path: string): boolean => Boolean(listing?.files.get(path)?.ignored) && !inGit.has(path);
  const own = [...changed].filter((path) => owns(path) && (inGit.has(path) || unseen.includes(path))).sort();
  const strays: Stray[] = [];
  for (const path of [...changed].filter((each) => !owns(each) || isIgnored(each)).sort()) {
    const earlier = task.strays.find((stray) => stray.path === path);
    const isThere =
      (inGit.get(path)?.to !== null || unseen.includes(path)) &&
      statOf(join(folderOf(workingTreeOf(view, pin)), path)) !== null;
    const isNew = unseen.includes(path)
      ? !Object.hasOwn(pin.base.unseen, path) && inGit.get(path)?.kind !== 'deleted'
      : inGit.get(path)?.kind === 'added';
    const kind =
      !isThere || (earlier?.kept && earlier.kind === 'deleted') ? 'deleted' : isNew ? 'added' : 'changed';
    const kept = isIgnored(path)
      ? (earlier?.kept ?? (await keepIgnored(view, id, listing, path)))
      : undefined;
    strays.push({ path, kind, by: earlier?.by ?? sorted.madeBy.get(path) ?? null, ...(kept && { kept }) });
  }
  const lines = sorted.merged.size > 0 ? await countLines(repo, base.tree, now.tree) : counted;
  const ownPaths = new Set(own);
  const files = lines.filter(({ path }) => ownPaths.has(path));
  const left = pin.worktree ? undefined : storeListing(repo, sorted.left);
  // Undo revert brings a correction back with its file.
  const reverted = task.reverts.flatMap((revert) => revert.strays.map(({ path }) => path));
  const corrected = Object.fromEntries(
    Object.entries({ ...sinceLanding, ...sorted.corrected }).filter(
      ([path]) => changed.has(path) || reverted.includes(path),
    ),
  );
  const known = [pinned.base, task.strays, task.files, task.left ?? undefined, task.corrected, task.merged];
  if (!isDeepStrictEqual([base, strays, files, left, corrected, []], known))
    journalFor(view, id, { type: 'audited', task: id, base, strays, files, left, corrected });
  noteAudit(repo.state, id, began);
  return { now, base, own, strays, left, corrected };
}

/** Where the person has changed the lines of a task's finished work. */
async function correctionsOf(view: RepoJobView, id: TaskId): Promise<Corrections> {
  const edits = [...((await compareWithGit(view)).edits.get(id) ?? [])];
  const altered = edits.filter(([, { inFiles }]) => inFiles === 'altered');
  return Object.fromEntries(altered.map(([path]) => [path, changedAt(view.repo.top, join(view.root, path))]));
}

/** A planner that does the job in one session owns the whole workspace. */
function ownerTest(id: TaskId, { contract }: Pin, changed: string[]): (path: string) => boolean {
  if (id === PLANNER) return (path) => !inRecord(path) && !path.startsWith('../');
  const owned = ownedBy(contract.owns);
  return (path) => owned(path) || isLockOfOwned(path, contract.owns, changed);
}

/** Puts an ignored file's earlier bytes where a person finds them, even after the job. Git has no copy. */
async function keepIgnored(
  { repo }: RepoJobView,
  id: TaskId,
  listing: Listing | null,
  path: string,
): Promise<string> {
  const folder = keepReplaced(repo, `before-${id}`, [...(await readVersions(repo, { listing }, [path]))]);
  return slashed(relative(join(repo.top, repo.prefix), folder));
}

/** Audits the task once its very large new files are stored, which takes too long to do at every audit. */
export async function auditWithLargeFiles(view: RepoJobView, id: TaskId, pin: Pin): Promise<Audit> {
  const found = await audit(view, id, pin);
  const folder = folderOf(workingTreeOf(view, pin));
  const paths = found.own.filter(
    (path) =>
      Object.hasOwn(found.now.unseen, path) &&
      !Object.hasOwn(found.base.unseen, path) &&
      fileStat(folder, path),
  );
  if (paths.length === 0) return found;
  journalFor(view, id, { type: 'tracked', paths });
  const fresh = loadRepoJob(view);
  return audit(fresh, id, taskHistory(fresh, id).pin ?? pin);
}

/** The tasks whose strays can change now: those at work, and those that have some. */
export function watchedTasks({ history }: JobView): TaskId[] {
  return [...history.tasks]
    .filter(
      ([id, task]) =>
        id !== PLANNER &&
        !isRunOfChecks(id) &&
        (task.idleSince === null || (task.strays.length > 0 && !task.accepted)),
    )
    .map(([id]) => id);
}

/**
 * Audits the task if it has a pin and a folder to look in. The planner counts while it may be doing the job.
 */
export async function auditIfPinned(view: RepoJobView, id: TaskId, options?: AuditOptions): Promise<void> {
  const { pin, prepared } = taskHistory(view, id);
  if (id === PLANNER && view.job.kind === 'planned') return;
  if (options?.thorough && !pin?.worktree) await catchUpWithOthers(view, id);
  if (pin && (!pin.worktree || (prepared && exists(pin.worktree)))) await audit(view, id, pin, options);
}

/**
 * Audits the unfinished tasks in the checkout, other than `id`, whose files have changed. Call it before a
 * task or Brigade writes there: a file has only its last time, so the person's earlier edit would then pass
 * as that writer's.
 */
export async function catchUpWithOthers(view: RepoJobView, id?: TaskId): Promise<void> {
  for (const [other, task] of view.history.tasks) {
    const { pin, left, strays } = task;
    if (other === id || other === PLANNER || !pin || pin.worktree) continue;
    if (isClosed(task) && strays.length === 0) continue;
    const files = [...(readListing(view.repo, left)?.files ?? [])];
    if (files.some(([path, seen]) => (seen?.stamp ?? '') !== stampOf(fileStat(view.root, path))))
      await audit(view, other, pin);
  }
}
