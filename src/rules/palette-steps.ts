import { listed, oneLine, taskSubject } from '../model/display/format';
import { answerStep, dismissStep, grantSteps, NEXT_WAVE, straySteps } from '../model/display/shared-steps';
import { heading, waveName } from '../model/display/status-style';
import type { Step, Verb } from '../model/intent';
import { finalReview, isBuilt, isFinished, takesAnswer, tasksOf, wavesAndProof } from '../model/queries';
import { isLive } from '../model/run';
import type { ReviewState, State, Task } from '../model/state';
import { offered } from './rulebook';

/** A step, with what it acts on in a few words. */
export interface PaletteStep {
  step: Step;
  about: string;
}

/** What can be done with the job as a whole. */
export function jobSteps(state: State): Step[] {
  const step = (verb: Verb, label: string): Step => ({ verb, label });
  const { run, kind } = state;
  if (run && isLive(run)) {
    if (run.status === 'stopping') return [];
    return [
      run.status === 'paused' ? step('continue', 'Continue run') : step('pause', 'Pause'),
      step('stop-run', 'Stop run'),
    ];
  }
  if (kind === 'none') return offered(state, run && state.awaitsPlan ? [runStep(state)] : []);
  const split: Step[] = kind === 'unsplit' ? [{ ...step('split', 'Split anyway'), secondary: true }] : [];
  if (isFinished(state))
    return offered(state, [step('finish', 'Finish job'), step('new-job', 'New job'), ...split]);
  // The person may judge a small change of their own after the review for themselves.
  const finish: Step[] =
    isBuilt(state) && finalReview(state)?.outdated
      ? [{ ...step('finish', 'Finish job'), secondary: true }]
      : [];
  return offered(state, [runStep(state), ...(kind === 'planned' ? [NEXT_WAVE] : split), ...finish]);
}

/** The steps that change the job's goal, or say what becomes of its folder. */
export function steeringSteps(state: State): Step[] {
  const ofFolder: Step[] = [
    { verb: 'update', label: 'Update from main' },
    { verb: 'check-out', label: 'Check out here' },
    { verb: 'show-window', label: 'Open in new window' },
    { verb: 'discard', label: 'Discard' },
  ];
  return offered(state, [
    { verb: 'change', label: 'Change the goal' },
    ...(state.hasOwnFolder ? ofFolder : []),
  ]);
}

export const runStep = ({ run }: State): Step => ({
  verb: 'run',
  label: run ? 'Go on unattended' : 'Run unattended',
});

/** Every step that a person could take now, wherever its button is. */
export function paletteSteps(state: State): PaletteStep[] {
  const ofTask = (task: Task): PaletteStep[] => {
    const step = (verb: Verb, label: string): Step => ({ verb, label, task: task.id });
    const name = task.role === 'piece' ? `Piece ${heading(task)}` : taskSubject(task.id);
    const strays = task.strays.slice(0, 50).map(({ path }) => path);
    const linked = (verb: Verb, label: string): Step | false =>
      task.allows.includes(verb) && step(verb, label);
    const steps = [
      ...task.steps,
      linked('edit-model', 'Change model'),
      linked('edit-owns', 'Change files'),
      linked('edit-check', 'Change check'),
      linked('tell', 'Tell'),
      linked('reopen', 'Redo'),
      linked('drop', 'Drop'),
      linked('restore', 'Undo revert'),
      takesAnswer(task, state) && answerStep(task),
    ].filter(
      (each, at, all): each is Step =>
        each !== false && all.findIndex((other) => other && other.verb === each.verb) === at,
    );
    const ofPaths = [
      ...(strays.length > 1
        ? straySteps(
            task,
            task.strays.map(({ path }) => path),
          )
        : []),
      ...strays.flatMap((path) => straySteps(task, [path])),
      ...task.refused.flatMap((refused) => grantSteps(task, refused)),
    ];
    return [
      ...steps.map((each) => ({ step: each, about: name })),
      ...offered(state, ofPaths).map((each) => ({
        step: each,
        about: `${name}: ${listed(each.paths ?? [])}`,
      })),
    ];
  };
  const ofDefects = (review: ReviewState): PaletteStep[] =>
    (review.fix ? [] : (review.answer?.defects ?? [])).map(({ item, dismissed, text }) => ({
      step: dismissStep(item, dismissed),
      about: oneLine(text, 100),
    }));
  return [
    ...[...jobSteps(state), ...steeringSteps(state)].map((step) => ({ step, about: state.goal })),
    ...state.project.steps.map((step) => ({ step, about: 'The project checks' })),
    ...tasksOf(state).flatMap(ofTask),
    ...wavesAndProof(state).flatMap(({ number, steps }) =>
      steps.map((step) => ({ step, about: waveName(number) })),
    ),
    ...state.waiting.flatMap(({ steps, text }) =>
      steps
        .filter(({ task, wave }) => !task && wave === undefined)
        .map((step) => ({ step, about: oneLine(text, 100) })),
    ),
    ...state.reviews.flatMap(ofDefects),
  ];
}
