// What a piece with a Needs cell waits for.
import type { Piece } from '../model/job';
import type { Hold } from '../model/state';
import type { TaskId } from '../model/task-id';
import { newBudget, overlapsIn } from '../plan/overlap';

/** A piece that ships comes after all else, whatever its cell says. */
export const needsOf = ({ needs, covers }: Piece): TaskId[] | null =>
  covers.includes('ship') ? null : needs;

/**
 * Returns what holds a piece back among the `unfinished` ones: its needs, or an earlier piece that has one of its
 * files. Undefined if the piece goes by waves, as it also does where the paths are too many to compare.
 */
export function needsHolds(pieces: Piece[], unfinished: Piece[]): (piece: Piece) => Hold | null | undefined {
  const open = new Set(unfinished.map(({ id }) => id));
  const finder = earlierOwnerFinder(unfinished);
  const needsById = new Map(pieces.map(({ id, needs }) => [id, needs ?? []]));
  return (piece) => {
    if (!needsOf(piece)) return undefined;
    // What a finished need was built on may have been undone since.
    const needed = new Set(open.has(piece.id) ? piece.needs : []);
    for (const id of needed)
      for (const next of open.has(id) ? [] : (needsById.get(id) ?? [])) needed.add(next);
    const awaited = [...needed].filter((id) => open.has(id));
    return awaited.length > 0 ? { kind: 'needs', pieces: awaited } : finder(piece);
  };
}

/** Pieces that both only add lines to a file do not wait for each other. */
function earlierOwnerFinder(pieces: Piece[]): (piece: Piece) => Hold | null | undefined {
  const claims = pieces.flatMap((piece) => [
    { id: piece.id, owns: piece.owns, wave: piece.wave, onlyAdds: false },
    { id: piece.id, owns: piece.adds, wave: piece.wave, onlyAdds: true },
  ]);
  type Claim = (typeof claims)[number];
  const holds = new Map<TaskId, Hold>();
  const inOrder = (a: Claim, b: Claim): [Claim, Claim] => (a.wave < b.wave ? [a, b] : [b, a]);
  const { overlaps, complete } = overlapsIn(claims, newBudget(), (a, b) =>
    a.wave === b.wave || (a.onlyAdds && b.onlyAdds) ? null : inOrder(a, b)[1].id,
  );
  for (const { first, second, path } of overlaps) {
    const [earlier, later] = inOrder(first, second);
    holds.set(later.id, { kind: 'file', piece: earlier.id, path });
  }
  return ({ id }) => holds.get(id) ?? (complete ? null : undefined);
}
