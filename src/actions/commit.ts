import type { Change } from '../model/events';
import { inRecord, RECORD } from '../model/job';
import { awaitsCommit, isCheckingCheckout, tasksOf } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isDone, type Task } from '../model/state';
import { capitalised, listed, oneLine, taskName, taskSubject } from '../model/words';
import { catchUpIndex, commitTree, headTree, ignoredAmong, stagedSince } from '../repo/commit';
import { diffTrees, graft, pathsBetween, withEntries } from '../repo/trees';
import type { Workspace } from '../repo/workspace';
import { exclusive } from './exclusive';
import { builtAtOnce } from './job-change';
import { applyChange } from './land';
import { snapshotOf } from './places';
import { Conflict } from './replace';
import { sortOutUsers } from './users-files';
import { type Desk, deskAt, historyOf, record, taskIn } from './view';

/** Hooks stash and restore the user's files, so nothing may land, be written or be snapshotted while they run. */
const committing = <T>(workspace: Workspace, work: (desk: Desk) => Promise<T>): Promise<T> =>
  exclusive(workspace, async (desk) => {
    // The last commit's process may have been killed half-way.
    await catchUpIndex(desk.repo);
    return work(desk);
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
        ? new Refusal(`${whatFirst(desk, task)} ${who} builds on changes that are not committed.`)
        : error;
    });
    const made = tree === head ? null : await commitWithHooks(desk, head, tree, messageFor(task));
    record(desk, { type: 'committed', task: task.id, commit: made?.commit ?? null });
    if (!made) return `${who} is already committed.`;
    return `${who} is committed as ${made.commit}.${made.extra.length > 0 ? ` Your commit hook added ${listed(made.extra)}.` : ''}`;
  });
}

/** A run's commit: the task with the job's record, and no file that holds uncommitted changes of the user's. */
export function commitInRun(workspace: Workspace, id: string): Promise<void> {
  return committing(workspace, async (desk) => {
    // A check would see the files as a hook has left them for the moment. The run asks again when it is over.
    if (isCheckingCheckout(desk.state)) return;
    const { repo } = desk;
    const { change: own, pinnedAt } = historyOf(desk, id);
    const change = own ?? (await builtAtOnce(desk, (await snapshotOf(desk, repo)).tree));
    const head = await headTree(repo);
    const staged = await stagedSince(repo, head);
    const { base, theirs } = await sortOutUsers(desk, id, change, head, staged);
    const earlier = uncommittedWith(desk, id, theirs);
    if (earlier && historyOf(desk, earlier.id).pinnedAt < pinnedAt)
      throw new Refusal(`It builds on ${taskName(earlier.id)}, which is not committed.`);

    const differing = new Set(await pathsBetween(repo, head, change.after));
    const left = theirs.filter((path) => differing.has(path));
    const after = await graft(repo, change.after, change.before, (path) => theirs.includes(path));
    const work = await onTopOf(desk, base, { ...change, after });
    const message = own
      ? messageFor(taskIn(desk, id))
      : `${capitalised(oneLine(desk.job.goal, 72))}\n\nBrigade job, done in one session.\n`;
    const ofThisJob = (path: string): boolean =>
      !staged.includes(path) && !path.startsWith(`${RECORD}/archive/`);
    const made =
      work === head
        ? null
        : await commitWithHooks(desk, head, await withRecord(desk, work, ofThisJob), message);
    record(desk, { type: 'committed', task: id, commit: made?.commit ?? null, left });
  });
}

/** All finished work that is not committed yet, the oldest first. */
export async function commitAll(workspace: Workspace): Promise<void> {
  const desk = deskAt(workspace);
  const { pin, committed } = historyOf(desk, 'plan');
  if (desk.job.kind === 'unsplit' && pin && !committed) await commitInRun(workspace, 'plan');
  const age = ({ id }: Task): number => historyOf(desk, id).pinnedAt;
  const finished = tasksOf(desk.state).filter((task) => awaitsCommit(task) && isDone(task.status));
  for (const { id } of finished.sort((a, b) => age(a) - age(b))) await commit(workspace, id);
}

export function commitRecord(workspace: Workspace, subject: string): Promise<void> {
  return committing(workspace, async (desk) => {
    const head = await headTree(desk.repo);
    const staged = await stagedSince(desk.repo, head);
    const tree = await withRecord(desk, head, (path) => !staged.includes(path));
    if (tree !== head) await commitWithHooks(desk, head, tree, `${subject}\n`);
  });
}

/** A formatting hook mends files and then fails, so that they are offered again. */
async function commitWithHooks(
  desk: Desk,
  head: string,
  tree: string,
  message: string,
): ReturnType<typeof commitTree> {
  const { repo } = desk;
  const before = await snapshotOf(desk, repo);
  const uncommitted = new Set([
    ...(await pathsBetween(repo, head, before.tree)),
    ...Object.keys(before.unseen),
  ]);
  return commitTree(repo, head, tree, message, uncommitted).catch(async (error: unknown) => {
    const after = (await snapshotOf(desk, repo)).tree;
    const [offered, mixed] = [
      await pathsBetween(repo, head, tree),
      await pathsBetween(repo, before.tree, tree),
    ];
    const mended = await graft(repo, tree, after, (path) => offered.includes(path) && !mixed.includes(path));
    if (mended === tree) throw error;
    return commitTree(repo, head, mended, message, uncommitted);
  });
}

async function withRecord(desk: Desk, tree: string, wanted: (path: string) => boolean): Promise<string> {
  const now = (await snapshotOf(desk, desk.repo)).tree;
  const entries = (await diffTrees(desk.repo, tree, now)).filter(
    ({ path }) => inRecord(path) && wanted(path),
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
  const earlier = uncommittedWith(desk, task.id, paths);
  return earlier
    ? `Commit ${taskName(earlier.id)} first.`
    : `Commit your own changes to ${listed(paths)} first.`;
}

/** Another task that has changed one of these files and is not committed. */
function uncommittedWith(desk: Desk, id: string, paths: string[]): Task | undefined {
  return tasksOf(desk.state).find(
    (other) => other.id !== id && awaitsCommit(other) && other.files.some(({ path }) => paths.includes(path)),
  );
}
