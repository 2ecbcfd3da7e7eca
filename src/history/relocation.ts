// What it means for a job's history that the project's folder was moved or copied.
import type { Proc } from '../model/events';
import { update } from '../model/update';
import type { SessionHistory } from './session-history';
import type { TaskHistory } from './task-history';

interface Relocatable {
  tasks: Map<string, TaskHistory>;
  sessions: Map<string, SessionHistory>;
  run: { proc: Proc } | null;
}

/** A copy's processes are the original's. Here they count as dead, so nothing waits for them or ends them. */
const disowned = ({ pid }: Proc): Proc => ({ pid, born: 'elsewhere' });

export function applyRelocation(history: Relocatable, from: string, copied: boolean): void {
  for (const task of history.tasks.values()) {
    // Until a worktree is repaired, its links lead to the first place that the project left.
    const earlier = task.displaced ?? { from, copied };
    if (task.pin?.worktree) task.displaced = { from: earlier.from, copied: earlier.copied || copied };
    if (copied && task.checking)
      update(task, {
        checking: { ...task.checking, proc: disowned(task.checking.proc) },
        checkProcess: null,
      });
  }
  if (!copied) return;
  for (const session of history.sessions.values())
    update(session, { proc: disowned(session.proc), launched: null });
  if (history.run) history.run.proc = disowned(history.run.proc);
}
