// Finds out which changed files are a task's own work, and which are strays.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isSharedNotes } from '../../guards/file-writes';
import { type Call, type Difference, sortDifferences, type StrayContext } from '../../guards/strays';
import { onlyAddsLines } from '../../guards/tool-output';
import { taskHistory } from '../../history/job-history';
import type { TaskHistory } from '../../history/task-history';
import { changeTimes, exists, fingerprint, readText } from '../../io/files';
import { retainTrees } from '../../io/git/retain-trees';
import { resolveRevision } from '../../io/git/run-git';
import { countLines, diffTrees, emptyTree, readFromTree, withPathsFrom } from '../../io/git/trees';
import type { Tree } from '../../io/workspace';
import type { Pin, Snapshot, Stray } from '../../model/events';
import { isRunOfChecks, PLANNER, type TaskId, taskRef } from '../../model/task-id';
import { type JobView, journal, type RepoJobView } from '../base/job-view';
import { folderOf, snapshotOf, workingTreeOf } from '../base/task-folder';

export interface Audit {
  now: Snapshot;
  /** The task's snapshot, with everybody else's changes taken in. */
  base: Snapshot;
  own: string[];
  strays: Stray[];
}

/** How long after writing a file the editor may take to say so. */
const SAVE_SLACK_MS = 1000;

/**
 * Sorts the changes since the task's snapshot into its own work, strays and other people's, and journals the
 * result. `claimed` are paths that the person says they changed themselves.
 */
export async function audit(view: RepoJobView, id: TaskId, pin: Pin, claimed: string[] = []): Promise<Audit> {
  const task = taskHistory(view, id);
  const tree = workingTreeOf(view, pin);
  const now = await snapshotOf(view, tree, pin.contract.owns);
  const [differences, lines] = await Promise.all([
    differencesFrom(view, task, pin, now),
    pin.base.tree === now.tree ? [] : countLines(tree, pin.base.tree, now.tree),
  ]);
  const sorted = sortDifferences(differences, strayContextOf(view, task, pin));

  // For a review, a change of unknown origin is not a stray, since there is no result for it to block.
  const doubtMatters = taskRef(id).kind !== 'review';
  const strays = sorted.strays.filter(
    ({ path, by }) => !claimed.includes(path) && (by !== null || doubtMatters),
  );
  const kept = new Set(strays);
  const excused = new Set([
    ...sorted.excused,
    ...sorted.strays.filter((stray) => !kept.has(stray)).map(({ path }) => path),
  ]);
  const base = excused.size > 0 ? await absorbIntoBase(view, tree, pin.base, now, excused) : pin.base;
  const own = new Set(sorted.own);
  const files = lines.filter(({ path }) => own.has(path));
  if (!isDeepStrictEqual([base, strays, files], [pin.base, task.strays, task.files])) {
    journal(view, { type: 'audited', task: id, base, strays, files });
  }
  return { now, base, own: sorted.own, strays };
}

async function absorbIntoBase(
  view: RepoJobView,
  tree: Tree,
  base: Snapshot,
  now: Snapshot,
  paths: Set<string>,
): Promise<Snapshot> {
  const id = await withPathsFrom(tree, base.tree, now.tree, (path) => paths.has(path));
  await retainTrees(view.repo, id);
  const unseen = [
    ...Object.entries(base.unseen).filter(([path]) => !paths.has(path)),
    ...Object.entries(now.unseen).filter(([path]) => paths.has(path)),
  ];
  return { tree: id, unseen: Object.fromEntries(unseen) };
}

function strayContextOf(view: RepoJobView, task: TaskHistory, pin: Pin): StrayContext {
  // A call that still waits for permission has done nothing.
  const callsOf = ({ sessions }: TaskHistory): Call[] =>
    sessions.flatMap(({ calls }) =>
      [...calls.values()].filter(({ asked, to }) => !asked && (to ?? Infinity) >= task.pinnedAt),
    );
  const others = [...view.history.tasks.values()].filter(
    (other) => other !== task && !other.pin?.worktree && !other.landed,
  );
  return {
    owns: pin.contract.owns,
    calls: callsOf(task),
    isolated: pin.worktree !== null,
    others: others.map((other) => ({ owns: other.pin?.contract.owns ?? [], calls: callsOf(other) })),
    idleSince: task.idleSince,
    earlier: task.strays,
  };
}

async function differencesFrom(
  view: RepoJobView,
  task: TaskHistory,
  pin: Pin,
  now: Snapshot,
): Promise<Difference[]> {
  const tree = workingTreeOf(view, pin);
  const [entries, committed] = await Promise.all([
    diffTrees(tree, pin.base.tree, now.tree),
    committedSince(tree, pin),
  ]);
  const changes = new Map(entries.map(({ path, kind, blob }) => [path, { kind, blob }]));
  for (const path of Object.keys({ ...pin.base.unseen, ...now.unseen })) {
    const [was, is] = [pin.base.unseen[path], now.unseen[path]];
    const kind = was === undefined ? 'added' : is === undefined ? 'deleted' : 'changed';
    if (was !== is) changes.set(path, { kind: changes.has(path) ? 'changed' : kind, blob: is ?? '' });
  }
  const rulesChanged = entries.some(({ path }) => path.endsWith('.gitignore'));

  return Promise.all(
    [...changes].map(async ([path, { kind, blob }]): Promise<Difference> => {
      const file = join(folderOf(tree), path);
      const { own, folders } = changeTimes(tree.top, file);
      const old = own !== null && own < task.pinnedAt;
      const save = pin.worktree ? undefined : view.history.saved.get(path);
      const freshSave = save && save.at >= task.pinnedAt && (own ?? 0) <= save.at + SAVE_SLACK_MS;
      return {
        path,
        kind,
        blob,
        // Moving a folder does not change the times of its files, so the folders' times count too.
        times: own === null ? folders.slice(0, 1) : old ? [own, ...folders] : [own],
        saved: Boolean(freshSave && save.digest === fingerprint(file).digest),
        fromHead: committed.get(path) === blob,
        untouched: old && (kind === 'deleted' || (kind === 'added' && rulesChanged)),
        onlyAddsLines: isSharedNotes(path) && kind !== 'deleted' && (await addsLines(tree, pin, path, file)),
      };
    }),
  );
}

async function addsLines(tree: Tree, pin: Pin, path: string, file: string): Promise<boolean> {
  const [before, after] = [await readFromTree(tree, pin.base.tree, path), readText(file)];
  return after !== null && onlyAddsLines(before?.toString() ?? '', after);
}

/** The paths that a commit, a pull or a branch switch has changed since the pin, with their blobs in HEAD. */
async function committedSince(tree: Tree, pin: Pin): Promise<Map<string, string>> {
  const head = pin.worktree ? null : await resolveRevision(tree.top, 'HEAD');
  if (!head || head === pin.head) return new Map();
  const entries = await diffTrees(tree, pin.head ?? (await emptyTree(tree)), head);
  return new Map(entries.map(({ path, blob }) => [path, blob]));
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

/** Audits the task if it has a pin and a folder to look in. */
export async function auditIfPinned(view: RepoJobView, id: TaskId): Promise<void> {
  const { pin, prepared } = taskHistory(view, id);
  if (pin && id !== PLANNER && (!pin.worktree || (prepared && exists(pin.worktree))))
    await audit(view, id, pin);
}
