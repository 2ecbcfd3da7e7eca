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
  /** The worker's last words. */
  message: string;
  /** What it asked to do and was not permitted. */
  denied: string | null;
  /** The call that it would not stop repeating. */
  looped: string | null;
  refused: string[];
  checks: string[];
  own: string[];
  /** Its files that git ignores, which no snapshot holds. */
  ignored: string[];
  strays: Stray[];
}

export function asksQuestion(message: string): boolean {
  return /\?(?=[\s*_)"']|$)/.test(lastParagraph(message));
}

/** Whether the end of a turn is the moment to check. */
export function isTimeToVerify(session: SessionHistory, newEntry: boolean, message: string): boolean {
  if (session.mode === 'headless' || session.unattended || newEntry) return true;
  if (session.outcome !== null) return session.awaitsResult;
  return session.bounces > 0 && !asksQuestion(message);
}

/** The outcome, where it is plain without running anything. */
export function judgeUnchecked(work: Work): Judgement | null {
  const said = lastParagraph(work.message);
  if (work.looped)
    return hindered(work) ?? { outcome: 'failed', reason: `It was stuck in a loop: ${work.looped}` };
  if (work.report === 'blocked' || (work.report === null && asksQuestion(work.message))) {
    return { outcome: 'blocked', reason: said || 'It reported that it is blocked.' };
  }
  if (work.own.length === 0 && !work.strays.some(({ by }) => by)) {
    return (
      hindered(work) ?? {
        outcome: 'blocked',
        reason:
          work.ignored.length > 0
            ? `Git ignores all that it wrote (${listed(work.ignored)}), so none of it can be committed. It needs other paths, or a change to .gitignore.`
            : 'It changed none of its files, so a passing check would prove nothing.',
      }
    );
  }
  if (work.report === 'partial') {
    return hindered(work) ?? { outcome: 'failed', reason: `It reported partial work. ${said}`.trim() };
  }
  if (work.checks.length === 0)
    return { outcome: 'check-broken', reason: 'It has no check that can be run.' };
  return null;
}

/** `broken` says why a failing check is not the worker's fault, if it is not. */
export function judgeChecked(work: Work, runs: CheckRun[], broken: string | null): Judgement {
  const failure = runs.find(isBlockingFailure);
  if (failure && broken) return { outcome: 'check-broken', reason: broken };
  if (failure) {
    const what = failure.timedOut ? 'ran out of time' : 'failed';
    return (
      hindered({ ...work, refused: [] }) ?? {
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

/** A stronger model would meet the same wall, so this is never a failure. */
function hindered({ denied, refused }: Work): Judgement | null {
  if (denied) return { outcome: 'blocked', reason: `It was denied permission: ${denied}` };
  if (refused.length > 0)
    return { outcome: 'blocked', reason: `It needs ${listed(refused)}, which it does not own.` };
  return null;
}

export const hasBouncesLeft = (session: SessionHistory): boolean => session.bounces < MOST_BOUNCES;

/** Strays in the checkout go to the person instead: the file may hold their work too. */
export function goesBack(
  judgement: Judgement,
  work: Work,
  session: SessionHistory,
  isolated: boolean,
): boolean {
  const mendable =
    judgement.outcome === 'failed' && work.report !== 'partial' && (isolated || !judgement.onlyStrays);
  // It says that it is done, so it did without what it was denied.
  const didWithout = judgement.outcome === 'blocked' && !judgement.onlyStrays && work.report === 'done';
  return (mendable || didWithout) && hasBouncesLeft(session);
}
