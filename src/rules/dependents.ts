// Which pieces build on a piece.
import type { JobFiles } from '../model/job';
import { piecesOf } from '../model/queries';
import { isDone, type State, type Task } from '../model/state';
import type { TaskId } from '../model/task-id';

/** Returns the pieces that need a piece by their Needs, directly or through others. */
export function dependentsOf(state: State): (id: TaskId) => Set<TaskId> {
  const direct = new Map<TaskId, TaskId[]>();
  for (const { id, needs } of piecesOf(state))
    for (const need of needs ?? []) if (!direct.get(need)?.push(id)) direct.set(need, [id]);
  return (id) => {
    const found = new Set(direct.get(id));
    for (const each of found) for (const next of direct.get(each) ?? []) found.add(next);
    return found;
  };
}

/**
 * The unfinished pieces of later waves whose prompt names the piece or one of its files. One that has no
 * prompt yet counts too, since nothing tells what it builds on. Where a piece has Needs, those decide.
 */
export function piecesNeeding(state: State, files: JobFiles, task: Task): Task[] {
  const named = new RegExp(
    String.raw`\bpieces? (?:\w+(?:,| and|, and) )*0*${task.id.replace(/^0+/, '')}\b`,
    'i',
  );
  const paths = [...task.owns, ...task.files.map(({ path }) => path)]
    .filter((path) => !path.startsWith('!'))
    .map((path) => path.replace(/[*{].*$/s, ''))
    .filter(Boolean);
  const needing = dependentsOf(state)(task.id);
  return piecesOf(state).filter(({ id, wave, status, prompt, needs }) => {
    if (needs) return needing.has(id) && !isDone(status);
    if ((wave ?? 0) <= (task.wave ?? Infinity) || isDone(status)) return false;
    const text = files[prompt ?? ''];
    return text === undefined || named.test(text) || paths.some((path) => text.includes(path));
  });
}
