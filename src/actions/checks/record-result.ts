// The quick parts of verifying a task, under the job's lock: reading its state, and recording its result.
import { join } from 'node:path';
import { ownedBy } from '../../guards/file-writes';
import { isLockOfOwned, isManifest } from '../../guards/lock-files';
import { truncate } from '../../guards/truncate';
import { taskHistory } from '../../history/job-history';
import { isClosed, type TaskHistory } from '../../history/task-history';
import { exists, fingerprint } from '../../io/files';
import { ignoredAmong } from '../../io/git/commit';
import { retainTrees } from '../../io/git/retain-trees';
import { pathsBetween, withPathsFrom } from '../../io/git/trees';
import { taskSubject } from '../../model/display/format';
import type { CheckRun, Findings, Judgement, Outcome, Pin } from '../../model/events';
import type { WorkerStatus } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { fixOfWave, PROOF, type TaskId, taskName } from '../../model/task-id';
import type { Work } from '../../rules/judge-work';
import { enforce } from '../base/enforce';
import { findTask, journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { workingTreeOf } from '../base/task-folder';
import { stampProgress } from '../base/write-record';
import { type Audit, auditWithLargeFiles } from '../changes/audit-changes';
import { unsnapshottedWork } from '../changes/ignored-work';
import { changeIn, copyProgressEntries, isUncommitted } from '../changes/land';
import { pinPastWork, pinRequestFor } from '../changes/pin';
import { newEntryOf, recordDigest } from '../session/session-record';

/** `sendBack` is set when the failure goes back to the session instead of being its result. */
export type VerifyResult = Judgement & Partial<Findings> & { sendBack?: string };

/** The end of a worker's turn. Without one, a person asked for the check. */
export interface Turn {
  message: string;
  /** False once the worker's process is gone, so that nothing can be sent back to it. */
  canGoOn: boolean;
}

/** A task's state and work, as read at one moment under the job's lock. */
export interface Verification {
  view: RepoJobView;
  task: Task;
  history: TaskHistory;
  pin: Pin;
  /** Null for work that has landed and is only being checked again, in the checkout. */
  audit: Audit | null;
  work: Work;
  mark: string;
}

const REPORT_OF: Record<Outcome, WorkerStatus> = {
  passed: 'done',
  failed: 'partial',
  interrupted: 'partial',
  blocked: 'blocked',
  'check-broken': 'blocked',
  conflict: 'blocked',
};

/** Finds work that the snapshot missed, journals it as tracked or ignored, and reads the task again. */
export async function withUnsnapshottedWork(
  verification: Verification,
  turn: Turn | null,
): Promise<Verification> {
  const { view, task, pin, audit, history } = verification;
  if (!audit || history.sessions.length === 0 || isClosed(history)) return verification;
  const paths = await unsnapshottedWork(view, task.id, pin, audit.now.tree);
  if (paths.length + history.madeIgnored.length === 0) return verification;
  const ignored = new Set(await ignoredAmong(workingTreeOf(view, pin), paths));
  const tracked = paths.filter((path) => !ignored.has(path) && !Object.hasOwn(audit.now.unseen, path));
  journal(
    view,
    { type: 'made-ignored', task: task.id, paths: [...ignored] },
    { type: 'tracked', paths: tracked },
  );
  return readVerification(loadRepoJob(view), task.id, turn);
}

/** If the task changed a manifest, counts the lock file that setup refreshed in its worktree as its work. */
export async function withRefreshedLocks(
  verification: Verification,
  turn: Turn | null,
): Promise<Verification> {
  const { view, task, pin, audit, history } = verification;
  if (!pin.worktree || !history.pinnedTree || !audit?.own.some(isManifest)) return verification;
  const tree = await withPathsFrom(view.repo, audit.base.tree, history.pinnedTree, (path) =>
    isLockOfOwned(path, audit.own),
  );
  if (tree === audit.base.tree) return verification;
  await retainTrees(view.repo, tree);
  journal(view, {
    type: 'audited',
    task: task.id,
    base: { ...audit.base, tree },
    strays: audit.strays,
    files: history.files,
  });
  return readVerification(loadRepoJob(view), task.id, turn);
}

export async function readyToCheck(view: RepoJobView, id: TaskId, turn: Turn | null): Promise<RepoJobView> {
  // A worker's own turn is judged whatever the rulebook would say to a person.
  if (!turn) enforce(view, { verb: 'check', task: id });
  const task = findTask(view, id);
  const { pin } = taskHistory(view, id);
  if (task.status === 'checking') throw new Refusal(`${taskSubject(id)} is being checked already.`);
  if (pin?.worktree && !exists(pin.worktree))
    throw new Refusal(`The worktree of ${taskName(id)} is gone. Resume it to make one.`);
  const seenHere = taskHistory(view, id).sessions.length > 0 || (pin && !task.planChanged);
  if (seenHere && !task.lapsed) return view;
  if (seenHere) {
    const { basis } = pinRequestFor(view, id);
    journal(view, {
      type: 'amended',
      task: id,
      contract: { owns: task.owns, adds: task.adds, checks: task.checks },
      basis,
    });
  } else await pinPastWork(view, id);
  return loadRepoJob(view);
}

export async function readVerification(
  view: RepoJobView,
  id: TaskId,
  turn: Turn | null,
): Promise<Verification> {
  const history = taskHistory(view, id);
  const { pin } = history;
  if (!pin) throw new Refusal(`${taskSubject(id)} was undone meanwhile.`);
  const found =
    !turn && pin.worktree && history.landed?.all ? null : await auditWithLargeFiles(view, id, pin);
  const mark = recordDigest(view, id);
  const session = turn && history.sessions.at(-1);
  const entry = session && newEntryOf(view, session);
  const task = findTask(view, id);
  const work: Work = {
    report: entry?.status ?? null,
    message: turn?.message ?? '',
    denied: session?.denied ?? null,
    looped: session?.looped ?? null,
    refused: session ? task.refused.map(({ path }) => path) : [],
    checks: pin.contract.checks,
    own: found?.own ?? history.files.map(({ path }) => path),
    // A conflict over a deleted file may be resolved by leaving things as they are.
    needsNoChange:
      (id === fixOfWave(PROOF) && view.history.openMerge !== null) ||
      (!turn && (await hasOwnedEdits(view, history, found))),
    ignored: history.madeIgnored,
    strays: found?.strays ?? [],
  };
  return { view, task, history, pin, audit: found, work, mark };
}

/** Whether the task's files differ from how it found them, whoever has changed them. */
async function hasOwnedEdits(
  view: RepoJobView,
  { pin, pinnedTree }: TaskHistory,
  found: Audit | null,
): Promise<boolean> {
  if (!pin || !pinnedTree || !found || found.own.length > 0) return false;
  return (await pathsBetween(view.repo, pinnedTree, found.now.tree)).some(ownedBy(pin.contract.owns));
}

export async function recordResult(
  verification: Verification,
  judgement: Judgement,
  checks: CheckRun[],
  findings?: Findings,
): Promise<VerifyResult> {
  const { view, task, history, pin, audit, work, mark } = verification;
  const verified = judgement.outcome === 'passed';
  // On a second check, later pieces may have changed the same files, and that is not this one's work.
  const isNewWork =
    history.sessions.length > 0 &&
    !(isClosed(history) && history.change) &&
    !pin.worktree &&
    !history.landed?.all;
  const isOwn =
    verified &&
    audit &&
    (isNewWork || (history.sessions.length === 0 && !history.change && (await isUncommitted(view, audit))));
  const change = isOwn ? await changeIn(view, audit) : undefined;
  if (change) await retainTrees(view.repo, change.after);
  if (pin.worktree && audit) await copyProgressEntries(view, task.id, pin);

  const ranOn = task.attempts.at(-1)?.model;
  const wasFinished = isClosed(history) || (history.result?.byUser && !history.sessions.at(-1)?.awaitsResult);
  const byUser = (judgement.outcome === 'failed' && wasFinished && history.altered.length > 0) || undefined;
  const stamp = stampProgress(view, task.id, REPORT_OF[judgement.outcome], [
    `Outcome: ${judgement.outcome}${findings?.doubts.length ? ' but unproven' : ''}${ranOn ? ` on ${ranOn}` : ''}`,
    ...checks.map(({ command, exit }) => `Ran: ${command} (${exit === null ? 'ended' : `exit ${exit}`})`),
    ...work.strays.slice(0, 20).map(({ path }) => `Changed outside its files: ${path}`),
  ]);
  const prints = Object.fromEntries(
    (verified ? work.own : []).map((path) => [path, fingerprint(join(view.root, path))]),
  );
  journal(view, {
    type: 'settled',
    task: task.id,
    result: { ...judgement, ...findings, byUser, checks, stamp },
    mark,
    said: truncate(work.message, 4000),
    change,
    prints,
  });
  return { ...judgement, ...findings };
}
