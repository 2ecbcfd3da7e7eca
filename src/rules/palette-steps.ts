import { listed, oneLine, taskSubject } from '../model/display/format';
import { answerStep, dismissStep, grantStep, straySteps } from '../model/display/shared-steps';
import { heading, waveName } from '../model/display/status-style';
import type { Step, Verb } from '../model/intent';
import { takesAnswer, tasksOf, wavesAndProof, worksOnFiles } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, type ReviewState, type State, type Task } from '../model/state';
import { isFinished } from '../scheduler/next-steps';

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
  if (kind === 'none') return [];
  const idle = !tasksOf(state).some(({ status }) => isBusy(status));
  if (isFinished(state)) return idle ? [step('finish', 'Finish job'), step('new-job', 'New job')] : [];
  return [
    step('run', run ? 'Go on unattended' : 'Run unattended'),
    ...(idle && kind === 'planned' ? [step('next-wave', 'Next wave')] : []),
  ];
}

/** Every step that a person could take now, wherever its button is. */
export function paletteSteps(state: State): PaletteStep[] {
  const ofTask = (task: Task): PaletteStep[] => {
    const step = (verb: Verb, label: string, more: Partial<Step> = {}): Step => ({
      verb,
      label,
      task: task.id,
      ...more,
    });
    const name = task.role === 'piece' ? `Piece ${heading(task)}` : taskSubject(task.id);
    const strays = task.strays.slice(0, 50).map(({ path }) => path);
    const steps = [
      ...task.steps,
      task.role === 'piece' && step('edit-model', 'Change model'),
      worksOnFiles(task) && step('edit-owns', 'Change files'),
      worksOnFiles(task) && task.prompt !== null && step('edit-check', 'Change check'),
      task.reverted.length > 0 && step('restore', 'Undo revert'),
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
      ...task.refused.map(({ path }) => grantStep(task, path)),
    ];
    return [
      ...steps.map((each) => ({ step: each, about: name })),
      ...ofPaths.map((each) => ({ step: each, about: `${name}: ${listed(each.paths ?? [])}` })),
    ];
  };
  const ofDefects = (review: ReviewState): PaletteStep[] =>
    (review.fix ? [] : (review.answer?.defects ?? [])).map(({ item, dismissed, text }) => ({
      step: dismissStep(item, dismissed),
      about: oneLine(text, 100),
    }));
  return [
    ...jobSteps(state).map((step) => ({ step, about: state.goal })),
    ...(state.kind === 'unsplit' && !isLive(state.run)
      ? [{ step: { verb: 'split' as const, label: 'Split anyway' }, about: state.goal }]
      : []),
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
