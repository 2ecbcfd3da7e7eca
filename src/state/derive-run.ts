// How the latest unattended run bears on each task.
import { type History, parkingSince } from '../history/job-history';
import type { Parking } from '../model/events';
import { tasksOf } from '../model/queries';
import { isLive } from '../model/run';
import { isDone, type State, type Task } from '../model/state';
import type { TaskId } from '../model/task-id';

/** Sets `handled`, `parkedByUser` and `leftByRun` on the tasks, and `awaitsRun` on the state. */
export function markRunOnTasks(state: State, history: History): void {
  const { run } = state;
  if (!run) return;
  const live = isLive(run);
  const parkedInRun = (id: TaskId): Parking | null => parkingSince(history, id, run.startedAt);
  for (const task of tasksOf(state)) {
    const parked = parkedInRun(task.id);
    const wasUnattended = history.tasks.get(task.id)?.sessions.at(-1)?.unattended ?? false;
    task.parkedByUser = live && (parked?.byUser ?? false);
    // A live run looks after a task until it parks it, or the person takes it over.
    task.handled = live && !parked && (task.session?.unattended ?? true) && !isDone(task.status);
    task.leftByRun = !live && wasUnattended && ENDED_WITH_THE_RUN.includes(task.interruption);
  }
  const wasCutShort =
    run.status === 'dead' ||
    run.reason !== '' ||
    [...history.tasks.keys()].some((id) => parkedInRun(id)?.byUser);
  const carriedByHand = [...history.sessions.values()].some(
    ({ unattended, launchedAt }) => !unattended && (launchedAt ?? 0) > (run.endedAt ?? run.startedAt),
  );
  state.awaitsRun = !live && wasCutShort && !carriedByHand;
}

const ENDED_WITH_THE_RUN: Task['interruption'][] = ['ended', 'budget', 'stopped'];
