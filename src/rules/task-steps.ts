import type { Step, Verb } from '../model/intent';
import { awaitsCommit, PROOF, tasksOf, wantsFix, wavesAndProof, worksOnFiles } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isDone, isStuck, type ReviewState, type State, type Task, type Wave } from '../model/state';

export const NEXT_WAVE: Step = { verb: 'next-wave', label: 'Next wave' };

/** Gives each task and wave the steps that make sense for it now. */
export function addSteps(state: State): State {
  for (const task of tasksOf(state)) task.steps = task.handled ? stepsInRun(task) : taskSteps(task);
  for (const fix of state.earlierFixes)
    fix.steps = fix.steps.filter(({ verb }) => verb !== 'check' || !isDone(fix.status));
  const live = isLive(state.run);
  const looks = ({ verb }: Step): boolean => !live || verb.startsWith('show-');
  for (const review of state.reviews) review.task.steps.unshift(...reviewSteps(review).filter(looks));
  for (const wave of wavesAndProof(state)) wave.steps = waveSteps(wave, state).filter(looks);
  return state;
}

/** The run takes the next step itself, so a person can only look, take the worker over, or stop it. */
function stepsInRun(task: Task): Step[] {
  const own = taskSteps(task).filter(
    ({ verb }) => verb === 'stop' || (verb.startsWith('show-') && verb !== 'show-chat'),
  );
  const takeOver = task.status === 'running' && worksOnFiles(task) && task.attempts.at(-1)?.ranOn !== 'codex';
  return takeOver ? [{ verb: 'take-over', task: task.id, label: 'Take over' }, ...own] : own;
}

function taskSteps(task: Task): Step[] {
  if (task.status === 'waiting') return [];
  const step = (verb: Verb, label: string): Step => ({ verb, label, task: task.id });
  const when = (condition: unknown, ...steps: Step[]): Step[] => (condition ? steps : []);
  const works = worksOnFiles(task);
  const started = task.attempts.length > 0;

  const chat = when(task.session?.mode === 'chat', step('show-chat', 'Show chat'));
  const stop = step('stop', 'Stop');
  // An open chat is simply talked to; one that Brigade cannot show has to be stopped first.
  const resume = step('resume', task.handedOff ? 'Continue afresh' : started ? 'Resume' : 'Start again');
  const carryOn = task.session && !task.handedOff ? [...chat, stop] : [resume];
  const handOff = when(works && task.context && task.session?.mode === 'chat', step('hand-off', 'Hand off'));
  const [urgentHandOff, laterHandOff] = task.context?.full ? [handOff, []] : [[], handOff];
  const output = when(task.checkRuns.length > 0, step('show-output', 'Output'));
  const check = when(works, step('check', task.checkRuns.length > 0 ? 'Check again' : 'Check now'));
  const accept = when(works, step('accept', 'Accept anyway'));
  const usePlan = when(task.planChanged, step('use-plan', 'Use the changed plan'));
  const changes = when(task.files.length > 0, step('show-changes', 'Show changes'));
  const commit = [
    step('commit', task.role === 'fix' ? 'Commit fix' : 'Commit piece'),
    step('edit-commit', 'Commit with message…'),
  ];
  const undo = when(task.role === 'piece' && started, step('undo', 'Undo piece'));

  switch (task.status) {
    case 'ready':
      return when(task.role === 'piece', step('start', 'Start piece'));
    case 'running':
      return [...urgentHandOff, ...chat, stop, ...changes, ...laterHandOff];
    case 'checking':
      return [...chat, stop];
    case 'needs-you':
      return [
        ...chat,
        ...urgentHandOff,
        ...check,
        ...when(task.session, stop),
        ...accept,
        ...usePlan,
        ...changes,
        ...laterHandOff,
      ];
    case 'interrupted':
    case 'blocked':
      return [...usePlan, ...carryOn, ...check, ...output, ...accept, ...changes, ...undo];
    case 'failed': {
      const retry = task.nextModel
        ? [step('retry', `Retry on ${task.nextModel}`)]
        : when(task.role === 'piece', { ...NEXT_WAVE, label: 'Re-plan' });
      return [
        ...retry,
        ...when(task.refusedByHook, ...commit),
        ...output,
        ...usePlan,
        ...check,
        ...accept,
        ...changes,
        ...undo,
      ];
    }
    case 'check-broken':
      return [
        ...usePlan,
        step('edit-check', 'Edit check'),
        ...output,
        ...when(task.checks.length > 0, ...check, ...when(!task.session, ...carryOn)),
        ...accept,
        ...changes,
        ...undo,
      ];
    case 'conflict':
      return [step('redo', 'Redo on the current tree'), step('check', 'Land again'), ...changes, ...undo];
    case 'reported':
      return when(works, step('check', 'Verify'));
    case 'unproven':
      return [
        ...changes,
        step('edit-check', 'Edit check'),
        ...when(awaitsCommit(task), ...commit),
        ...check,
        ...output,
        ...when(task.hasChange, ...undo),
      ];
    case 'verified':
    case 'accepted':
      return [
        ...when(task.changedSince.length > 0 || task.status === 'accepted', step('check', 'Verify')),
        ...changes,
        ...when(awaitsCommit(task), ...commit),
        ...output,
        ...when(task.hasChange, ...undo),
      ];
  }
}

function reviewSteps(review: ReviewState): Step[] {
  const { task, answer, fix } = review;
  const step = (verb: Verb, label: string): Step => ({ verb, label, task: task.id });
  if (task.status === 'ready') return [step('review', 'Start review')];
  if (task.status !== 'reported') return answer ? [step('show-verdict', 'Earlier verdict')] : [];
  const again = fix && isBusy(fix.status) ? [] : [step('review', 'Review again')];
  if (!answer) return again;
  const toFix = wantsFix(review) && !fix ? [step('fix', `Run fix on ${answer.fixModel ?? 'sonnet'}`)] : [];
  return [step('show-verdict', 'Show verdict'), ...toFix, ...again];
}

function waveSteps({ number: wave, pieces, together, fix, uncommitted }: Wave, state: State): Step[] {
  const check: Step = {
    verb: 'check-wave',
    label: wave === PROOF ? 'Prove the commit' : 'Check together',
    wave,
  };
  const loose = wave === PROOF && tasksOf(state).find(awaitsCommit);
  if (together === 'due') return loose ? loose.steps.filter(({ verb }) => verb === 'commit') : [check];
  if (together === 'failed' && !fix) {
    const output: Step = { verb: 'show-output', label: 'Output', wave };
    // No worker can commit the user's own changes.
    return uncommitted.length > 0
      ? [check, output]
      : [{ verb: 'fix-wave', label: 'Run fix', wave }, output, check];
  }
  // The person may mend by hand what the fix could not.
  if (together === 'failed' && fix && isStuck(fix.status)) return [check];
  const ready = pieces.filter(({ status }) => status === 'ready');
  return ready.length > 1 ? [{ verb: 'start-wave', label: 'Start wave', wave }] : [];
}
