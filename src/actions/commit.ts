import type { Change } from '../model/events';
import { inRecord } from '../model/job';
import { awaitsCommit, tasksOf } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isDone, type Task } from '../model/state';
import { capitalised, listed, oneLine, taskName, taskSubject } from '../model/words';
import { catchUpIndex, commitTree, headTree, ignoredAmong, stagedSince } from '../repo/commit';
import { withMutex } from '../repo/mutex';
import { diffTrees, emptyTree, graft, pathsBetween, sourcesBetween, withEntries } from '../repo/trees';
import type { Workspace } from '../repo/workspace';
import { builtAtOnce } from './job-change';
import { applyChange } from './land';
import { snapshotOf } from './places';
import { Conflict } from './replace';
import { type Desk, deskAt, historyOf, record, taskIn } from './view';

/** The user's commit hooks may be slow, so they hold up only other commits. */
const committing = <T>(workspace: Workspace, work: (desk: Desk) => Promise<T>): Promise<T> =>
  withMutex(deskAt(workspace).repo.state, 'commit', async () => {
    // The last commit's process may have been killed half-way.
    await catchUpIndex(deskAt(workspace).repo);
    return work(deskAt(workspace));
  });

/** Commits the task's own hunks and nothing else, even where the user has edited the same file. */
export function commit(workspace: Workspace, name: string): Promise<string> {
  return committing(workspace, async (desk) => {
    const task = taskIn(desk, name);
    const { change } = historyOf(desk, task.id);
    const who = taskSubject(task.id);
    if (!isDone(task.status) || !change)
      throw new Refusal(`${who} has no finished change of its own to commit.`);
    const head = await headTree(desk.repo);
    const tree = await onTopOf(desk, head, change).catch((error: unknown) => {
      throw error instanceof Conflict
        ? new Refusal(`${who} builds on changes that are not committed. ${whatFirst(desk, task)}`)
        : error;
    });
    const made = tree === head ? null : await commitTree(desk.repo, head, tree, messageFor(task));
    record(desk, { type: 'committed', task: task.id, commit: made?.commit ?? null });
    if (!made) return `${who} is already committed.`;
    return `${who} is committed as ${made.commit}.${made.extra.length > 0 ? ` Your commit hook added ${listed(made.extra)}.` : ''}`;
  });
}

/** A run's commit: the task with the job's record, and no file that holds uncommitted changes of the user's. */
export function commitInRun(workspace: Workspace, id: string): Promise<void> {
  return committing(workspace, async (desk) => {
    const { repo } = desk;
    const { pin, change: own } = historyOf(desk, id);
    const change = own ?? (await builtAtOnce(desk, (await snapshotOf(desk, repo)).tree));
    const head = await headTree(repo);
    const differsFrom = async (tree: string): Promise<Set<string>> =>
      new Set(await pathsBetween(repo, tree, change.before));
    const [changed, sinceHead, sincePin, staged] = await Promise.all([
      pathsBetween(repo, change.before, change.after),
      differsFrom(head),
      differsFrom(pin?.head ?? (await emptyTree(repo))),
      stagedSince(repo, head),
    ]);
    // It was uncommitted when the task began, and no commit since has taken it in.
    const dirty = (path: string): boolean =>
      staged.includes(path) || (sinceHead.has(path) && sincePin.has(path));
    // A file that the task moved or copied takes the user's changes with it.
    const sources = await sourcesBetween(repo, change.before, change.after);
    const theirs = changed.filter((path) => dirty(path) || dirty(sources.get(path) ?? path));
    const undone = new Set(await pathsBetween(repo, head, change.after));
    const left = theirs.filter((path) => undone.has(path));
    const clean = {
      ...change,
      after: await graft(repo, change.after, change.before, (path) => theirs.includes(path)),
    };
    const work = await onTopOf(desk, head, clean);
    const message = own
      ? messageFor(taskIn(desk, id))
      : `${capitalised(oneLine(desk.job.goal, 72))}\n\nBrigade job, done in one session and checked.\n`;
    const made =
      work === head ? null : await commitTree(repo, head, await withRecord(desk, work, staged), message);

    record(desk, { type: 'committed', task: id, commit: made?.commit ?? null, left });
  });
}

export function commitRecord(workspace: Workspace, subject: string): Promise<void> {
  return committing(workspace, async (desk) => {
    const head = await headTree(desk.repo);
    const tree = await withRecord(desk, head, await stagedSince(desk.repo, head));
    if (tree !== head) await commitTree(desk.repo, head, tree, `${subject}\n`);
  });
}

async function withRecord(desk: Desk, tree: string, staged: string[]): Promise<string> {
  const now = (await snapshotOf(desk, desk.repo)).tree;
  const entries = (await diffTrees(desk.repo, tree, now)).filter(
    ({ path }) => inRecord(path) && !staged.includes(path),
  );
  const ignored = new Set(
    await ignoredAmong(
      desk.repo,
      entries.map(({ path }) => path),
    ),
  );
  return withEntries(
    desk.repo,
    tree,
    entries.filter(({ path }) => !ignored.has(path)),
  );
}

/** HEAD's tree with a change in it. A lock file that both changed is taken as setup has regenerated it. */
async function onTopOf(desk: Desk, head: string, change: Change): Promise<string> {
  const { repo } = desk;
  const merged = await applyChange(desk, change, head);
  const now = merged.locks.length > 0 ? (await snapshotOf(desk, repo)).tree : merged.tree;
  const withLocks = await graft(repo, merged.tree, now, (path) => merged.locks.includes(path));
  const ignored = await ignoredAmong(repo, await pathsBetween(repo, head, withLocks));
  return graft(repo, withLocks, head, (path) => ignored.includes(path));
}

function messageFor({ id, role, title, status }: Task): string {
  const subject =
    role === 'fix'
      ? `Fix the defects found by ${id.startsWith('fix-wave') ? 'the checks' : 'the review'}`
      : capitalised(title);
  return `${subject}\n\nBrigade ${taskName(id)}, ${status}.\n`;
}

function whatFirst(desk: Desk, task: Task): string {
  const paths = task.files.map(({ path }) => path);
  const earlier = tasksOf(desk.state).find(
    (other) =>
      other.id !== task.id && awaitsCommit(other) && other.files.some(({ path }) => paths.includes(path)),
  );
  return earlier
    ? `Commit ${taskName(earlier.id)} first.`
    : `Commit your own changes to ${listed(paths)} first.`;
}
