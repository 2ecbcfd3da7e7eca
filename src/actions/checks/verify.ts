import { randomUUID } from 'node:crypto';
import { passed } from '../../guards/check-failures';
import { bringsDependencies } from '../../guards/lock-files';
import type { Judgement, Proc } from '../../model/events';
import { listed } from '../../model/display/format';
import { procOf } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import { bounceText } from '../../text/briefings';
import { doubtText } from '../../text/check-briefings';
import { goesBack, hasBouncesLeft, judgeChecked, judgeUnchecked } from '../../rules/judge-work';
import { isClosed } from '../../state/history/task-history';
import { ensureBaseline } from './baseline';
import { type Checked, checkWork } from './run-task-checks';
import { keepEvidence, withoutRecord } from './run-check';
import { exclusive } from '../lock/job-lock';
import { changeIn, land } from '../changes/land';
import { snapshotOf, treeOf } from '../base/task-folder';
import { Conflict } from '../changes/replace-files';
import { Stopped, type Where } from '../base/run-command';
import { setUpCheckout } from '../worktrees/install-dependencies';
import {
  conclude,
  readyToCheck,
  type Settled,
  sitDown,
  type Sitting,
  type Turn,
  withRefreshedLocks,
  withUnsnapshottedWork,
} from './verification';
import { type Desk, deskAt, historyOf, record } from '../base/job-view';
import { afterLanding } from './check-wave';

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
    const found = await sitDown(await readyToCheck(before, id, turn), id, turn);
    const sitting = await withRefreshedLocks(await withUnsnapshottedWork(found, turn), turn);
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
  if (session && findings.doubts.length > 0 && !findings.untried && !history.doubted) {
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
