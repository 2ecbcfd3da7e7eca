// Where a piece or a fix works: in a worktree of its own, or in the user's checkout, which has room for one worker.
import type { Intent } from '../model/intent';
import type { State, Task } from '../model/state';

/** Whether the task's next session starts from a new snapshot, rather than going on with the files it left. */
export function startsAfresh({ role, status, attempts, strays }: Task): boolean {
  if (status === 'conflict') return true;
  return role === 'piece' && (status === 'ready' || (attempts.length === 0 && strays.length === 0));
}

export function worksInWorktree(state: State, task: Task, { isolate, adopted }: Partial<Intent>): boolean {
  if (!startsAfresh(task)) return task.worktree !== null && task.worktreeStage !== 'landed';
  // A worktree's HEAD holds the user's uncommitted work, which must never be what is pushed.
  const needsCheckout = adopted || task.covers.includes('ship');
  return state.worktrees && !needsCheckout && (isolate ?? task.status === 'conflict');
}

/** The worker that keeps the task from working in the checkout. A new snapshot must wait for those in worktrees too. */
export function workerInTheWay(task: Task, atWork: Task[]): Task | undefined {
  return atWork.find(({ id, worktree }) => id !== task.id && (startsAfresh(task) || !worktree));
}
