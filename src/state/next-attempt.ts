import type { SessionHistory } from '../history/session-history';
import type { Effort, Model } from '../model/models';
import type { Task } from '../model/state';

export interface NextAttempt {
  /** Null once the ladder is used up. */
  model: Model | null;
  effort: Effort | null;
  /** The session that it carries on, where it is no new attempt. */
  carriesOn?: SessionHistory;
}

/** Only bad work moves a task up a model. After anything else its last attempt goes on. */
export function attemptFor(task: Task, last: SessionHistory | undefined): NextAttempt {
  // A hook's first complaint is news to the worker, as a check's first failure is.
  const isNew = task.status === 'failed' && !(task.refusedByHook && task.nextModel === last?.model);
  const carriesOn = task.status === 'ready' || isNew ? undefined : last;
  const model = task.status === 'failed' ? task.nextModel : (carriesOn?.model ?? task.model);
  // Low effort suits only the mechanical work that was planned for haiku.
  const effort =
    carriesOn?.effort ?? (model !== task.model && task.effort === 'low' ? 'medium' : task.effort);
  return { model, effort, carriesOn };
}

export const waveFixModel = (pieces: Task[]): Model =>
  pieces.some(({ model }) => model === 'opus') ? 'opus' : 'sonnet';
