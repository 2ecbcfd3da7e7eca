// Derives the status of the checks on all the landed work: after each wave, and on the final commit.
import { isDeepStrictEqual } from 'node:util';
import { NO_FINDINGS, projectChecksOf, UNCHECKED } from '../history/check-history';
import type { History } from '../history/job-history';
import { closedAt } from '../history/task-history';
import { listed } from '../model/display/format';
import type { CheckRun } from '../model/events';
import type { Job } from '../model/job';
import {
  checksOf,
  isBlockingFailure,
  isBuiltAndReviewed,
  isReadyForProof,
  piecesOf,
  wavesAndProof,
} from '../model/queries';
import { hasPassed, isUnderWay, type State, type Status, type Task, type Wave } from '../model/state';
import { wasDropped } from '../model/steering';
import { checksOfWave, fixOfWave, PROOF, taskName } from '../model/task-id';
import { deriveFix } from './derive-review';
import type { DeriveContext } from './derive-task';

/** The failing checks of work that a person accepted anyway. They are left out, as they would fail again. */
export function overruledChecks({ tasks, steering }: History): string[] {
  // Keeping a dropped piece's work is no word against the project's checks.
  return [...tasks].flatMap(([id, { accepted, result }]) =>
    accepted && result && !wasDropped(steering, id)
      ? result.checks.filter(isBlockingFailure).map(({ command }) => command)
      : [],
  );
}

/**
 * The project checks plus the checks of `done`, less any that were overruled. `done` holds the pieces so far,
 * or the reviews of a job done in one session.
 */
export function checksSoFar(
  history: History,
  done: { checks: string[]; status?: Status; lapsed?: boolean }[],
): string[] {
  const counted = done.filter(({ status, lapsed }) => status !== 'accepted' && !lapsed);
  const overruled = overruledChecks(history);
  return checksOf([{ checks: projectChecksOf(history) }, ...counted]).filter(
    (check) => !overruled.includes(check),
  );
}

/** The failing result from before the job that excuses this check. A piece's own check is never excused. */
export function redBefore(
  { job, state, history }: { job: Job; state: State; history: History },
  command: string,
): CheckRun | undefined {
  const begun = piecesOf(state).filter(({ status }) => isUnderWay(status));
  return checksOf(job.kind === 'unsplit' ? job.reviews : begun).includes(command)
    ? undefined
    : history.red.get(command);
}

export const uncheckedWave = (number: number, pieces: Task[]): Wave => ({
  ...NO_FINDINGS,
  number,
  pieces,
  together: null,
  checkRuns: [],
  fix: null,
  steps: [],
});

/** The present facts that a wave's last result is compared with, to tell whether it still holds. */
interface CurrentWork {
  /** When the work last changed. */
  changedAt: number;
  /** The commands that are due. Null once a later wave has begun, whose checks replace these. */
  commands: string[] | null;
  movedOn?: boolean;
}

export function withChecks(wave: Wave, now: CurrentWork, history: History, context: DeriveContext): Wave {
  const checking = history.tasks.get(checksOfWave(wave.number))?.checking;
  const { checks, commands, findings, checkedAt } = history.waves.get(wave.number) ?? UNCHECKED;
  if (checking && context.facts.alive(checking.proc)) return { ...wave, together: 'checking' };
  const fix = deriveFix(fixOfWave(wave.number), String(checkedAt), history, context);
  const mended = wave.number !== PROOF && fix !== null && hasPassed(fix.status);
  const together = !checks.some(isBlockingFailure) || mended ? 'passed' : 'failed';
  const checked: Wave = { ...wave, ...findings, together, checkRuns: checks, fix };
  const sameChecks = !commands || !now.commands || isDeepStrictEqual(commands, now.commands);
  if (checkedAt > 0 && checkedAt >= now.changedAt && sameChecks && !now.movedOn) return checked;
  if (now.commands) return history.baseline && now.changedAt > 0 ? { ...wave, together: 'due' } : wave;
  return checkedAt > 0 && (together === 'passed' || fix?.status === 'accepted') ? checked : wave;
}

/**
 * The proof of the final commit, or null if none is due. An unattended run always needs one. A job carried by
 * hand has one only once it has been asked for, as by Finish.
 */
export function deriveProof(
  state: State,
  commands: () => string[],
  history: History,
  context: DeriveContext,
): Wave | null {
  const last = history.waves.get(PROOF);
  if (
    !history.baseline ||
    !(history.run ?? last ?? state.activeChecks.includes(checksOfWave(PROOF))) ||
    !isReadyForProof(state)
  )
    return null;
  const changedAt = Math.max(1, history.lastCommitAt, ...[...history.tasks.values()].map(closedAt));
  const [head, proven] = [context.facts.head(), last?.findings.commit];
  const now = { changedAt, commands: commands(), movedOn: Boolean(head && proven && head !== proven) };
  const proof = withChecks(uncheckedWave(PROOF, []), now, history, context);
  // The review and its fix come first, so until then a proof is shown but never due.
  return proof.together === 'due' && !isBuiltAndReviewed(state) ? null : proof;
}

/** Marks a piece unproven if its check fails on the landed work, or if its work breaks another check. */
export function doubtBrokenPieces(state: State): void {
  for (const { checkRuns, culprits } of wavesAndProof(state).filter(
    ({ together, uncommitted }) => together === 'failed' && uncommitted.length === 0,
  )) {
    const failing = checkRuns.filter(isBlockingFailure).map(({ command }) => command);
    const since = culprits.length > 0 ? ` since ${listed(culprits.map(taskName))}` : '';
    for (const piece of piecesOf(state).filter(({ status }) => hasPassed(status))) {
      const own = piece.checks.filter((check) => failing.includes(check));
      if (own.length === 0 && !culprits.includes(piece.id)) continue;
      const doubt = culprits.includes(piece.id)
        ? `Its work breaks \`${listed(failing)}\`.`
        : `Its check fails on the landed work${since}: \`${listed(own)}\`.`;
      piece.doubts = [...piece.doubts, doubt];
      piece.status = 'unproven';
      piece.note = piece.doubts.join(' ');
    }
  }
}
