// Two pieces of one wave may not own the same file. So giving a file to one may mean taking it from another.
import { isSharedNotes } from '../guards/file-writes';
import type { PieceChange } from '../model/job';
import { matcher } from '../model/path-patterns';
import { isDone, type State, type Task } from '../model/state';
import { overlapsIn } from '../plan/overlap';
import { tidyPath } from '../plan/read-owned-paths';

export interface FileMove {
  from: Task;
  /** The paths or patterns that the `from` piece would lose. */
  paths: string[];
  /** The files that the `from` piece would still own. */
  keeps: string[];
}

const isException = (path: string): boolean => path.startsWith('!');

/** What a change of a piece's files would take from the unfinished pieces of its wave. */
export function fileMovesFor(state: State, task: Task, { owns = [], grant = [] }: PieceChange): FileMove[] {
  const added = [...owns, ...grant]
    .map(tidyPath)
    .filter((path) => !isException(path) && !task.owns.includes(path) && !isSharedNotes(path));
  const exceptions = owns.filter(isException);
  const siblings = state.waves.find(({ pieces }) => pieces.includes(task))?.pieces ?? [];
  return siblings.flatMap((from): FileMove[] => {
    if (from.id === task.id || (isDone(from.status) && from.reported === 'done')) return [];
    const paths = added.filter((path) => overlap([path, ...exceptions], from.owns));
    if (paths.length === 0) return [];
    const isTaken = matcher(paths);
    const rest = from.owns.filter((path) => !paths.includes(path) && !isTaken(path));
    const excepted = paths.filter((path) => overlap([path], rest)).map((path) => `!${path}`);
    return [{ from, paths, keeps: [...rest, ...excepted] }];
  });
}

function overlap(a: string[], b: string[]): boolean {
  const pair = [a, b].map((owns, index) => ({ id: String(index), owns }));
  return overlapsIn(pair).overlaps.length > 0;
}

/** Why the files cannot be taken from that piece, or null if they can. */
export function whyUnmovable({ from, paths, keeps }: FileMove): string | null {
  const isTaken = matcher(paths);
  if (from.files.some(({ path }) => isTaken(path))) return 'has already changed it';
  return keeps.every(isException) ? 'would be left with no file' : null;
}
