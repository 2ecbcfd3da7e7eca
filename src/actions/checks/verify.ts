import { setTimeout as delay } from 'node:timers/promises';
import { passed } from '../../guards/check-failures';
import { bringsDependencies } from '../../guards/lock-files';
import { isClosed } from '../../history/task-history';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import type { Judgement } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import { goesBack, hasBouncesLeft, judgeChecked, judgeUnchecked } from '../../rules/judge-work';
import { bounceText } from '../../text/briefings';
import { doubtText } from '../../text/check-briefings';
import { findTask, journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { type RunLocation, Stopped } from '../base/run-command';
import { snapshotOf, workingTreeOf } from '../base/task-folder';
import { changeIn, land } from '../changes/land';
import { Conflict } from '../changes/replace-files';
import { withJobLock } from '../lock/job-lock';
import { takeNews } from '../session/news';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { ensureBaseline } from './baseline';
import { afterLanding } from './check-wave';
import { type Claim, underClaim } from './claim';
import {
  readVerification,
  readyToCheck,
  recordResult,
  type Turn,
  type Verification,
  type VerifyResult,
  withRefreshedLocks,
  withUnsnapshottedWork,
} from './record-result';
import { keepEvidence, withoutRecord } from './run-check';
import { type Checked, checkWork } from './run-task-checks';
import { ownedBy } from '../../guards/file-writes';
import { taskHistory } from '../../history/job-history';
import { tasksOf, awaitsCommit } from '../../model/queries';
import { isLive } from '../../model/run';
import { isStuck } from '../../model/state';

/** Audits a task, runs its checks, lands it and records the result. `turn` is null if a person asked. */
export async function verify(
  workspace: Workspace,
  id: TaskId,
  turn: Turn | null,
  stop?: AbortSignal,
): Promise<VerifyResult> {
  const result = await underClaim(workspace, id, stop, (claim) =>
    verifyUnder(claim, workspace, id, turn),
  ).catch((error: unknown): VerifyResult => {
    if (!(error instanceof Stopped)) throw error;
    return { outcome: 'interrupted', reason: error.message };
  });
  if (result.outcome === 'passed' && !result.sendBack) await afterLanding(workspace);
  return result;
}

/** What a step under the job's lock returns: a result, or a verification with slow work still to do. */
type Progress = { kind: 'result'; result: VerifyResult } | { kind: 'pending'; verification: Verification };

const ended = async (result: VerifyResult | Promise<VerifyResult>): Promise<Progress> => ({
  kind: 'result',
  result: await result,
});

async function verifyUnder(
  claim: Claim,
  workspace: Workspace,
  id: TaskId,
  turn: Turn | null,
): Promise<VerifyResult> {
  const begun = await withJobLock(workspace, async (before): Promise<Progress> => {
    const found = await readVerification(await readyToCheck(before, id, turn), id, turn);
    const verification = await withRefreshedLocks(await withUnsnapshottedWork(found, turn), turn);
    const plain = judgeUnchecked(verification.work);
    if (plain) return ended(recordResult(verification, plain, []));
    claim.take(before);
    return { kind: 'pending', verification };
  });
  if (begun.kind === 'result') return begun.result;

  const { view, task, pin, history, audit, work } = begun.verification;
  const where = {
    ...claim.runner(pin.config.checkTimeoutSeconds),
    tree: audit ? workingTreeOf(view, pin) : view.repo,
  };
  // No baseline was taken before a chat that the user opened, or before work that was only reported.
  if (!view.history.baseline) await ensureBaseline(workspace, { stop: where.stop });
  // On a second check, later pieces may have changed the same files, and that is not this one's work.
  const change =
    (isClosed(history) || !audit ? history.change : null) ?? (audit && (await changeIn(view, audit)));
  const isFresh = turn !== null || (history.sessions.length > 0 && !history.result);
  const toCheck = { task, pin, audit, change, isFresh, ignored: work.ignored };
  const checked = await checkWork(loadRepoJob(workspace), toCheck, where);

  const giveUpAt = Date.now() + pin.config.checkTimeoutSeconds * 1000;
  const decideNow = async (view: RepoJobView): Promise<Progress | null> => {
    if (Date.now() < giveUpAt && waitsForCommit(view, id)) return null;
    // A check is code too, and may have changed files.
    const verification = await readVerification(view, id, turn);
    const now = verification.audit?.now ?? (await snapshotOf(view, view.repo, pin.contract.owns));
    if (!checked.setupFailed && (await withoutRecord(view, now.tree)) === checked.code)
      keepEvidence(view, checked.code, checked.runs, false);
    return decide(verification, checked, turn);
  };
  let decided: Progress | null;
  while (!(decided = await claim.withLock(decideNow))) await delay(LOOK_AGAIN_MS);
  return decided.kind === 'result'
    ? decided.result
    : installAndRecord(claim, decided.verification, checked, where);
}

const LOOK_AGAIN_MS = 300;

/**
 * Whether a run is about to commit another piece's lines in a file that this one adds to. Its own must not land
 * before that, or a commit hook that formats the file would take them in, or fail on them.
 */
function waitsForCommit(view: RepoJobView, id: TaskId): boolean {
  const { adds, worktree, files } = findTask(view, id);
  const shared = files.map(({ path }) => path).filter(ownedBy(adds));
  if (!worktree || shared.length === 0 || !isLive(view.state.run)) return false;
  return tasksOf(view.state).some((other) => {
    const { commitFailed, parked } = taskHistory(view, other.id);
    const isComing = awaitsCommit(other) && !isStuck(other.status) && !commitFailed && !parked;
    return other.id !== id && isComing && other.files.some(({ path }) => shared.includes(path));
  });
}

/** Installs the dependencies of landed work in the checkout, and then records the task's result. */
async function installAndRecord(
  claim: Claim,
  verification: Verification,
  { runs, findings }: Checked,
  where: RunLocation,
): Promise<VerifyResult> {
  const setup = await setUpCheckout(verification.view, verification.task.id, where);
  return claim.withLock((view) => {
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

/** Sends the work back, or lands it and records the result. `pending` if setup has to run first. */
async function decide(verification: Verification, checked: Checked, turn: Turn | null): Promise<Progress> {
  const { view, task, history, pin, audit, work } = verification;
  const { runs, findings, missing } = checked;
  const session = turn?.canGoOn ? history.sessions.at(-1) : undefined;
  const isolated = pin.worktree !== null;
  // The person may have said something while the checks ran.
  const news = session && (await takeNews(view, session));
  if (news) return ended({ outcome: 'interrupted', reason: 'It has more to do.', sendBack: news });
  if (missing.length > 0) {
    const reason = `A check needs ${listed(missing)}, which a worktree lacks.`;
    journal(view, { type: 'worktrees-failed', reason });
    return ended(
      recordResult(
        verification,
        { outcome: 'conflict', reason: `${reason} It is done again in your checkout.` },
        runs,
      ),
    );
  }
  // A failed setup may be the network's fault, so it is `check-broken` and no stronger model is tried.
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
    return ended({ ...judgement, sendBack: bounceText(runs, work.strays, pin) });
  }
  if (judgement.outcome !== 'passed') return ended(recordResult(verification, judgement, runs));
  if (session && findings.doubts.length > 0 && !findings.untried && !history.doubted) {
    const reason = findings.doubts.join(' ');
    journal(view, { type: 'doubted', task: task.id }, { type: 'bounced', session: session.id, reason });
    return ended({ ...judgement, sendBack: doubtText(findings.doubts) });
  }
  try {
    if (isolated && audit) await land(view, task.id, pin, audit);
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    return ended(
      recordResult(
        verification,
        { outcome: 'conflict', reason: `It passed, but cannot land: ${error.message}` },
        runs,
      ),
    );
  }
  const justLanded = (isolated || history.landed) && !isClosed(history);
  return justLanded && work.own.some(bringsDependencies)
    ? { kind: 'pending', verification }
    : ended(recordResult(verification, judgement, runs, findings));
}
