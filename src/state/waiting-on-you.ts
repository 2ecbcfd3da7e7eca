import { approvalsOf, type History } from '../history/job-history';
import { digest } from '../model/digest';
import { waveFailure } from '../model/display/check-summary';
import { capitalised, listed } from '../model/display/format';
import type { Step } from '../model/intent';
import { tasksOf, wavesAndProof } from '../model/queries';
import type { Approval } from '../model/route';
import { isLive } from '../model/run';
import { hasPassed, isBusy, isDone, type State, type Waiting } from '../model/state';
import { approveStep, GATE_NAMES } from './approvals';

const APPROVAL_FOR: Record<string, Approval | undefined> = {
  ship: 'ship-approved',
  destructive: 'destructive-approved',
};

/** All that only the person can settle: gates, failing waves, parked tasks, what workers were kept from, and commits not made. */
export function waitingOn(state: State, history: History): Waiting[] {
  const gates = state.gates.map(({ approval, stages, because }): Waiting => ({
    item: approval,
    task: null,
    answerable: false,
    text: `${capitalised(GATE_NAMES[approval])} is held for your approval, because of ${because}.${approval === 'ship-approved' ? '' : ` These stages wait: ${listed(stages)}.`}`,
    steps: [approveStep(approval)],
  }));
  const dismissible = (task: string, text: string, steps: Step[] = []): Waiting => {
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
    // An earlier fix keeps its name until the next one starts, and it is the next one that was parked.
    const task = state.earlierFixes.some((fix) => fix.id === id) ? undefined : tasks.get(id);
    if (commitFailed) return [dismissible(id, `Not committed: ${commitFailed.reason}`, commit)];
    if (committed?.left.length)
      return [
        dismissible(
          id,
          `Left out of its commit, as they hold changes of yours too: ${listed(committed.left, 10)}`,
        ),
      ];
    if (
      !parked ||
      task?.handled ||
      (task && (isBusy(task.status) || hasPassed(task.status) || task.status === 'accepted'))
    )
      return [];
    // What is not on the board, such as a fix that could not start, waits only for the run that parked it.
    if (!task)
      return id.startsWith('advice-') || parked.at < (state.run?.startedAt ?? 0)
        ? []
        : [dismissible(id, parked.reason)];
    const answerable = ['blocked', 'failed', 'interrupted'].includes(task.status);
    return [{ item: id, task: id, text: parked.reason, answerable, steps: task.steps.slice(0, 2) }];
  });
  const withheld = history.withheld.map(({ task, text, kind }) => {
    const approval = APPROVAL_FOR[kind];
    const offered =
      approval &&
      !approvalsOf(history).includes(approval) &&
      !state.gates.some((gate) => gate.approval === approval);
    const working = !isDone(tasks.get(task)?.status ?? 'verified');
    return dismissible(
      task,
      `${kind === 'permission' ? 'Denied' : 'Refused'}: ${text}`,
      offered && working ? [approveStep(approval)] : [],
    );
  });
  // The proof cannot make up for a check that has been weakened, so the person has to look.
  const weakenings = [
    ...state.waves.filter(({ weakened }) => weakened).map(({ doubts }) => ({ id: 'plan', doubts })),
    ...tasksOf(state).filter(({ weakened }) => weakened),
  ].map(({ id, doubts }) => ({
    ...dismissible(id, `It has weakened a check. ${doubts.join(' ')}`),
    holdsGreen: true,
  }));
  const distinct = new Map(
    [...gates, ...failingWaves(state), ...ofTasks, ...weakenings, ...withheld].map((each) => [
      each.item,
      each,
    ]),
  );
  return [...distinct.values()].filter(({ item }) => !history.dismissed.has(item));
}

/** No card shows it, since each piece passes alone. A live run starts the fix itself. */
function failingWaves(state: State): Waiting[] {
  return wavesAndProof(state)
    .filter(({ together, fix }) => together === 'failed' && !fix && !isLive(state.run))
    .map((wave) => ({
      item: `wave-${wave.number}`,
      task: null,
      text: waveFailure(wave),
      answerable: false,
      steps: wave.steps.slice(0, 2),
    }));
}
