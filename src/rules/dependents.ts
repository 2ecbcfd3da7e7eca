// Which pieces may need one that is about to be dropped.
import type { JobFiles } from '../model/job';
import { piecesOf } from '../model/queries';
import { isDone, type State, type Task } from '../model/state';

/**
 * The unfinished pieces of later waves whose prompt names the piece or one of its files. One that has no
 * prompt yet counts too, since nothing tells what it builds on.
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
  return piecesOf(state).filter(({ wave, status, prompt }) => {
    if ((wave ?? 0) <= (task.wave ?? Infinity) || isDone(status)) return false;
    const text = files[prompt ?? ''];
    return text === undefined || named.test(text) || paths.some((path) => text.includes(path));
  });
}
