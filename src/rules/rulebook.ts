// Decides whether an intent is allowed, and if not, why. Buttons, commands, the scheduler and the actions all
// ask here. What only git or the machine can tell, such as a merge conflict, is left to the action.
import type { Intent, Step, Verb } from '../model/intent';
import type { PieceChange } from '../model/job';
import { configTrouble, inPlannersWay, isWorkerAtWork, tasksOf } from '../model/queries';
import { APPROVALS } from '../model/route';
import { isLive } from '../model/run';
import { isBusy, type State, type Task } from '../model/state';
import { PLANNER, taskName, taskRef } from '../model/task-id';
import { stillChecking, needsNoConflicts, mayUpdate, mayCheckOut, needsIdleFolder } from './folder-rules';
import {
  type IndexedState,
  needsCheckableWave,
  needsGoodConfig,
  needsJob,
  needsNoRun,
  notNow,
  type Objection,
  type Ruling,
  stillAtWork,
  withTask,
  withWave,
  wrongRequest,
} from './ruling';
import {
  mayAnswer,
  mayFixReview,
  mayFixWave,
  mayHandOff,
  mayPlanNewJob,
  mayReview,
  mayStart,
  mayStartWave,
  mayTakeOver,
} from './session-rules';
import { mayTell, mayChangeGoal, mayDrop, mayReopen } from './steering-rules';
import {
  mayAccept,
  mayAddDefect,
  mayChange,
  mayCheck,
  mayCheckWave,
  mayClaimStrays,
  mayCommit,
  mayRestore,
  mayRevert,
  mayUndo,
  mayUsePlan,
} from './work-rules';

/** The verbs that start a session or a check. They are refused while `config.json` has an error. */
const STARTS_SOMETHING = new Set<Verb>([
  ...(['new-job', 'split', 'next-wave', 'run', 'start', 'start-wave', 'retry', 'resume', 'redo'] as const),
  ...(['review', 'fix', 'fix-wave', 'check', 'check-wave', 'hand-off', 'take-over', 'answer'] as const),
  // These run setup, or the wave's checks, afterwards.
  ...(['accept', 'undo', 'drop', 'update'] as const),
  ...(['change', 'reopen'] as const),
]);

export function rule(state: State, intent: Intent): Ruling {
  const indexed = indexOf(state);
  const objection =
    (STARTS_SOMETHING.has(intent.verb) ? needsGoodConfig(indexed) : null) ?? objectionTo(indexed, intent);
  return objection ?? { kind: 'allowed' };
}

/** The steps that may be taken now, at once or after one question to the person. */
export function offered(state: State, steps: Step[]): Step[] {
  return steps.flatMap((step) => {
    const ruling = rule(state, step);
    if (ruling.kind === 'allowed') return step;
    return ruling.offer ? { ...step, asksFirst: ruling.offer } : [];
  });
}

function objectionTo(state: IndexedState, intent: Intent): Objection {
  const onTask = (rule: (task: Task) => Objection): Objection => withTask(state, intent.task, rule);
  const onTaskOrChecks = (rule: (task: Task) => Objection): Objection => {
    const ref = intent.task && taskRef(intent.task);
    if (ref?.kind === 'wave-checks') return needsCheckableWave(state, ref.wave);
    return ref?.kind === 'baseline' ? null : onTask(rule);
  };
  const onChange = (change: PieceChange): Objection =>
    onTask((task) => mayChange(state, task, change, intent.move));
  switch (intent.verb) {
    case 'new-job':
    case 'split':
      return mayPlanNewJob(state, intent);
    case 'next-wave':
      return needsJob(state) ?? needsNoRun(state) ?? stillAtWork(inPlannersWay(state));
    case 'finish':
      return (
        needsJob(state) ??
        needsNoRun(state) ??
        stillAtWork(state.busy) ??
        stillChecking(state) ??
        needsNoConflicts(state)
      );
    case 'start':
    case 'retry':
    case 'resume':
    case 'redo':
      // A run starts the planner even when the state has no planner task, so it is not looked up.
      if (intent.task === PLANNER && isLive(state.run)) return stillAtWork(inPlannersWay(state));
      return onTask((task) => mayStart(state, task, intent));
    case 'start-wave':
      return withWave(state, intent.wave, (wave) => mayStartWave(state, wave));
    case 'review':
      return mayReview(state, intent.task);
    case 'fix':
      return mayFixReview(state, intent);
    case 'fix-wave':
      return withWave(state, intent.wave, (wave) => mayFixWave(state, wave, intent));
    case 'take-over':
      return onTask((task) => mayTakeOver(state, task));
    case 'hand-off':
      return onTask((task) => mayHandOff(state, task));
    case 'answer':
      return onTask((task) => mayAnswer(state, task, intent));
    case 'tell':
      // The planner has no task until it has begun.
      if (intent.task === PLANNER && !state.planner)
        return notNow('The planner is not at work. "brigade change" amends the goal.');
      return onTask((task) => mayTell(task, intent));
    case 'change':
      return mayChangeGoal(state, intent);
    case 'drop':
      return onTask((task) => mayDrop(state, task));
    case 'reopen':
      return onTask((task) => mayReopen(state, task, intent));
    case 'update':
      return mayUpdate(state);
    case 'check-out':
      // With `item`, it is about a finished job.
      return intent.item ? null : mayCheckOut(state);
    case 'discard':
      return needsIdleFolder(state);
    case 'stop':
      return onTaskOrChecks(() => null);
    case 'unpark':
      return isLive(state.run) ? onTaskOrChecks(mayUnpark) : NO_RUN;
    case 'check':
      return onTask(mayCheck);
    case 'check-wave':
      return mayCheckWave(state, intent.wave);
    case 'set':
      return onChange(intent.change ?? {});
    case 'grant':
      return onChange({ grant: intent.paths });
    // These three ask the person what to change, and then become `set`.
    case 'edit-model':
      return onChange({ model: 'opus' });
    case 'edit-owns':
      return onChange({ owns: [] });
    case 'edit-check':
      return onChange({ checks: [] });
    case 'use-plan':
      return onTask((task) => mayUsePlan(state, task));
    case 'accept':
      return onTask(mayAccept);
    case 'revert':
      return onTask(mayRevert);
    case 'restore':
      return onTask((task) => mayRestore(task, intent.paths));
    case 'mine':
      return onTask((task) => mayClaimStrays(task, intent.paths));
    case 'commit':
    case 'edit-commit':
      // A job done in one session is committed as the planner's work. The state has no planner task by then.
      if (intent.task === PLANNER && state.kind === 'unsplit') return null;
      return onTask((task) => mayCommit(task, intent.text));
    case 'undo':
      return onTask(mayUndo);
    case 'approve':
      if (!APPROVALS.some((approval) => approval === intent.item))
        return wrongRequest('Say what to approve: ship or destructive.');
      return needsJob(state);
    case 'lift-hold':
      return needsJob(state) ?? mayLiftHold(state, intent.item);
    case 'add-defect':
      return mayAddDefect(state, intent);
    case 'run':
      // A new goal can get a folder of its own.
      return intent.text === undefined ? needsNoRun(state) : null;
    case 'pause':
    case 'continue':
    case 'stop-run':
      return isLive(state.run) ? null : NO_RUN;
    case 'dismiss':
    case 'keep':
    case 'show-chat':
    case 'show-output':
    case 'show-changes':
    case 'show-diff':
    case 'show-verdict':
    case 'show-file':
    case 'show-report':
    case 'show-job':
    case 'show-window':
    case 'follow-up':
    case 'take-comments':
      return null;
  }
}

const NO_RUN = notNow('No unattended run is going on.');

function mayLiftHold({ gates }: State, item: string | undefined): Objection {
  if (!APPROVALS.some((approval) => approval === item))
    return wrongRequest('Name the hold: ship or destructive.');
  const gate = gates.find(({ approval }) => approval === item);
  if (!gate) return notNow('The job has no such hold.');
  return gate.mayBeWrong ? null : notNow('A piece of the plan ships. Approve that, or take the piece out.');
}

function mayUnpark({ id, parkedByUser }: Task): Objection {
  return parkedByUser ? null : notNow(`You have not parked ${taskName(id)}.`);
}

const indexes = new WeakMap<State, IndexedState>();

function indexOf(state: State): IndexedState {
  const known = indexes.get(state);
  if (known) return known;
  const tasks = tasksOf(state);
  const indexed: IndexedState = {
    ...state,
    // Reversed, so that the first of two rows with the same id wins.
    tasks: new Map(tasks.toReversed().map((task) => [task.id, task])),
    workers: tasks.filter(isWorkerAtWork),
    busy: tasks.find(({ status }) => isBusy(status)),
    configTrouble: configTrouble(state),
  };
  indexes.set(state, indexed);
  return indexed;
}
