import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { passed } from '../guards/checks';
import { bringsDependencies } from '../guards/locks';
import { bounded } from '../guards/output';
import type { CheckRun, Judgement, Outcome, Pin, Proc } from '../model/events';
import { type Entry, PROGRESS, type Report } from '../model/job';
import { worksOnFiles } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isBusy, type Task } from '../model/state';
import { taskSubject } from '../model/words';
import { readProgress } from '../plan/progress';
import { exists, fingerprint } from '../repo/files';
import { keep } from '../repo/keep';
import { procOf } from '../repo/process';
import { readRecordFile } from '../repo/record';
import type { Workspace } from '../repo/workspace';
import { bounceText } from '../run/briefings';
import { markOf } from '../run/history';
import { goesBack, judgeChecked, judgeUnchecked, type Work } from '../run/judge';
import { isClosed, type TaskHistory } from '../run/task-history';
import { audit, type Audit } from './audit';
import { runCommand, whyBroken } from './checks';
import { exclusive } from './exclusive';
import { carryEntries, changeIn, isUncommitted, land } from './land';
import { pinPastWork } from './pin';
import { folderOf, treeOf } from './places';
import { Conflict } from './replace';
import { type Desk, deskAt, historyOf, record, taskIn } from './view';
import { afterLanding } from './wave';
import { setUpCheckout } from './worktree';
import { stampProgress } from './write';

/** `sendBack` is set when the failure goes back to the session instead of being its result. */
export type Settled = Judgement & { sendBack?: string };

/** The end of a worker's turn. Without one, a person asked for the check. */
export interface Turn {
  message: string;
  /** False once its process is gone. */
  canGoOn: boolean;
}

interface Sitting {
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

/** Audits the diff, runs the checks, lands, records. The mutex is not held while the checks run. */
export async function settle(workspace: Workspace, id: string, turn: Turn | null): Promise<Settled> {
  const claim = randomUUID();
  const holdsClaim = (desk: Desk): boolean => historyOf(desk, id).checking?.claim === claim;
  const first = await exclusive(workspace, async (desk) => {
    const sitting = await sitDown(await readyToCheck(desk, id, turn), id, turn);
    const plain = judgeUnchecked(sitting.work);
    if (plain) return conclude(sitting, plain, []);
    record(desk, { type: 'checking', task: id, proc: procOf(process.pid), claim });
    return sitting;
  });
  if ('outcome' in first) return first;

  const { desk, pin } = first;
  const stopped: Settled = { outcome: 'interrupted', reason: 'Its check was stopped.' };
  const where = {
    cwd: first.audit ? folderOf(treeOf(desk, pin)) : desk.root,
    task: id,
    timeoutSeconds: pin.config.checkTimeoutSeconds,
    onStart: (proc: Proc) => record(desk, { type: 'check-process', task: id, proc }),
  };
  try {
    const runs: CheckRun[] = [];
    for (const command of pin.contract.checks) {
      runs.push(await runCommand(desk, command, where));
      if (!holdsClaim(deskAt(workspace))) return stopped;
    }
    const broken = first.audit && (await whyBroken(desk, first.task, pin, first.audit, runs));

    const second = await exclusive(workspace, async (desk) => {
      if (!holdsClaim(desk)) return stopped;
      // A check is code too, and may have changed files.
      const sitting = await sitDown(desk, id, turn);
      return decide(sitting, judgeChecked(sitting.work, runs, broken), runs, turn);
    });
    let settled: Settled;
    if ('outcome' in second) settled = second;
    else {
      const setup = await setUpCheckout(desk, id, where.onStart);
      const reason = `It has landed, but setup failed in your checkout: ${setup?.command}`;
      settled = await exclusive(workspace, (desk) => {
        if (!holdsClaim(desk)) return stopped;
        if (!setup || passed(setup))
          return conclude({ ...second, desk }, judgeChecked(second.work, runs, null), runs);
        return conclude({ ...second, desk }, { outcome: 'check-broken', reason }, [...runs, setup]);
      });
    }
    if (settled.outcome === 'passed') await afterLanding(workspace, id);
    return settled;
  } finally {
    if (holdsClaim(deskAt(workspace))) record(desk, { type: 'check-dropped', task: id });
  }
}

/** Sends back, lands or concludes. Hands the sitting back where setup has yet to run in the checkout. */
async function decide(
  sitting: Sitting,
  judgement: Judgement,
  runs: CheckRun[],
  turn: Turn | null,
): Promise<Settled | Sitting> {
  const { desk, task, history, pin, audit, work } = sitting;
  const session = history.sessions.at(-1);
  const isolated = pin.worktree !== null;
  if (turn?.canGoOn && session && goesBack(judgement, work, session, isolated)) {
    record(desk, { type: 'bounced', session: session.id, reason: judgement.reason });
    return { ...judgement, sendBack: bounceText(runs, work.strays, isolated, pin.config) };
  }
  if (judgement.outcome !== 'passed') return conclude(sitting, judgement, runs);
  try {
    if (isolated && audit) await land(desk, task.id, pin, audit);
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    return conclude(
      sitting,
      { outcome: 'conflict', reason: `It passed, but cannot land: ${error.message}` },
      runs,
    );
  }
  const justLanded = (isolated || history.landed) && !isClosed(history);
  return justLanded && work.own.some(bringsDependencies) ? sitting : conclude(sitting, judgement, runs);
}

async function readyToCheck(desk: Desk, id: string, turn: Turn | null): Promise<Desk> {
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
  if (seenHere) return desk;
  await pinPastWork(desk, id);
  return deskAt(desk);
}

/** The progress entries where the task works, which in a worktree are not yet the checkout's. */
export function entriesOf(desk: Desk, id: string): Entry[] {
  const { pin } = historyOf(desk, id);
  return pin?.worktree
    ? readProgress(readRecordFile(folderOf(treeOf(desk, pin)), PROGRESS) ?? '')
    : desk.job.entries;
}

async function sitDown(desk: Desk, id: string, turn: Turn | null): Promise<Sitting> {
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
    strays: found?.strays ?? [],
  };
  return { desk, task, history, pin, audit: found, work, mark };
}

async function conclude(sitting: Sitting, judgement: Judgement, checks: CheckRun[]): Promise<Settled> {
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
    `Outcome: ${judgement.outcome}${ranOn ? ` on ${ranOn}` : ''}`,
    ...checks.map(({ command, exit }) => `Ran: ${command} (${exit === null ? 'ended' : `exit ${exit}`})`),
    ...work.strays.slice(0, 20).map(({ path }) => `Changed outside its files: ${path}`),
  ]);
  const prints = Object.fromEntries(
    (verified ? work.own : []).map((path) => [path, fingerprint(join(desk.root, path))]),
  );
  record(desk, {
    type: 'settled',
    task: task.id,
    result: { ...judgement, checks, stamp },
    mark,
    said: bounded(work.message, 4000),
    change,
    prints,
  });
  return judgement;
}
