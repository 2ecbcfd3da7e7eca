// Hands out a run's budget in shares. A headless session stops by itself after the call that passes its share,
// so the budget holds even if the supervisor dies.
import { isDone } from '../model/state';
import { piecesOf, spentInRun } from '../model/queries';
import type { TaskId } from '../model/task-id';
import type { ScheduledStep, SchedulerInput } from './step-types';

/** The smallest limit that Claude Code is given. */
const LEAST_SHARE = 0.0001;

/** The rest stays free for the planner, which a change of the goal calls while every worker is busy. */
const HANDED_OUT = 0.9;

export interface BudgetState {
  /** The budget less what has been spent. Infinite if there is none. */
  left: number;
  /** That, less the unspent shares of the sessions at work. Zero if it is too little to hand out. */
  free: number;
  holders: number;
}

export function budgetState({ run, state, history }: SchedulerInput, underWay: ScheduledStep[]): BudgetState {
  const left = (run.options.budget ?? Infinity) - spentInRun({ cost: state.cost, run });
  // A step holds its share before its session is in the journal, and until its last cost is.
  const held = new Map<TaskId, number>(
    underWay.flatMap(({ task, choice }) => (choice?.allowance ? [[task, choice.allowance]] : [])),
  );
  for (const { task, endedAt, costLimit, cost } of history.sessions.values())
    if (endedAt === null && costLimit !== null) held.set(task, Math.max(0, costLimit - (cost ?? 0)));
  const free = [...held.values()].reduce((rest, share) => rest - share, left);
  return { left: left < LEAST_SHARE ? 0 : left, free: free < LEAST_SHARE ? 0 : free, holders: held.size };
}

/** The share of each session that starts now. Some is kept for the workers that may start beside them. */
export function shareOf(
  { run, state }: SchedulerInput,
  budget: BudgetState,
  starting: number,
): number | undefined {
  if (budget.free === Infinity) return undefined;
  const unbuilt = piecesOf(state).filter(({ status }) => !isDone(status)).length;
  const mayStart = Math.min(state.worktrees ? run.options.workers : 1, unbuilt) - budget.holders;
  return Math.max(LEAST_SHARE, (HANDED_OUT * budget.free) / Math.max(starting, mayStart));
}
