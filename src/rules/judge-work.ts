// Decides the outcome of a worker's turn from its report, its checks and its strays.
import type { SessionHistory } from '../history/session-history';
import { count, lastParagraph, listed } from '../model/display/format';
import type { CheckRun, Judgement, Stray } from '../model/events';
import type { WorkerStatus } from '../model/job';
import { isBlockingFailure } from '../model/queries';

/** How often one session gets its failure back before the attempt counts as failed. */
const MOST_BOUNCES = 2;

export interface Work {
  /** The status in the worker's new progress entry, if it wrote one. */
  report: WorkerStatus | null;
  /** The worker's last message. */
  message: string;
  /** The tool call for which the worker was denied permission. */
  denied: string | null;
  /** The tool call that the worker kept repeating. */
  looped: string | null;
  refused: string[];
  checks: string[];
  own: string[];
  /** The worker may have changed none of its files, such as where the person has, and asks for the check. */
  needsNoChange: boolean;
  /** Files that the worker wrote and git ignores, which no snapshot holds. */
  ignored: string[];
  strays: Stray[];
}

export function asksQuestion(message: string): boolean {
  return /\?(?=[\s*_)"']|$)/.test(lastParagraph(message));
}

/** Whether to verify the task at the end of this turn, instead of waiting for the person. */
export function isTimeToVerify(session: SessionHistory, newEntry: boolean, message: string): boolean {
  if (session.mode === 'headless' || session.unattended || newEntry) return true;
  if (session.outcome !== null) return session.awaitsResult;
  return session.bounces > 0 && !asksQuestion(message);
}

/** The outcome, if it is clear without running the checks. Null if they have to run. */
export function judgeUnchecked(work: Work): Judgement | null {
  const said = lastParagraph(work.message);
  if (work.looped)
    return blockedByRefusal(work) ?? { outcome: 'failed', reason: `It was stuck in a loop: ${work.looped}` };
  if (work.report === 'blocked' || (work.report === null && asksQuestion(work.message))) {
    return { outcome: 'blocked', reason: said || 'It reported that it is blocked.' };
  }
  if (work.own.length === 0 && !work.needsNoChange && !work.strays.some(({ by }) => by)) {
    return (
      blockedByRefusal(work) ?? {
        outcome: 'blocked',
        reason:
          work.ignored.length > 0
            ? `Git ignores all that it wrote (${listed(work.ignored)}), so none of it can be committed. It needs other paths, or a change to .gitignore.`
            : 'It changed none of its files, so a passing check would prove nothing.',
      }
    );
  }
  if (work.report === 'partial') {
    return (
      blockedByRefusal(work) ?? { outcome: 'failed', reason: `It reported partial work. ${said}`.trim() }
    );
  }
  if (work.checks.length === 0)
    return { outcome: 'check-broken', reason: 'It has no check that can be run.' };
  return null;
}

/** The outcome after the checks have run. `broken` is set if a failure is not the worker's fault. */
export function judgeChecked(work: Work, runs: CheckRun[], broken: string | null): Judgement {
  const failure = runs.find(isBlockingFailure);
  if (failure && broken) return { outcome: 'check-broken', reason: broken };
  if (failure) {
    const what = failure.timedOut ? 'ran out of time' : 'failed';
    return (
      blockedByRefusal({ ...work, refused: [] }) ?? {
        outcome: 'failed',
        reason: `Its check ${what}: ${failure.command}`,
      }
    );
  }
  return judgeStrays(work.strays) ?? { outcome: 'passed', reason: `${count(runs.length, 'check')} passed` };
}

/** The outcome of work whose checks pass, where it has strays. */
export function judgeStrays(strays: Stray[]): Judgement | null {
  if (strays.length === 0) return null;
  const its = strays.filter(({ by }) => by).map(({ path }) => path);
  if (its.length > 0) {
    const reason = `Its check passes, but it changed ${listed(its)}, which it does not own.`;
    return { outcome: 'failed', onlyStrays: true, reason };
  }
  const reason = `Its check passes, but ${listed(strays.map(({ path }) => path))} changed while it ran. Was that you?`;
  return { outcome: 'blocked', onlyStrays: true, reason };
}

/** `blocked` if the worker was refused a permission or a file: a stronger model would be refused too. */
function blockedByRefusal({ denied, refused }: Work): Judgement | null {
  if (denied) return { outcome: 'blocked', reason: `It was denied permission: ${denied}` };
  if (refused.length > 0)
    return { outcome: 'blocked', reason: `It needs ${listed(refused)}, which it does not own.` };
  return null;
}

export const hasBouncesLeft = (session: SessionHistory): boolean => session.bounces < MOST_BOUNCES;

/**
 * Whether the judgement is sent back to the same session to fix. Strays in the checkout go to the person
 * instead, since those files may hold their work too.
 */
export function goesBack(
  judgement: Judgement,
  work: Work,
  session: SessionHistory,
  isolated: boolean,
): boolean {
  const mendable =
    judgement.outcome === 'failed' && work.report !== 'partial' && (isolated || !judgement.onlyStrays);
  // The worker reports done, so it managed without what it was refused.
  const didWithout = judgement.outcome === 'blocked' && !judgement.onlyStrays && work.report === 'done';
  return (mendable || didWithout) && hasBouncesLeft(session);
}
