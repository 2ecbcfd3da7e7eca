import { taskHistory } from '../../history/job-history';
import {
  type commitTree,
  headTree,
  ignoredAmong,
  isAncestor,
  stagedSince,
  syncIndexAfterCommit,
} from '../../io/git/commit';
import { HookRefusal } from '../../io/git/commit-hooks';
import { resolveRevision } from '../../io/git/run-git';
import { diffTrees, pathsBetween, withEntries, withPathsFrom } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import { inRecord, JOB_DIR } from '../../model/job';
import { awaitsCommit, commitQueue, isCheckingCheckout, tasksOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { fixOfWave, PLANNER, PROOF, type TaskId, taskName, WHOLE_JOB } from '../../model/task-id';
import type { CommitFacts } from '../../text/commit-message';
import { enforce } from '../base/enforce';
import { findTask, journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { singleSessionChange } from '../changes/job-diff';
import { applyChange } from '../changes/land';
import { Conflict } from '../changes/replace-files';
import { verify } from '../checks/verify';
import { withJobLock } from '../lock/job-lock';
import { redactRecord } from '../secrets/redact-record';
import { factsOf, messagesFor } from './commit-facts';
import { commitWithHooks } from './commit-with-hooks';
import { sendBackAfterHook } from './hook-refusal';
import { commitBase, usersFilesIn } from './uncommitted-files';

/** A hook has refused a task's work, and the task has been failed for it. */
export class SentBack extends Refusal {}

/** Runs a commit under the job's lock. Hooks stash and restore files, so nothing else may touch them then. */
const committing = <T>(workspace: Workspace, work: (view: RepoJobView) => Promise<T>): Promise<T> =>
  withJobLock(workspace, async (view) => {
    // The last commit's process may have been killed half-way.
    await syncIndexAfterCommit(view.repo);
    return work(view);
  });

/** Commits the task's own hunks and nothing else, even where the user has edited the same file. */
export async function commit(workspace: Workspace, id: TaskId, message?: string): Promise<string> {
  const { refusedByHook } = findTask(loadRepoJob(workspace), id);
  // The person may have fixed the hook's complaint by hand, so verify the work as it now stands.
  if (refusedByHook) await verify(workspace, id, null);
  return committing(workspace, async (view) => {
    const task = findTask(view, id);
    const { change } = taskHistory(view, id);
    const who = taskSubject(id);
    enforce(view, { verb: 'commit', task: id });
    if (!change) throw new Error(`${who} was let through with no change.`);
    const head = await headTree(view.repo);
    const base = await commitBase(view, id, change, head);
    const tree = await onTopOf(view, base, change).catch(async (error: unknown) => {
      if (!(error instanceof Conflict)) throw error;
      // The person has committed it themselves, together with later work on the same lines.
      if (await hasNothingToCommit(view, change, head)) return head;
      throw new Conflict(`${whatFirst(view, task)} ${who} builds on changes that are not committed.`);
    });
    // A hook may have formatted it, so that HEAD differs from the task's text although it holds the work.
    if (task.commit && task.committed === 'yes' && (await isAncestor(view.repo, task.commit)))
      return `${who} is already committed.`;
    const made = tree === head ? null : await commitWork(view, id, change, { head, tree, message });
    journal(view, { type: 'committed', task: id, commit: made?.commit ?? null });
    if (!made) return `${who} is already committed.`;
    return `${who} is committed as ${made.commit}.${made.extra.length > 0 ? ` Your commit hook added ${listed(made.extra)}.` : ''}`;
  });
}

async function hasNothingToCommit(
  view: RepoJobView,
  { before, after }: Change,
  head: string,
): Promise<boolean> {
  const uncommitted = new Set(await pathsBetween(view.repo, head, (await snapshotOf(view, view.repo)).tree));
  return !(await pathsBetween(view.repo, before, after)).some((path) => uncommitted.has(path));
}

async function commitWork(
  view: RepoJobView,
  id: TaskId,
  change: Change,
  { head, tree, message }: { head: string; tree: string; message?: string },
): ReturnType<typeof commitTree> {
  try {
    return await commitWithHooks(
      view,
      head,
      tree,
      message ? [`${message.trim()}\n`] : await messagesFor(view, factsOf(view, id)),
    );
  } catch (error) {
    // If the hook refuses a message that the person wrote, that is for them to correct.
    if (!(error instanceof HookRefusal) || (message && error.hook === 'commit-msg')) throw error;
    if (!(await sendBackAfterHook(view, id, change, error))) throw error;
    throw new SentBack(`${error.message}\nMend that and commit again, or have a worker do so.`);
  }
}

/** A run's commit: the task's work and the record, without files that hold the user's uncommitted changes. */
export function commitInRun(workspace: Workspace, id: TaskId): Promise<void> {
  return committing(workspace, async (view) => {
    // A running check would see the files while a hook has them stashed. The run tries again afterwards.
    if (isCheckingCheckout(view.state)) return;
    const { repo } = view;
    const { change: own, pinnedAt } = taskHistory(view, id);
    const change = own ?? (await workOfOneSession(view));
    const head = await headTree(repo);
    const staged = await stagedSince(repo, head);
    const base = await commitBase(view, id, change, head);
    const theirs = await usersFilesIn(view, id, change, base, staged);
    const earlier = uncommittedWith(view, id, theirs);
    if (earlier && taskHistory(view, earlier.id).pinnedAt < pinnedAt)
      throw new Refusal(`It builds on ${taskName(earlier.id)}, which is not committed.`);

    const differing = new Set(await pathsBetween(repo, head, change.after));
    const left = theirs.filter((path) => differing.has(path));
    const after = await withPathsFrom(repo, change.after, change.before, (path) => theirs.includes(path));
    const work = await onTopOf(view, base, { ...change, after });
    const ofThisJob = (path: string): boolean =>
      !staged.includes(path) && !path.startsWith(`${JOB_DIR}/archive/`);
    const made =
      work === head
        ? null
        : await commitWork(view, id, change, { head, tree: await withRecord(view, work, ofThisJob) });
    journal(view, { type: 'committed', task: id, commit: made?.commit ?? null, left });
  });
}

/** The change of a job done in one session. After a hook's refusal, it includes the fix for that. */
async function workOfOneSession(view: RepoJobView): Promise<Change> {
  const built = await singleSessionChange(view, (await snapshotOf(view, view.repo)).tree);
  const { change: fix } = taskHistory(view, fixOfWave(WHOLE_JOB));
  if (!fix || taskHistory(view, PLANNER).hookRefusals === 0) return built;
  const mended = new Set(await pathsBetween(view.repo, fix.before, fix.after));
  return {
    ...built,
    after: await withPathsFrom(view.repo, built.after, fix.after, (path) => mended.has(path)),
  };
}

/** Commits all finished work that is not committed yet, the oldest first. */
export async function commitAll(workspace: Workspace): Promise<void> {
  const view = loadRepoJob(workspace);
  const { pin, committed } = taskHistory(view, PLANNER);
  if (view.job.kind === 'unsplit' && pin && !committed) await commitInRun(workspace, PLANNER);
  for (const { id } of commitQueue(view.state)) await commit(workspace, id);
}

export function commitRecord(workspace: Workspace, subject: string): Promise<void> {
  return committing(workspace, async (view) => {
    const head = await headTree(view.repo);
    const staged = await stagedSince(view.repo, head);
    const tree = await withRecord(view, head, (path) => !staged.includes(path));
    if (tree === head) return;
    const proven = view.history.waves.get(PROOF)?.findings.commit;
    const isProven = proven === (await resolveRevision(view.repo.top, 'HEAD'));
    const facts: CommitFacts = { proposed: null, title: subject, kind: 'record', paths: [], body: '' };
    const { extra } = await commitWithHooks(view, head, tree, await messagesFor(view, facts));
    const commit = await resolveRevision(view.repo.top, 'HEAD');
    if (isProven && commit && extra.every(inRecord)) journal(view, { type: 'proof-carried', commit });
  });
}

async function withRecord(
  view: RepoJobView,
  tree: string,
  wanted: (path: string) => boolean,
): Promise<string> {
  await redactRecord(view);
  const now = (await snapshotOf(view, view.repo)).tree;
  const entries = (await diffTrees(view.repo, tree, now)).filter(
    ({ path }) => inRecord(path) && wanted(path),
  );
  const ignored = new Set(
    await ignoredAmong(
      view.repo,
      entries.map(({ path }) => path),
    ),
  );
  return withEntries(
    view.repo,
    tree,
    entries.filter(({ path }) => !ignored.has(path)),
  );
}

/** HEAD's tree with a change in it. A lock file that both changed is taken as setup has regenerated it. */
async function onTopOf(view: RepoJobView, head: string, change: Change): Promise<string> {
  const { repo } = view;
  const merged = await applyChange(view, change, head);
  const now = merged.locks.length > 0 ? (await snapshotOf(view, repo)).tree : merged.tree;
  const withLocks = await withPathsFrom(repo, merged.tree, now, (path) => merged.locks.includes(path));
  const ignored = await ignoredAmong(repo, await pathsBetween(repo, head, withLocks));
  return withPathsFrom(repo, withLocks, head, (path) => ignored.includes(path));
}

function whatFirst(view: RepoJobView, task: Task): string {
  const paths = task.files.map(({ path }) => path);
  const earlier = uncommittedWith(view, task.id, paths);
  return earlier
    ? `Commit ${taskName(earlier.id)} first.`
    : `Commit your own changes to ${listed(paths)} first.`;
}

/** Another task that has changed one of these files and is not committed. */
function uncommittedWith(view: RepoJobView, id: TaskId, paths: string[]): Task | undefined {
  return tasksOf(view.state).find(
    (other) => other.id !== id && awaitsCommit(other) && other.files.some(({ path }) => paths.includes(path)),
  );
}
