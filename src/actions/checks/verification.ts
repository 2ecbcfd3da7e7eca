// The quick parts of verifying a task, under the mutex: reading where it stands, and recording its result.
import { join } from 'node:path';
import { isLockOfOwned, isManifest } from '../../guards/lock-files';
import { bounded } from '../../guards/truncate';
import type { CheckRun, Findings, Judgement, Outcome, Pin } from '../../model/events';
import { type Entry, PROGRESS, type Report } from '../../model/job';
import { worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isBusy, type Task } from '../../model/state';
import { taskSubject } from '../../model/display/format';
import { readProgress } from '../../plan/progress-entries';
import { ignoredAmong } from '../../io/git/commit';
import { exists, fingerprint } from '../../io/files';
import { keep } from '../../io/git/retain-trees';
import { readRecordFile } from '../../io/store/record-files';
import { graft } from '../../io/git/trees';
import { markOf } from '../../state/history/history';
import { type Work } from '../../rules/judge-work';
import { isClosed, type TaskHistory } from '../../state/history/task-history';
import { audit, type Audit } from '../changes/audit-changes';
import { carryEntries, changeIn, isUncommitted } from '../changes/land';
import { pinPastWork, termsOf } from '../changes/pin';
import { folderOf, treeOf } from '../base/task-folder';
import { unsnapshottedWork } from '../changes/ignored-work';
import { type Desk, deskAt, historyOf, record, taskIn } from '../base/job-view';
import { stampProgress } from '../base/write-record';

/** `sendBack` is set when the failure goes back to the session instead of being its result. */
export type Settled = Judgement & Partial<Findings> & { sendBack?: string };

/** The end of a worker's turn. Without one, a person asked for the check. */
export interface Turn {
  message: string;
  /** False once its process is gone. */
  canGoOn: boolean;
}

/** A task as it stands at one moment under the mutex. */
export interface Sitting {
  desk: Desk;
  task: Task;
  history: TaskHistory;
  pin: Pin;
  /** Null for work that has landed and is only being checked again, in the checkout. */
  audit: Audit | null;
  work: Work;
  mark: string;
}

const REPORT_OF: Record<Outcome, Report> = {
  passed: 'done',
  failed: 'partial',
  interrupted: 'partial',
  blocked: 'blocked',
  'check-broken': 'blocked',
  conflict: 'blocked',
};

/** Takes in the work that the snapshot has missed: git's to hold from now on, or noted as ignored. */
export async function withUnsnapshottedWork(sitting: Sitting, turn: Turn | null): Promise<Sitting> {
  const { desk, task, pin, audit, history } = sitting;
  if (!audit || history.sessions.length === 0 || isClosed(history)) return sitting;
  const paths = await unsnapshottedWork(desk, task.id, pin, audit.now.tree);
  if (paths.length + history.madeIgnored.length === 0) return sitting;
  const ignored = new Set(await ignoredAmong(treeOf(desk, pin), paths));
  const tracked = paths.filter((path) => !ignored.has(path) && !(path in audit.now.unseen));
  record(
    desk,
    { type: 'made-ignored', task: task.id, paths: [...ignored] },
    { type: 'tracked', paths: tracked },
  );
  return sitDown(deskAt(desk), task.id, turn);
}

/** A lock file that was stale before is refreshed by its worktree's setup. It goes with a change to its manifest. */
export async function withRefreshedLocks(sitting: Sitting, turn: Turn | null): Promise<Sitting> {
  const { desk, task, pin, audit, history } = sitting;
  if (!pin.worktree || !history.pinnedTree || !audit?.own.some(isManifest)) return sitting;
  const tree = await graft(desk.repo, audit.base.tree, history.pinnedTree, (path) =>
    isLockOfOwned(path, audit.own),
  );
  if (tree === audit.base.tree) return sitting;
  await keep(desk.repo, tree);
  record(desk, {
    type: 'audited',
    task: task.id,
    base: { ...audit.base, tree },
    strays: audit.strays,
    files: history.files,
  });
  return sitDown(deskAt(desk), task.id, turn);
}

export async function readyToCheck(desk: Desk, id: string, turn: Turn | null): Promise<Desk> {
  const task = taskIn(desk, id);
  const { pin, prepared } = historyOf(desk, id);
  const name = taskSubject(id);
  if (!worksOnFiles(task)) throw new Refusal(`${name} has no check.`, 'setup');
  if (task.status === 'checking' || (!turn && isBusy(task.status))) {
    throw new Refusal(`${name} is ${task.status}. Let it finish, or stop it.`);
  }
  if (pin?.worktree && !(prepared && exists(pin.worktree))) {
    throw new Refusal(`${name} has no worktree to check. Resume it to make one.`);
  }
  const seenHere = historyOf(desk, id).sessions.length > 0 || (pin && !task.planChanged);
  if (seenHere && !task.lapsed) return desk;
  if (seenHere) {
    const { basis } = termsOf(desk, id);
    record(desk, { type: 'amended', task: id, contract: { owns: task.owns, checks: task.checks }, basis });
  } else await pinPastWork(desk, id);
  return deskAt(desk);
}

/** The progress entries where the task works, which in a worktree are not yet the checkout's. */
export function entriesOf(desk: Desk, id: string): Entry[] {
  const { pin } = historyOf(desk, id);
  return pin?.worktree
    ? readProgress(readRecordFile(folderOf(treeOf(desk, pin)), PROGRESS) ?? '')
    : desk.job.entries;
}

export async function sitDown(desk: Desk, id: string, turn: Turn | null): Promise<Sitting> {
  const history = historyOf(desk, id);
  const { pin } = history;
  if (!pin) throw new Refusal(`${taskSubject(id)} was undone meanwhile.`);
  const found = !turn && pin.worktree && history.landed?.all ? null : await audit(desk, id, pin);
  const entries = entriesOf(desk, id);
  const mark = markOf(entries, id);
  const session = turn && history.sessions.at(-1);
  const entry =
    session && session.mark !== mark ? entries.findLast(({ task, stamp }) => task === id && !stamp) : null;
  const task = taskIn(desk, id);
  const work: Work = {
    report: entry?.status ?? null,
    message: turn?.message ?? '',
    denied: session?.denied ?? null,
    looped: session?.looped ?? null,
    refused: session ? task.refused.map(({ path }) => path) : [],
    checks: pin.contract.checks,
    own: found?.own ?? history.files.map(({ path }) => path),
    ignored: history.madeIgnored,
    strays: found?.strays ?? [],
  };
  return { desk, task, history, pin, audit: found, work, mark };
}

export async function conclude(
  sitting: Sitting,
  judgement: Judgement,
  checks: CheckRun[],
  findings?: Findings,
): Promise<Settled> {
  const { desk, task, history, pin, audit, work, mark } = sitting;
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
    (isNewWork || (history.sessions.length === 0 && !history.change && (await isUncommitted(desk, audit))));
  const change = isOwn ? await changeIn(desk, audit) : undefined;
  if (change) await keep(desk.repo, change.after);
  if (pin.worktree && audit) carryEntries(desk, task.id, pin);

  const ranOn = task.attempts.at(-1)?.model;
  const stamp = stampProgress(desk, task.id, REPORT_OF[judgement.outcome], [
    `Outcome: ${judgement.outcome}${findings?.doubts.length ? ' but unproven' : ''}${ranOn ? ` on ${ranOn}` : ''}`,
    ...checks.map(({ command, exit }) => `Ran: ${command} (${exit === null ? 'ended' : `exit ${exit}`})`),
    ...work.strays.slice(0, 20).map(({ path }) => `Changed outside its files: ${path}`),
  ]);
  const prints = Object.fromEntries(
    (verified ? work.own : []).map((path) => [path, fingerprint(join(desk.root, path))]),
  );
  record(desk, {
    type: 'settled',
    task: task.id,
    result: { ...judgement, ...findings, checks, stamp },
    mark,
    said: bounded(work.message, 4000),
    change,
    prints,
  });
  return { ...judgement, ...findings };
}
