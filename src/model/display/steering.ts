// The words for what the person has steered.
import { earlierRoundsOf } from '../queries';
import { type State, type Task, isDone } from '../state';
import { type Steering, type Steered, REVISION_KINDS } from '../steering';
import { taskName } from '../task-id';
import { capitalised, listed, taskSubject } from './format';

export function steeringTitle({ kind, task }: Steering): string {
  const name = task ? taskName(task) : 'the job';
  return {
    tell: `You told ${name}`,
    redo: `You reopened ${name}`,
    edit: `You edited the prompt of ${name}`,
    change: 'You changed the goal',
    drop: `You dropped ${name}`,
    'follow-up': 'You followed up a finished job',
    update: 'You updated the job',
  }[kind];
}

/** What came of it for the plan. Null if the planner had no part in it. */
export function revisionWords({ before, revision }: Steered): string | null {
  if (!before) return null;
  if (!revision) return 'The planner has yet to revise the plan.';
  const parts = REVISION_KINDS.filter((kind) => revision[kind].length > 0).map(
    (kind) => `${kind} ${listed(revision[kind], 20)}`,
  );
  const done =
    parts.length > 0
      ? `The planner ${parts.join('; ')}.`
      : 'The planner has taken it in, and changed no piece.';
  return [done, ...revision.troubles].join(' ');
}

/** The sentence that leads to the question about a dropped piece's work. Null if it has none. */
export function workToDrop(state: State, task: Task): string | null {
  const files = [task, ...earlierRoundsOf(state, task.id)].flatMap((each) =>
    each.files.map(({ path }) => path),
  );
  const kind = isDone(task.status) ? 'finished' : 'unfinished';
  return files.length > 0
    ? `${taskSubject(task.id)} has ${kind} work in ${listed([...new Set(files)])}.`
    : null;
}

export const mayNeedWords = (needing: Task[]): string =>
  `${capitalised(
    listed(
      needing.map(({ id }) => taskName(id)),
      8,
    ),
  )} may need it.`;

export const updateWords = (branch = 'the default branch'): string =>
  `What has landed on ${branch} is merged into the job's branch. A run then proves the job again, and has any conflict or failure fixed.`;

export const discardWords = (name: string): string =>
  `The folder of ${name} is removed. Its branch stays, and git keeps whatever no commit holds.`;
