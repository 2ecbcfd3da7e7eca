// Chooses the buttons of each task and wave, and their order. The rulebook decides which are allowed.
import { NEXT_WAVE } from '../model/display/shared-steps';
import type { Step, Verb } from '../model/intent';
import { awaitsCommit, commitQueue, switchedModel, tasksOf, wavesAndProof } from '../model/queries';
import { isLive } from '../model/run';
import {
  isBusy,
  isDone,
  isStuck,
  isUnderWay,
  type ReviewState,
  type State,
  type Task,
  type Wave,
} from '../model/state';
import { BASELINE, checksOfWave, isFix, isSuperseded, PROOF, type TaskId, taskName } from '../model/task-id';
import { reviewFixModel } from './fix-model';
import { offered, rule } from './rulebook';

/** Verbs that have a link or a box of their own on the board. */
const LINKED_VERBS: Verb[] = ['edit-model', 'edit-owns', 'edit-check', 'tell', 'drop'];
const LINKED_ONCE_STARTED: Verb[] = [...LINKED_VERBS, 'answer', 'restore', 'mine', 'reopen'];

/** Gives each task and wave the steps that make sense for it now. */
export function addSteps(state: State): void {
  const live = isLive(state.run);
  // A live run starts reviews, fixes and checks itself.
  const byHand = (steps: Step[]): Step[] => offered(state, live ? steps.filter(onlyShows) : steps);
  for (const task of tasksOf(state)) {
    const { id } = task;
    task.steps = offered(state, task.handled ? stepsInRun(state, task) : taskSteps(state, task));
    // Few callers ask for these, and in a large job they are most of the rulings.
    let allows: Verb[] | undefined;
    Object.defineProperty(task, 'allows', { get: () => (allows ??= linkedVerbs(state, task)) });
    for (const outside of [...task.strays, ...task.refused])
      outside.grantable =
        offered(state, [{ verb: 'grant', task: id, paths: [outside.path], label: '' }]).length > 0;
  }
  for (const fix of state.earlierWork)
    fix.steps = fix.steps.filter(({ verb }) => verb !== 'check' || !isDone(fix.status));
  for (const review of state.reviews) review.task.steps.unshift(...byHand(reviewSteps(review)));
  for (const wave of wavesAndProof(state)) wave.steps = byHand(waveSteps(state, wave));
  if (state.project.checking)
    state.project.steps = byHand([{ verb: 'stop', task: BASELINE, label: 'Stop checks' }]);
}

const linkedVerbs = (state: State, { id, status }: Task): Verb[] =>
  (isUnderWay(status) ? LINKED_ONCE_STARTED : LINKED_VERBS).filter(
    (verb) => rule(state, { verb, task: id }).kind === 'allowed',
  );

const onlyShows = ({ verb }: Step): boolean => verb.startsWith('show-');

export const unparkStep = (task: TaskId): Step => ({
  verb: 'unpark',
  task,
  label: 'Give back to the run',
  leads: true,
});

/** The steps of a task that a run handles. The person can only view it, take it over, stop it or park it. */
function stepsInRun(state: State, task: Task): Step[] {
  const { id, status } = task;
  const looks = taskSteps(state, task).filter((step) => onlyShows(step) && step.verb !== 'show-chat');
  if (!isBusy(status) && !task.session)
    return [...looks, { verb: 'stop', task: id, label: 'Park', secondary: true }];
  return [
    { verb: 'take-over', task: id, label: 'Take over' },
    { verb: 'stop', task: id, label: 'Stop' },
    ...looks,
  ];
}

function taskSteps(state: State, task: Task): Step[] {
  const steps = stepsByStatus(state, task);
  if (task.parkedByUser) return [unparkStep(task.id), ...steps];
  const [first, ...rest] = steps;
  const leads = task.status === 'ready' || isStuck(task.status) || first?.verb === 'hand-off';
  return first && leads ? [{ ...first, leads }, ...rest] : steps;
}

function stepsByStatus(state: State, task: Task): Step[] {
  if (task.status === 'waiting') return [];
  const step = (verb: Verb, label: string): Step => ({ verb, label, task: task.id });
  if (task.status === 'ready') return task.role === 'piece' ? [step('start', 'Start piece')] : [];
  const when = (condition: unknown, ...steps: Step[]): Step[] => (condition ? steps : []);

  const chat = when(task.session?.mode === 'chat', step('show-chat', 'Show chat'));
  const stop = step('stop', 'Stop');
  // An open chat needs no Resume, since the person can type in it. Any other session must be stopped first.
  const carryOn = task.session && !task.handedOff ? [...chat, stop] : [step('resume', resumeLabel(task))];
  const handOff = when(task.context && task.session?.mode === 'chat', step('hand-off', 'Hand off'));
  const [urgentHandOff, laterHandOff] = task.context?.full ? [handOff, []] : [[], handOff];
  const output = when(task.checkRuns.length > 0, step('show-output', 'Output'));
  const check = step('check', task.checkRuns.length > 0 ? 'Check again' : 'Check now');
  const accept = step('accept', 'Accept anyway');
  const usePlan = when(task.planChanged, step('use-plan', 'Use the changed plan'));
  const changes = when(task.files.length > 0, step('show-changes', 'Show changes'));
  const commit = task.refusedByHook || awaitsCommit(task) ? commitSteps(state, task) : [];
  const undo: Step = { ...step('undo', `Undo ${nounFor(task)}`), secondary: true };
  if (task.discarded && task.status === 'needs-you' && !task.session?.awaitsResult)
    return [{ ...undo, secondary: false }, accept, ...changes];
  // What a piece has left when its row is gone can only be taken out or kept.
  if (state.removed.includes(task) && isStuck(task.status) && !task.session)
    return [...changes, { ...undo, secondary: false }, accept];

  switch (task.status) {
    case 'running':
      return [...urgentHandOff, ...chat, stop, ...changes, ...laterHandOff];
    case 'checking':
      return [...chat, stop];
    case 'needs-you':
      return [
        ...chat,
        ...urgentHandOff,
        check,
        ...when(task.session, stop),
        accept,
        ...usePlan,
        ...changes,
        ...laterHandOff,
      ];
    case 'interrupted':
    case 'blocked':
      return [...usePlan, ...carryOn, check, ...output, accept, ...changes, undo];
    case 'failed': {
      const retry = task.nextModel
        ? [step('retry', `Retry on ${task.nextModel}`)]
        : when(task.role === 'piece', { ...NEXT_WAVE, label: 'Re-plan' });
      return [...retry, ...commit, ...output, ...usePlan, check, accept, ...changes, undo];
    }
    case 'check-broken':
      return [
        ...usePlan,
        step('edit-check', 'Edit check'),
        ...output,
        ...when(task.checks.length > 0, check, ...when(!task.session, ...carryOn)),
        accept,
        ...changes,
        undo,
      ];
    case 'conflict':
      return [step('redo', 'Redo on the current tree'), step('check', 'Land again'), ...changes, undo];
    case 'reported':
      return [step('check', 'Verify')];
    case 'unproven':
      return [
        ...changes,
        step('edit-check', 'Edit check'),
        ...commit,
        check,
        ...output,
        ...when(task.hasChange, undo),
      ];
    case 'verified':
    case 'accepted':
      return [
        ...when(task.changedSince.length > 0 || task.status === 'accepted', step('check', 'Verify')),
        ...changes,
        ...commit,
        ...output,
        ...when(task.hasChange, undo),
      ];
  }
}

const nounFor = ({ id }: Task): string => (isFix(id) ? 'fix' : isSuperseded(id) ? 'round' : 'piece');

function resumeLabel(task: Task): string {
  const [label, model] = [task.handedOff ? 'Continue afresh' : 'Resume', switchedModel(task)];
  return task.attempts.length === 0 ? 'Start again' : model ? `${label} on ${model}` : label;
}

/** The task's commit steps. If older uncommitted work shares a file with it, offers to commit that first. */
function commitSteps(state: State, task: Task): Step[] {
  const first = commitBefore(state, task);
  if (first) {
    const oldest = commitSteps(state, first).filter(({ verb }) => verb === 'commit');
    return oldest.map((step) => ({ ...step, label: `Commit ${taskName(step.task ?? first.id)} first` }));
  }
  return [
    { verb: 'commit', task: task.id, label: `Commit ${nounFor(task)}` },
    { verb: 'edit-commit', task: task.id, label: 'Commit with message…', secondary: true },
  ];
}

function commitBefore(state: State, { files, workAt }: Task): Task | undefined {
  const paths = new Set(files.map(({ path }) => path));
  return commitQueue(state).find(
    (other) => other.workAt < workAt && other.files.some(({ path }) => paths.has(path)),
  );
}

function reviewSteps(review: ReviewState): Step[] {
  const { task, answer, fix } = review;
  const step = (verb: Verb, label: string): Step => ({ verb, label, task: task.id });
  if (task.status === 'ready') return [{ ...step('review', 'Start review'), leads: true }];
  if (task.status !== 'reported') return answer ? [step('show-verdict', 'Earlier verdict')] : [];
  if (!answer) return [step('review', 'Review again')];
  const toFix = fix ? [] : [step('fix', `Run fix on ${reviewFixModel(review)}`)];
  return [step('show-verdict', 'Show verdict'), ...toFix, step('review', 'Review again')];
}

function waveSteps(state: State, { number: wave, pieces, together, fix, uncommitted }: Wave): Step[] {
  const check: Step = {
    verb: 'check-wave',
    label: wave === PROOF ? 'Prove the commit' : 'Check together',
    wave,
  };
  if (state.activeChecks.includes(checksOfWave(wave)))
    return [{ verb: 'stop', task: checksOfWave(wave), label: 'Stop checks' }];
  if (together === 'due') {
    const loose = wave === PROOF ? commitQueue(state)[0] : undefined;
    return loose ? loose.steps.filter(({ verb }) => verb === 'commit') : [check];
  }
  if (together === 'failed' && !fix) {
    const output: Step = { verb: 'show-output', label: 'Output', wave };
    // The cause is the user's uncommitted changes, which no worker can commit, so no fix is offered.
    return uncommitted.length > 0
      ? [check, output]
      : [{ verb: 'fix-wave', label: 'Run fix', wave }, output, check];
  }
  // The person may repair by hand what the fix could not, so offer to check again.
  if (together === 'failed' && fix && isStuck(fix.status)) return [check];
  const ready = pieces.filter(({ status }) => status === 'ready');
  return ready.length > 1 ? [{ verb: 'start-wave', label: 'Start wave', wave }] : [];
}
