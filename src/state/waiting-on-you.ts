import { approvalsOf, type History, parkingSince, taskHistory } from '../history/job-history';
import { digest } from '../model/digest';
import { waveFailure } from '../model/display/check-summary';
import { listed } from '../model/display/format';
import { gateWords } from '../model/display/holds';
import { approveStep, liftHoldStep } from '../model/display/shared-steps';
import type { Step } from '../model/intent';
import { isFinished, tasksOf, wavesAndProof } from '../model/queries';
import type { Approval } from '../model/route';
import { isLive } from '../model/run';
import { hasPassed, isBusy, isDone, type State, type Waiting } from '../model/state';
import { checksOfWave, isFix, PLANNER, type TaskId, taskRef } from '../model/task-id';
import { offered } from '../rules/rulebook';
import { unparkStep } from '../rules/task-steps';

const APPROVAL_FOR: Record<string, Approval | undefined> = {
  ship: 'ship-approved',
  destructive: 'destructive-approved',
};

/**
 * Lists what only the person can resolve: gates, failing waves, parked tasks, commits not made, weakened
 * checks, and what workers were refused.
 */
export function waitingOn(state: State, history: History): Waiting[] {
  const gates = state.gates.map((gate): Waiting => {
    const { approval, stages, mayBeWrong } = gate;
    return {
      item: approval,
      task: null,
      answerable: false,
      text: `${gateWords(gate)}${approval === 'ship-approved' ? '' : ` These stages wait: ${listed(stages)}.`}`,
      steps: [approveStep(approval), ...(mayBeWrong ? [liftHoldStep(approval)] : [])],
    };
  });
  const dismissible = (task: TaskId, text: string, steps: Step[] = []): Waiting => {
    const item = digest(`${task} ${text}`);
    return {
      item,
      task,
      text,
      answerable: false,
      steps: [...steps, { verb: 'dismiss', item, label: 'Dismiss' }],
    };
  };
  const tasks = new Map(tasksOf(state).map((task) => [task.id, task]));
  const ofTasks = [...history.tasks].flatMap(([id, { parked, commitFailed, committed }]): Waiting[] => {
    const commit = tasks.get(id)?.steps.filter(({ verb }) => verb === 'commit');
    // An earlier fix keeps its id until the next fix starts, so a parking under that id is the next fix's.
    const task = state.earlierWork.some((fix) => fix.id === id) ? undefined : tasks.get(id);
    if (commitFailed) return [dismissible(id, `Not committed: ${commitFailed.reason}`, commit)];
    if (committed?.left.length)
      return [
        dismissible(
          id,
          `Left out of its commit, as they hold changes of yours too: ${listed(committed.left, 10)}`,
        ),
      ];
    if (!parked || task?.handled || (parked.byUser && !isLive(state.run))) return [];
    if (task && (isBusy(task.status) || hasPassed(task.status) || task.status === 'accepted')) return [];
    // Something with no card, such as a fix that could not start, is listed only until the next run begins
    // or the job is done without it.
    if (!task) {
      if (taskRef(id).kind === 'adviser' || (isFix(id) && isFinished(state))) return [];
      if (!parkingSince(history, id, state.run?.startedAt ?? 0)) return [];
      return [dismissible(id, parked.reason, parked.byUser ? offered(state, [unparkStep(id)]) : [])];
    }
    const text = parked.afterNote ? `${task.note} ${parked.reason}`.trim() : parked.reason;
    const needsWords = task.status === 'blocked' || task.status === 'failed' || task.interruption === 'asked';
    const answerable = needsWords && !parked.byUser && task.allows.includes('answer');
    return [{ item: id, task: id, text, answerable, steps: task.steps.slice(0, 2) }];
  });
  const withheld = history.withheld.map(({ task, text, kind }) => {
    const approval = APPROVAL_FOR[kind];
    const mayApprove =
      approval &&
      !approvalsOf(history).includes(approval) &&
      !state.gates.some((gate) => gate.approval === approval);
    const working = !isDone(tasks.get(task)?.status ?? 'verified');
    return dismissible(
      task,
      `${kind === 'permission' ? 'Denied' : 'Refused'}: ${text}`,
      mayApprove && working ? [approveStep(approval)] : [],
    );
  });
  // The planner has no card on which to show these as strays.
  const ignoredFiles = taskHistory({ history }, PLANNER).strays.map(({ path, kind, kept }) =>
    dismissible(PLANNER, `It has ${kind} ${path}, which git ignores. The earlier file is in ${kept}.`),
  );
  // The proof cannot make up for a check that has been weakened, so the person has to look.
  const weakenings = [
    ...state.waves.filter(({ weakened }) => weakened).map(({ doubts }) => ({ id: PLANNER, doubts })),
    ...tasksOf(state).filter(({ weakened }) => weakened),
  ].map(({ id, doubts }) => ({
    ...dismissible(id, `It has weakened a check. ${doubts.join(' ')}`),
    failsExitCode: true,
  }));
  const distinct = new Map(
    [
      ...gates,
      ...shippingLeft(state),
      ...failingWaves(state),
      ...ofTasks,
      ...ignoredFiles,
      ...weakenings,
      ...withheld,
    ].map((each) => [each.item, each]),
  );
  return [...distinct.values()].filter(({ item }) => !history.dismissed.has(item));
}

function shippingLeft({ unplannedShipping }: State): Waiting[] {
  if (!unplannedShipping?.isLeftToUser) return [];
  const item = 'ship-left';
  const text = `Shipping ("${unplannedShipping.words}") is approved, but no piece is planned for it. Unless a session has done it, it is left to you. Finishing the job can push the branch and open the pull request.`;
  return [
    { item, task: null, text, answerable: false, steps: [{ verb: 'dismiss', item, label: 'Dismiss' }] },
  ];
}

/** An item for each failing wave that has no fix. None during a live run, which starts the fix itself. */
function failingWaves(state: State): Waiting[] {
  return wavesAndProof(state)
    .filter(({ together, fix }) => together === 'failed' && !fix && !isLive(state.run))
    .map((wave) => ({
      item: checksOfWave(wave.number),
      task: null,
      text: waveFailure(wave),
      answerable: false,
      steps: wave.steps.slice(0, 2),
    }));
}
