// Commits one task's work.
import { taskHistory } from '../../history/job-history';
import { type commitTree, headTree } from '../../io/git/commit';
import { HookRefusal } from '../../io/git/commit-hooks';
import { retainTrees } from '../../io/git/retain-trees';
import { pathsBetween, withPathsFrom } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Change } from '../../model/events';
import type { Intent } from '../../model/intent';
import { isCheckingCheckout } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { fixOfWave, PLANNER, type TaskId, taskName, WHOLE_JOB } from '../../model/task-id';
import { enforce } from '../base/enforce';
import { journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { compareWithGit, isPending } from '../changes/compare-with-git';
import { singleSessionChange } from '../changes/job-diff';
import { Conflict } from '../changes/replace-files';
import { sharedBy } from '../changes/shared-files';
import { factsOf, messagesFor } from './commit-facts';
import { committing } from './commit-lock';
import { withRecord } from './commit-record';
import { commitWithHooks } from './commit-with-hooks';
import { askAboutUsersLines, checkIfChanged } from './corrections';
import { sendBackAfterHook } from './hook-refusal';
import { changeAsItStands, onTopOf, uncommittedWith, withUndos } from './tree-to-commit';
import { movedFromUntracked, usersFilesIn } from './uncommitted-files';

/** A hook has refused a task's work, and the task has been failed for it. */
export class SentBack extends Refusal {}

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

/** `held` are the files whose part of the change is committed already. */
async function commitChange(
  view: RepoJobView,
  { task: id, byRun, text }: CommitIntent,
  change: Change,
  held: Set<string>,
): Promise<{ made: Awaited<ReturnType<typeof commitTree>> | null; left: string[] }> {
  const { repo } = view;
  const { workAt, fingerprints, pin } = taskHistory(view, id);
  const head = await headTree(repo);
  const base = await withUndos(view, id, change, head);
  const isWhole = byRun || id === PLANNER;
  const theirs = byRun
    ? // A file that pieces share is committed by line, or none of them would get its line in.
      (await usersFilesIn(view, id, change, base)).filter((path) => !pin || !sharedBy(pin.contract)(path))
    : await movedFromUntracked(view, change, base);
  const earlier = uncommittedWith(view, id, theirs);
  if (earlier && earlier.workAt < workAt)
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
  const tree = isWhole ? await withRecord(view, work) : work;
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

/**
 * A task's finished work. For a job done in one session that a hook has refused, it includes the fix for
 * that.
 */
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
