import { join } from 'node:path';
import { taskHistory } from '../../history/job-history';
import { changeTimes, matchesFingerprint } from '../../io/files';
import { type commitTree, headTree } from '../../io/git/commit';
import { HookRefusal } from '../../io/git/commit-hooks';
import { retainTrees } from '../../io/git/retain-trees';
import { resolveRevision } from '../../io/git/run-git';
import { diffTrees, pathsBetween, withEntries, withPathsFrom } from '../../io/git/trees';
import { withMutex } from '../../io/store/mutex';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import type { Agreed, Intent } from '../../model/intent';
import { inRecord, JOB_DIR } from '../../model/job';
import { isCheckingCheckout, tasksOf, taskWithId, waveWithNumber } from '../../model/queries';
import { NotAllowed, Refusal } from '../../model/refusal';
import { isDone } from '../../model/state';
import { fixOfWave, PLANNER, PROOF, type TaskId, taskName, WHOLE_JOB } from '../../model/task-id';
import type { CommitFacts } from '../../text/commit-message';
import { enforce } from '../base/enforce';
import { findTask, journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { compareWithGit, isPending } from '../changes/compare-with-git';
import { COMMIT_LOCK, loadCurrentJob } from '../changes/current-job';
import { singleSessionChange } from '../changes/job-diff';
import { neverCommitted } from '../changes/never-committed';
import { Conflict } from '../changes/replace-files';
import { syncIndexAfterCommit } from '../changes/staged-work';
import { checkWave } from '../checks/check-wave';
import { verify } from '../checks/verify';
import { withJobLock } from '../lock/job-lock';
import { redactRecord } from '../secrets/redact-record';
import { factsOf, messagesFor } from './commit-facts';
import { commitWithHooks } from './commit-with-hooks';
import { sendBackAfterHook } from './hook-refusal';
import { changeAsItStands, onTopOf, uncommittedWith, withUndos } from './tree-to-commit';
import { movedFromUntracked, usersFilesIn } from './uncommitted-files';

/** A hook has refused a task's work, and the task has been failed for it. */
export class SentBack extends Refusal {}

/** Runs a commit under the job's lock. Hooks stash and restore files, so nothing else may touch them then. */
const committing = <T>(workspace: Workspace, work: (view: RepoJobView) => Promise<T>): Promise<T> =>
  withJobLock(workspace, (view) =>
    withMutex(view.repo.state, COMMIT_LOCK, async () => {
      // The last commit's process may have been killed half-way.
      await syncIndexAfterCommit(view.repo);
      return work(view);
    }),
  );

type CommitIntent = Intent & { task: TaskId };

/**
 * Commits the task's own lines and nothing else, even where the user has edited the same file. A run's commit
 * has the record too, and leaves out files that hold the user's uncommitted changes.
 */
export async function commit(workspace: Workspace, intent: CommitIntent): Promise<string | undefined> {
  const { task: id } = intent;
  await checkIfChanged(workspace, id);
  return committing(workspace, async (before) => {
    // A running check would see the files while a hook has them stashed. The run tries again afterwards.
    if (intent.byRun && isCheckingCheckout(before.state)) return undefined;
    const compared = await compareWithGit(before);
    const view = loadRepoJob(before);
    enforce(view, intent);
    const who = taskSubject(id);
    const { committed, discarded } = taskHistory(view, id);
    if (committed?.left.length === 0)
      return `${who} is already committed${committed.commit ? `, in ${committed.commit}` : ''}.`;
    if (discarded) throw new Refusal(`${who} has no work in your files, so there is nothing to commit.`);

    const edits = [...(compared.edits.get(id) ?? [])];
    const altered = edits.filter(([, edit]) => !edit.committed && edit.inFiles !== 'holds');
    askAboutUsersLines(
      view,
      intent,
      altered.map(([path]) => path),
    );
    const change = await changeAsItStands(view, await workOf(view, id), altered, compared.write);
    const held = new Set(edits.flatMap(([path, edit]) => (edit.committed ? path : [])));
    const { made, left } = await commitChange(view, intent, change, held);
    // Without this, a run would try for ever.
    const isStuck = edits.some(([path, edit]) => isPending(edit) && !left.includes(path));
    if (!made && (isStuck || view.history.undoneInFilesOnly.includes(id)))
      throw new Conflict(
        `${who} differs from the branch in lines that Brigade cannot commit alone. Commit its files yourself.`,
      );
    journal(view, { type: 'committed', task: id, commit: made?.commit ?? null, left, change });
    return [
      made ? `${who} is committed as ${made.commit}.` : `${who} has nothing to commit.`,
      ...(made?.extra.length ? [`Your commit hook added ${listed(made.extra)}.`] : []),
      ...(left.length > 0 ? [`Left out, for you to commit: ${listed(left)}.`] : []),
    ].join(' ');
  });
}

/** Runs the task's check again if the person has changed its lines, as they may to satisfy a commit hook. */
async function checkIfChanged(workspace: Workspace, id: TaskId): Promise<void> {
  const view = await loadCurrentJob(loadRepoJob(workspace));
  const { altered, committed, discarded, accepted, fingerprints } = taskHistory(view, id);
  const changed = committed?.left.length === 0 || discarded || accepted ? [] : altered;
  if (id === PLANNER) {
    if (changed.length === 0 || !view.history.waves.has(WHOLE_JOB)) return;
    await checkWave(workspace, WHOLE_JOB, { reuse: true });
    if (waveWithNumber(loadRepoJob(workspace).state, WHOLE_JOB)?.together !== 'failed') return;
    throw new Refusal(`You have changed the job's lines in ${listed(changed)}, and its checks now fail.`);
  }
  const isUnchecked = (path: string): boolean =>
    !fingerprints[path] || !matchesFingerprint(join(view.root, path), fingerprints[path]);
  if (findTask(view, id).refusedByHook || changed.some(isUnchecked)) await verify(workspace, id, null);
}

/** The person's changes to a task's lines are committed only with their word. A run's first screen lists them. */
function askAboutUsersLines(
  view: RepoJobView,
  { task: id, byRun, commitMine }: CommitIntent,
  altered: string[],
): void {
  const changedAt = (path: string): number => {
    const { own, folders } = changeTimes(view.repo.top, join(view.root, path));
    return own ?? folders[0] ?? Infinity;
  };
  const times = {
    ...taskHistory(view, id).usersLines,
    ...Object.fromEntries(altered.map((path) => [path, changedAt(path)])),
  };
  const agreedAt = commitMine ? Infinity : byRun ? (view.state.run?.startedAt ?? 0) : 0;
  const paths = Object.keys(times).filter((path) => (times[path] ?? 0) > agreedAt);
  if (paths.length === 0) return;
  const whose = id === PLANNER ? "the job's lines" : `the lines of ${taskName(id)}`;
  const reason = `You have changed ${whose} in ${listed(paths)}. They can be committed as they now stand, with your changes to them.`;
  throw byRun ? new Refusal(reason) : new NotAllowed(reason, 'job', 'commitMine');
}

/** `held` are the files whose part of the change is committed already. */
async function commitChange(
  view: RepoJobView,
  { task: id, byRun, text }: CommitIntent,
  change: Change,
  held: Set<string>,
): Promise<{ made: Awaited<ReturnType<typeof commitTree>> | null; left: string[] }> {
  const { repo } = view;
  const { pinnedAt, fingerprints } = taskHistory(view, id);
  const head = await headTree(repo);
  const base = await withUndos(view, id, change, head);
  const isWhole = byRun || id === PLANNER;
  const theirs = byRun
    ? await usersFilesIn(view, id, change, base)
    : await movedFromUntracked(view, change, base);
  const earlier = uncommittedWith(view, id, theirs);
  if (earlier && earlier.pinnedAt < pinnedAt)
    throw new Refusal(`It builds on ${taskName(earlier.id)}, which is not committed.`);

  const after = await withPathsFrom(
    repo,
    change.after,
    change.before,
    (path) => held.has(path) || theirs.includes(path),
  );
  const work = await onTopOf(view, id, base, { ...change, after });
  // No tree can hold a nested repository, or a very large file that the user had before.
  const { unseen } = await snapshotOf(view, repo);
  const left = [
    ...theirs.filter((path) => !held.has(path)),
    ...Object.keys(fingerprints).filter((path) => Object.hasOwn(unseen, path)),
  ];
  if (work === head) return { made: null, left };
  const tree = isWhole
    ? await withRecord(view, work, (path) => !path.startsWith(`${JOB_DIR}/archive/`))
    : work;
  return { made: await commitWork(view, id, change, { head, tree, message: text }), left };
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

/** A task's finished work. For a job done in one session that a hook has refused, it includes the fix for that. */
async function workOf(view: RepoJobView, id: TaskId): Promise<Change> {
  const { change, hookRefusals } = taskHistory(view, id);
  const built = change ?? (await singleSessionChange(view, (await snapshotOf(view, view.repo)).tree));
  if (!change) await retainTrees(view.repo, built.before, built.after);
  const { change: fix } = taskHistory(view, fixOfWave(WHOLE_JOB));
  if (id !== PLANNER || !fix || hookRefusals === 0) return built;
  const mended = new Set(await pathsBetween(view.repo, fix.before, fix.after));
  const after = await withPathsFrom(view.repo, built.after, fix.after, (path) => mended.has(path));
  await retainTrees(view.repo, after);
  return { ...built, after };
}

/** Commits all finished work that is not committed yet, the oldest first, and what Undo has taken out. */
export async function commitAll(workspace: Workspace, agreed: Agreed): Promise<void> {
  const view = await loadCurrentJob(loadRepoJob(workspace));
  const { pin, committed } = taskHistory(view, PLANNER);
  if (view.job.kind === 'unsplit' && pin && committed?.left.length !== 0)
    await commit(workspace, { verb: 'commit', task: PLANNER, ...agreed });
  // One commit may change what the next has to hold, so each task is judged in its turn.
  for (const { id } of tasksOf(view.state).sort((a, b) => a.pinnedAt - b.pinnedAt)) {
    const task = taskWithId((await loadCurrentJob(view)).state, id);
    if (task && (task.refusedByHook || (task.hasChange && task.committed !== 'yes' && isDone(task.status))))
      await commit(workspace, { verb: 'commit', task: id, ...agreed });
  }
  for (const id of (await loadCurrentJob(view)).history.undoneInFilesOnly) await commitUndo(workspace, id);
}

function commitUndo(workspace: Workspace, id: TaskId): Promise<void> {
  return committing(workspace, async (view) => {
    const head = await headTree(view.repo);
    const tree = await withUndos(view, id, null, head);
    const facts: CommitFacts = {
      proposed: null,
      title: `Undo ${taskName(id)}`,
      kind: 'fix',
      paths: [],
      body: '',
    };
    if (tree !== head) await commitWithHooks(view, head, tree, await messagesFor(view, facts));
  });
}

export function commitRecord(workspace: Workspace, subject: string): Promise<void> {
  return committing(workspace, async (view) => {
    const head = await headTree(view.repo);
    const tree = await withRecord(view, head, () => true);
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
  const tracked = new Set(entries.flatMap(({ path, from }) => (from ? path : [])));
  const ignored = await neverCommitted(
    view,
    entries.map(({ path }) => path),
    (path) => tracked.has(path),
  );
  return withEntries(
    view.repo,
    tree,
    entries.filter(({ path }) => !ignored.has(path)),
  );
}
