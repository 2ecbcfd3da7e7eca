import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { passed } from '../guards/checks';
import { bringsDependencies } from '../guards/locks';
import { bounded } from '../guards/output';
import type { CheckRun, Findings, Judgement, Outcome, Pin, Proc } from '../model/events';
import { type Entry, PROGRESS, type Report } from '../model/job';
import { worksOnFiles } from '../model/queries';
import { Refusal } from '../model/refusal';
import { isBusy, type Task } from '../model/state';
import { listed, taskSubject } from '../model/words';
import { readProgress } from '../plan/progress';
import { ignoredAmong } from '../repo/commit';
import { exists, fingerprint } from '../repo/files';
import { keep } from '../repo/keep';
import { procOf } from '../repo/process';
import { readRecordFile } from '../repo/record';
import type { Workspace } from '../repo/workspace';
import { bounceText, doubtText } from '../run/briefings';
import { markOf } from '../run/history';
import { goesBack, hasBouncesLeft, judgeChecked, judgeUnchecked, type Work } from '../run/judge';
import { isClosed, type TaskHistory } from '../run/task-history';
import { audit, type Audit } from './audit';
import { ensureBaseline } from './baseline';
import { type Checked, checkWork } from './check-work';
import { keepEvidence, withoutRecord } from './checks';
import { exclusive } from './exclusive';
import { carryEntries, changeIn, isUncommitted, land } from './land';
import { pinPastWork, termsOf } from './pin';
import { folderOf, snapshotOf, treeOf } from './places';
import { Conflict } from './replace';
import { Stopped, type Where } from './run-command';
import { setUpCheckout } from './setup';
import { unsnapshottedWork } from './unsnapshotted-work';
import { type Desk, deskAt, historyOf, record, taskIn } from './view';
import { afterLanding } from './wave';
import { stampProgress } from './write';

/** `sendBack` is set when the failure goes back to the session instead of being its result. */
export type Settled = Judgement & Partial<Findings> & { sendBack?: string };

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
export async function settle(
  workspace: Workspace,
  id: string,
  turn: Turn | null,
  stop?: AbortSignal,
): Promise<Settled> {
  const claim = randomUUID();
  const holdsClaim = (desk: Desk): boolean => historyOf(desk, id).checking?.claim === claim;
  const first = await exclusive(workspace, async (before) => {
    const sitting = await withUnsnapshottedWork(
      await sitDown(await readyToCheck(before, id, turn), id, turn),
      turn,
    );
    const plain = judgeUnchecked(sitting.work);
    if (plain) return conclude(sitting, plain, []);
    record(before, { type: 'checking', task: id, proc: procOf(process.pid), claim });
    return sitting;
  });
  if ('outcome' in first) return first;

  const { desk, task, pin, history, audit, work } = first;
  const stopped: Settled = { outcome: 'interrupted', reason: 'Its check was stopped.' };
  const lost = new AbortController();
  stop?.addEventListener('abort', () => lost.abort(), { signal: lost.signal });
  const where: Where = {
    tree: audit ? treeOf(desk, pin) : desk.repo,
    task: id,
    timeoutSeconds: pin.config.checkTimeoutSeconds,
    stop: lost.signal,
    // Stop ends the command that is running and drops the claim, so no other command may follow it.
    onStart: (proc: Proc) =>
      holdsClaim(deskAt(workspace)) ? record(desk, { type: 'check-process', task: id, proc }) : lost.abort(),
  };
  try {
    // A chat that the user opened has had no chance of one, and neither has work that was only reported.
    if (!desk.history.baseline) await ensureBaseline(workspace, { stop: lost.signal });
    // On a second check, later pieces may have changed the same files, and that is not this one's work.
    const change =
      (isClosed(history) || !audit ? history.change : null) ?? (audit && (await changeIn(desk, audit)));
    const isFresh = turn !== null || (history.sessions.length > 0 && !history.result);
    const checked = await checkWork(
      deskAt(workspace),
      { task, pin, audit, change, isFresh, ignored: work.ignored },
      where,
    );

    const second = await exclusive(workspace, async (desk) => {
      if (!holdsClaim(desk)) return stopped;
      // A check is code too, and may have changed files.
      const sitting = await sitDown(desk, id, turn);
      const now = sitting.audit?.now ?? (await snapshotOf(desk, desk.repo, pin.contract.owns));
      if (!checked.setupFailed && (await withoutRecord(desk, now.tree)) === checked.code)
        keepEvidence(desk, checked.code, checked.runs, false);
      return decide(sitting, checked, turn);
    });
    const settled =
      'outcome' in second
        ? second
        : ((await concludeAfterSetup(second, checked, where, holdsClaim)) ?? stopped);
    if (settled.outcome === 'passed' && !settled.sendBack) await afterLanding(workspace);
    return settled;
  } catch (error) {
    if (error instanceof Stopped) return stopped;
    throw error;
  } finally {
    lost.abort();
    if (holdsClaim(deskAt(workspace))) record(desk, { type: 'check-dropped', task: id });
  }
}

/** Work with new dependencies has landed, so the checkout needs them. Null if the task was stopped meanwhile. */
async function concludeAfterSetup(
  sitting: Sitting,
  { runs, findings }: Checked,
  where: Where,
  holdsClaim: (desk: Desk) => boolean,
): Promise<Settled | null> {
  const setup = await setUpCheckout(sitting.desk, sitting.task.id, where);
  return exclusive(sitting.desk, (desk) => {
    if (!holdsClaim(desk)) return null;
    if (!setup || passed(setup))
      return conclude({ ...sitting, desk }, judgeChecked(sitting.work, runs, null), runs, findings);
    const reason = `It has landed, but setup failed in your checkout: ${setup.command}`;
    return conclude({ ...sitting, desk }, { outcome: 'check-broken', reason }, [...runs, setup]);
  });
}

/** Sends back, lands or concludes. Hands the sitting back where setup has yet to run in the checkout. */
async function decide(sitting: Sitting, checked: Checked, turn: Turn | null): Promise<Settled | Sitting> {
  const { desk, task, history, pin, audit, work } = sitting;
  const { runs, findings, missing } = checked;
  const session = turn?.canGoOn ? history.sessions.at(-1) : undefined;
  const isolated = pin.worktree !== null;
  if (missing.length > 0) {
    const reason = `A check needs ${listed(missing)}, which a worktree lacks.`;
    record(desk, { type: 'worktrees-failed', reason });
    return conclude(
      sitting,
      { outcome: 'conflict', reason: `${reason} It is done again in your checkout.` },
      runs,
    );
  }
  // The cause may as well be the network as the manifest, so a stronger model is not the answer.
  const judgement: Judgement = checked.setupFailed
    ? {
        outcome: 'check-broken',
        reason: `Setup fails after its change to the dependencies: ${runs[0]?.command}`,
      }
    : judgeChecked(work, runs, checked.broken);
  if (
    session &&
    (checked.setupFailed ? hasBouncesLeft(session) : goesBack(judgement, work, session, isolated))
  ) {
    record(desk, { type: 'bounced', session: session.id, reason: judgement.reason });
    return { ...judgement, sendBack: bounceText(runs, work.strays, isolated, pin.config) };
  }
  if (judgement.outcome !== 'passed') return conclude(sitting, judgement, runs);
  if (session && findings.doubts.length > 0 && !history.doubted) {
    const reason = findings.doubts.join(' ');
    record(desk, { type: 'doubted', task: task.id }, { type: 'bounced', session: session.id, reason });
    return { ...judgement, sendBack: doubtText(findings.doubts) };
  }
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
  return justLanded && work.own.some(bringsDependencies)
    ? sitting
    : conclude(sitting, judgement, runs, findings);
}

/** Takes in the work that the snapshot has missed: git's to hold from now on, or noted as ignored. */
async function withUnsnapshottedWork(sitting: Sitting, turn: Turn | null): Promise<Sitting> {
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
    ignored: history.madeIgnored,
    strays: found?.strays ?? [],
  };
  return { desk, task, history, pin, audit: found, work, mark };
}

async function conclude(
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
