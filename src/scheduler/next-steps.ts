// Turns the due work into buttons. The first is the board's main button, and "Next:" on the command line.
import { approveStep, grantSteps, NEXT_WAVE } from '../model/display/shared-steps';
import type { Step, Verb } from '../model/intent';
import { CONFIG } from '../model/job';
import { isAnyBusy, isFinished, isWorkerAtWork, tasksOf } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isStuck, type State, type Task } from '../model/state';
import { runStep } from '../rules/palette-steps';
import { offered } from '../rules/rulebook';
import { dueWork, type DueWork } from './due-work';

/** The steps that would move the job on, the most pressing first. Empty while it is busy or once finished. */
export function nextSteps(state: State): Step[] {
  if (isLive(state.run) || (state.planner && isBusy(state.planner.status))) return [];
  const goOn =
    state.awaitsRun && (state.kind !== 'none' || state.awaitsPlan) && !isFinished(state)
      ? [runStep(state)]
      : [];
  const newJob: Step[] = state.kind === 'none' ? [{ verb: 'new-job', label: 'New job' }] : [];
  const due = dueWork(state).flatMap((work) => stepsFor(state, work));
  return [...offered(state, goOn), ...due, ...offered(state, newJob)];
}

function stepsFor(state: State, work: DueWork): Step[] {
  const among = ({ steps }: { steps: Step[] }, verb: Verb): Step[] =>
    steps.filter((step) => step.verb === verb);
  switch (work.kind) {
    case 'attend':
      return work.optional ? [] : pressingStep(state, work.task);
    case 'commit':
      // A task that waits for an older commit offers that one instead. Skip it here: it has its own entry.
      return work.optional ? [] : among(work.task, 'commit').filter(({ task }) => task === work.task.id);
    case 'verify':
      return work.optional ? [] : among(work.task, 'check');
    case 'start':
      return among(work.task, 'start');
    case 'check-wave':
    case 'recheck-wave':
      return among(work.wave, 'check-wave');
    case 'fix-wave':
      return among(work.wave, 'fix-wave');
    case 'review':
    case 'review-again':
      return among(work.review.task, 'review');
    case 'fix':
      return among(work.review.task, 'fix');
    case 'await-review':
      return [];
    case 'approve':
      return [approveStep(work.approval)];
    case 'correct': {
      const { file, line } = work;
      const label = file === CONFIG ? 'Correct the settings' : line ? 'Correct the plan' : 'Open the plan';
      return [{ verb: 'show-file', label, paths: [file], line }];
    }
    case 'plan':
      return offered(state, [state.awaitsRevision ? { ...NEXT_WAVE, label: 'Revise the plan' } : NEXT_WAVE]);
  }
}

/** The one step for a task that needs the person. None while its way forward must wait for another worker. */
export function pressingStep(state: State, task: Task): Step[] {
  const [[refused], [stray]] = [task.refused, task.strays];
  if (stray) return [{ verb: 'show-diff', task: task.id, paths: [stray.path], label: 'Show stray' }];
  if (!isStuck(task.status)) return refused ? grantSteps(task, refused) : [];
  const leading = task.steps.find(({ leads }) => leads);
  if (leading) return [leading];
  return isAnyBusy(state) || tasksOf(state).some(isWorkerAtWork) ? [] : task.steps.slice(0, 1);
}
