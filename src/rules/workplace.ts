// Decides where a piece or a fix works: in its own worktree, or in the checkout, one worker at a time.
import type { Intent } from '../model/intent';
import type { State, Task } from '../model/state';

/** Whether the task's next session starts from a new snapshot, instead of from the files that it left. */
export function startsAfresh({ role, status, attempts, strays }: Task): boolean {
  if (status === 'conflict') return true;
  return role === 'piece' && (status === 'ready' || (attempts.length === 0 && strays.length === 0));
}

export function worksInWorktree(state: State, task: Task, { isolate, adopted }: Partial<Intent>): boolean {
  if (!startsAfresh(task)) return task.worktree !== null && task.worktreeStage !== 'landed';
  // A piece that ships stays in the checkout: a worktree's HEAD holds the user's uncommitted work.
  const needsCheckout = adopted || task.covers.includes('ship');
  return state.worktrees && !needsCheckout && (isolate ?? task.status === 'conflict');
}

/**
 * The worker that keeps the task from working in the checkout, if any. A task that needs a new snapshot also
 * waits for workers in worktrees.
 */
export function workerInTheWay(task: Task, atWork: Task[]): Task | undefined {
  return atWork.find(({ id, worktree }) => id !== task.id && (startsAfresh(task) || !worktree));
}
