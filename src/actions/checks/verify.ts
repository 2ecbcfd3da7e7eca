import { randomUUID } from 'node:crypto';
import { passed } from '../../guards/check-failures';
import { bringsDependencies } from '../../guards/lock-files';
import { isClosed } from '../../history/task-history';
import { procOf } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import type { Judgement, Proc } from '../../model/events';
import { goesBack, hasBouncesLeft, judgeChecked, judgeUnchecked } from '../../rules/judge-work';
import { bounceText } from '../../text/briefings';
import { doubtText } from '../../text/check-briefings';
import { journal, loadRepoJob, type RepoJobView, taskHistory } from '../base/job-view';
import { type RunLocation, Stopped } from '../base/run-command';
import { snapshotOf, workingTreeOf } from '../base/task-folder';
import { changeIn, land } from '../changes/land';
import { Conflict } from '../changes/replace-files';
import { withJobLock } from '../lock/job-lock';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { ensureBaseline } from './baseline';
import { afterLanding } from './check-wave';
import { keepEvidence, withoutRecord } from './run-check';
import { type Checked, checkWork } from './run-task-checks';
import {
  gatherEvidence,
  readyToCheck,
  recordResult,
  type Turn,
  type Verification,
  type VerifyResult,
  withRefreshedLocks,
  withUnsnapshottedWork,
} from './verification';

/** Audits the diff, runs the checks, lands, records. The mutex is not held while the checks run. */
export async function verify(
  workspace: Workspace,
  id: string,
  turn: Turn | null,
  stop?: AbortSignal,
): Promise<VerifyResult> {
  const claim = randomUUID();
  const holdsClaim = (view: RepoJobView): boolean => taskHistory(view, id).checking?.claim === claim;
  const first = await withJobLock(workspace, async (before) => {
    const found = await gatherEvidence(await readyToCheck(before, id, turn), id, turn);
    const verification = await withRefreshedLocks(await withUnsnapshottedWork(found, turn), turn);
    const plain = judgeUnchecked(verification.work);
    if (plain) return recordResult(verification, plain, []);
    journal(before, { type: 'checking', task: id, proc: procOf(process.pid), claim });
    return verification;
  });
  if ('outcome' in first) return first;

  const { view, task, pin, history, audit, work } = first;
  const stopped: VerifyResult = { outcome: 'interrupted', reason: 'Its check was stopped.' };
  const lost = new AbortController();
  stop?.addEventListener('abort', () => lost.abort(), { signal: lost.signal });
  const where: RunLocation = {
    tree: audit ? workingTreeOf(view, pin) : view.repo,
    task: id,
    timeoutSeconds: pin.config.checkTimeoutSeconds,
    stop: lost.signal,
    // Stop ends the command that is running and drops the claim, so no other command may follow it.
    onStart: (proc: Proc) =>
      holdsClaim(loadRepoJob(workspace))
        ? journal(view, { type: 'check-process', task: id, proc })
        : lost.abort(),
  };
  try {
    // A chat that the user opened has had no chance of one, and neither has work that was only reported.
    if (!view.history.baseline) await ensureBaseline(workspace, { stop: lost.signal });
    // On a second check, later pieces may have changed the same files, and that is not this one's work.
    const change =
      (isClosed(history) || !audit ? history.change : null) ?? (audit && (await changeIn(view, audit)));
    const isFresh = turn !== null || (history.sessions.length > 0 && !history.result);
    const checked = await checkWork(
      loadRepoJob(workspace),
      { task, pin, audit, change, isFresh, ignored: work.ignored },
      where,
    );

    const second = await withJobLock(workspace, async (view) => {
      if (!holdsClaim(view)) return stopped;
      // A check is code too, and may have changed files.
      const verification = await gatherEvidence(view, id, turn);
      const now = verification.audit?.now ?? (await snapshotOf(view, view.repo, pin.contract.owns));
      if (!checked.setupFailed && (await withoutRecord(view, now.tree)) === checked.code)
        keepEvidence(view, checked.code, checked.runs, false);
      return decide(verification, checked, turn);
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
    if (holdsClaim(loadRepoJob(workspace))) journal(view, { type: 'check-dropped', task: id });
  }
}

/** Work with new dependencies has landed, so the checkout needs them. Null if the task was stopped meanwhile. */
async function concludeAfterSetup(
  verification: Verification,
  { runs, findings }: Checked,
  where: RunLocation,
  holdsClaim: (view: RepoJobView) => boolean,
): Promise<VerifyResult | null> {
  const setup = await setUpCheckout(verification.view, verification.task.id, where);
  return withJobLock(verification.view, (view) => {
    if (!holdsClaim(view)) return null;
    if (!setup || passed(setup))
      return recordResult(
        { ...verification, view },
        judgeChecked(verification.work, runs, null),
        runs,
        findings,
      );
    const reason = `It has landed, but setup failed in your checkout: ${setup.command}`;
    return recordResult({ ...verification, view }, { outcome: 'check-broken', reason }, [...runs, setup]);
  });
}

/** Sends back, lands or concludes. Hands the verification back where setup has yet to run in the checkout. */
async function decide(
  verification: Verification,
  checked: Checked,
  turn: Turn | null,
): Promise<VerifyResult | Verification> {
  const { view, task, history, pin, audit, work } = verification;
  const { runs, findings, missing } = checked;
  const session = turn?.canGoOn ? history.sessions.at(-1) : undefined;
  const isolated = pin.worktree !== null;
  if (missing.length > 0) {
    const reason = `A check needs ${listed(missing)}, which a worktree lacks.`;
    journal(view, { type: 'worktrees-failed', reason });
    return recordResult(
      verification,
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
    journal(view, { type: 'bounced', session: session.id, reason: judgement.reason });
    return { ...judgement, sendBack: bounceText(runs, work.strays, isolated, pin.config) };
  }
  if (judgement.outcome !== 'passed') return recordResult(verification, judgement, runs);
  if (session && findings.doubts.length > 0 && !findings.untried && !history.doubted) {
    const reason = findings.doubts.join(' ');
    journal(view, { type: 'doubted', task: task.id }, { type: 'bounced', session: session.id, reason });
    return { ...judgement, sendBack: doubtText(findings.doubts) };
  }
  try {
    if (isolated && audit) await land(view, task.id, pin, audit);
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    return recordResult(
      verification,
      { outcome: 'conflict', reason: `It passed, but cannot land: ${error.message}` },
      runs,
    );
  }
  const justLanded = (isolated || history.landed) && !isClosed(history);
  return justLanded && work.own.some(bringsDependencies)
    ? verification
    : recordResult(verification, judgement, runs, findings);
}
