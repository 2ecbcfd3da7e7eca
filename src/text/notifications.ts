import { belongsTo, oneLine, taskSubject } from '../model/display/format';
import { grantSteps } from '../model/display/shared-steps';
import { STATUS_STYLES } from '../model/display/status-style';
import { outcomeOf, verdictOf } from '../model/display/summary';
import type { Step } from '../model/intent';
import { allThatNeedsYou, isFinished, tasksOf } from '../model/queries';
import { isLive } from '../model/run';
import { isBusy, isStuck, type State } from '../model/state';
import type { TaskId } from '../model/task-id';
import { pressingStep } from '../scheduler/next-steps';

/** Something worth interrupting a person for. */
export interface Notification {
  text: string;
  needsYou: boolean;
  step?: Step;
  task?: TaskId;
}

/** The notifications for a change of state: what newly needs the person, a verdict, or a run's end. */
export function notificationsBetween(before: State, now: State): Notification[] {
  if (isLive(before.run) && !isLive(now.run)) {
    return [
      {
        text: outcomeOf(now, isFinished(now)).slice(0, 2).join(' '),
        needsYou: false,
        step: { verb: 'show-report', label: 'Show report' },
      },
    ];
  }
  const known = new Map(tasksOf(before).map((task) => [task.id, task]));
  const { tasks, others } = allThatNeedsYou(now);
  const ofTasks = tasks.flatMap((task): Notification[] => {
    const [was, name] = [known.get(task.id), taskSubject(task.id)];
    const refusal = task.refused.find(({ path }) => !was?.refused.some((other) => other.path === path));
    if (refusal)
      return [
        {
          text: `${name} wants to change ${refusal.path}, which ${belongsTo(refusal.owners)}.`,
          needsYou: true,
          task: task.id,
          step: grantSteps(task, refusal)[0],
        },
      ];
    // Do not notify the person of what they did themselves, such as a stop or a change to the plan.
    const fromWork =
      was && (isBusy(was.status) || was.handled) && task.interruption !== 'stopped' && !task.handedOff;
    if (!fromWork || !isStuck(task.status) || task.refused.length > 0) return [];
    return [
      {
        text: `${name}: ${STATUS_STYLES[task.status].words.toLowerCase()}. ${oneLine(task.note, 160)}`,
        needsYou: true,
        task: task.id,
        step: pressingStep(now, task)[0],
      },
    ];
  });
  const parkedByUser = tasksOf(now).filter((task) => task.parkedByUser);
  const waiting = others.filter(
    ({ item, task }) =>
      !before.waiting.some((other) => other.item === item) && !parkedByUser.some(({ id }) => id === task),
  );
  const verdicts = now.reviews.filter(
    ({ id, answer }) =>
      answer &&
      !isLive(now.run) &&
      answer.text !== before.reviews.find((review) => review.id === id)?.answer?.text,
  );
  return [
    ...ofTasks,
    ...waiting.map(({ task, text }) => ({
      text: `${task ? `${taskSubject(task)}: ` : ''}${oneLine(text, 160)}`,
      needsYou: true,
    })),
    ...verdicts.map((review): Notification => ({
      text: `${review.task.title}: ${verdictOf(review)}.`,
      needsYou: false,
      task: review.task.id,
      step: { verb: 'show-verdict', task: review.task.id, label: 'Show verdict' },
    })),
  ];
}
