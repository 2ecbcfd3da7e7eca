// What the report, the board and the command line say of the checks that belong to no single piece.
import type { CheckRun } from '../events';
import { isBlockingFailure, tasksOf, wavesAndProof } from '../queries';
import type { State, Wave } from '../state';
import { PROOF, taskName, WHOLE_JOB } from '../task-id';
import { count, listed, oneLine, taskSubject } from './format';
import { waveName } from './status-style';

const commandsOf = (runs: CheckRun[]): string => listed([...new Set(runs.map(({ command }) => command))]);

/** "passed", "failed with exit 1", … */
export function resultWords(run: CheckRun): string {
  if (run.exit === 0) return run.flaky ? 'passed on a second try (flaky)' : 'passed';
  if (run.alreadyRed) return 'fails as it does without the job';
  return run.timedOut ? 'ran out of time' : `failed with exit ${run.exit}`;
}

/** What is known of why a wave's checks, or the final commit's, fail. */
export function failureCauses({ culprits, ignored, uncommitted }: Wave): string[] {
  return [
    culprits.length > 0 && `It passes without the work of ${culprits.map(taskName).join(' or of ')}.`,
    ignored.length > 0 &&
      `Git ignores ${listed(ignored, 8)}, which the job made, so a fresh checkout lacks that.`,
    uncommitted.length > 0 &&
      `It passes with what you have not committed of ${listed(uncommitted, 8)}. Commit that, then prove it again.`,
  ].filter((cause) => cause !== false);
}

export function waveFailure(wave: Wave): string {
  if (wave.conflicts.length > 0) return `The update has left conflicts in ${listed(wave.conflicts, 8)}.`;
  const where = wave.number === PROOF ? 'in a fresh checkout' : 'with all its work in place';
  // A wave's culprits are left out, since their own cards say that they broke it.
  const causes = failureCauses(wave.number === PROOF ? wave : { ...wave, culprits: [] }).join(' ');
  return `${waveName(wave.number)} fails ${where}: ${commandsOf(wave.checkRuns.filter(isBlockingFailure))}${causes && `. ${causes}`}`;
}

/** Says whether the final commit is proven. Empty if the job has had neither a proof nor a run. */
export function proofWords({ proof, run, project, waiting }: State): string {
  if (proof?.together === 'failed') return `Not proven. ${waveFailure(proof).replace(/\.?$/, '.')}`;
  if (proof?.together !== 'passed')
    return (proof ?? run) ? 'Not proven: the final commit has not been checked.' : '';
  const runs = proof.checkRuns;
  const [red, local, withoutRecord] = [
    runs.filter(({ exit }) => exit !== 0),
    runs.filter(({ inCheckout, exit }) => inCheckout && exit === 0),
    runs.filter((each) => each.withoutRecord),
  ];
  const fresh = runs.length - red.length - local.length;
  return [
    fresh > 0
      ? `Proven: ${count(fresh, 'check')} ${fresh === 1 ? 'passes' : 'pass'} in a fresh checkout of the final commit.`
      : 'No check could be run in a fresh checkout of the final commit.',
    local.length > 0 && `Passes only in your checkout: ${commandsOf(local)}.`,
    withoutRecord.length > 0 && `Passes only without .brigade/: ${commandsOf(withoutRecord)}.`,
    waiting.some(({ failsExitCode }) => failsExitCode) && 'But the job has weakened a check.',
    project.setupFails && 'Setup fails without the job too, so your installed dependencies were used.',
    project.overruled.length > 0 &&
      `Left out, as you overruled it: ${listed([...new Set(project.overruled)])}.`,
    red.length > 0 && `Red without the job too: ${commandsOf(red)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function flakyChecks(state: State): string[] {
  const runs = [...tasksOf(state), ...wavesAndProof(state)].flatMap(({ checkRuns }) => checkRuns);
  const flaky = [...(state.project.before ?? []), ...runs].filter((run) => run.flaky);
  return [...new Set(flaky.map(({ command }) => command))];
}

/** Notes on the checks besides their results: already failing, flaky, refused, or no worktrees. */
export function checkNotes(state: State): string[] {
  const { before, refused, noWorktrees } = state.project;
  const red = (before ?? []).filter(({ exit }) => exit !== 0);
  const flaky = flakyChecks(state);
  return [
    red.length > 0 && `Already red before the job, and not held against it: ${commandsOf(red)}`,
    flaky.length > 0 && `Flaky, as it failed and then passed on the same files: ${listed(flaky, 8)}`,
    refused.length > 0 && `Not run, because the command guard refuses it: ${listed(refused, 8)}`,
    noWorktrees && `Pieces work in your checkout, one at a time. ${oneLine(noWorktrees, 500)}`,
  ].filter((note) => typeof note === 'string');
}

/** The doubts, or the remarks, of every piece and fix, and of a job that was done in one session. */
export function findingsOfJob(state: State, kind: 'doubts' | 'remarks'): { who: string; text: string }[] {
  const whole = state.waves.filter(({ number }) => number === WHOLE_JOB);
  return [
    ...whole.flatMap((wave) => wave[kind].map((text) => ({ who: waveName(WHOLE_JOB), text }))),
    ...tasksOf(state).flatMap((task) => task[kind].map((text) => ({ who: taskSubject(task.id), text }))),
  ];
}
