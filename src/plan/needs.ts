// The Needs column: reading a cell, and finding the mistakes among all of them.
import { listed } from '../model/display/format';
import { type Piece, PLAN, type Problem } from '../model/job';
import { pieceId, type TaskId } from '../model/task-id';
import { isNothing, leadingId } from './cell-values';
import { error } from './problem';

const MOST_IN_RANGE = 100;

/**
 * Reads "01, 03", "pieces 1 and 2", "02 parser", "02–04" or "none". Null stands for all earlier waves: an empty
 * cell, "all", or a wave or a review. Undefined if the cell cannot be read.
 */
export function readNeeds(cell: string): TaskId[] | null | undefined {
  const text = cell.replace(/\([^()]*\)/g, '').trim();
  if (/^(?:[?…]*|tb[dc]|all\b.*|everything\b.*)$/i.test(text || cell)) return null;
  if (isNothing(text)) return [];
  const items = text
    .replace(/^pieces\b/i, '')
    .replace(/(\d) ?(?:[–—]|-|\.\.|to|through) ?(?=\d)/g, '$1-')
    // A number with a leading zero starts an item wherever it stands.
    .split(/[,;&+/]|\band\b|(?<=\d[a-z]?) (?=\d)|(?<!\bpiece) (?=0\d)/i)
    .map((item) => item.trim())
    .filter(Boolean);
  if (items.some((item) => /^(?:waves?|w\d+|review)\b/i.test(item))) return null;
  const needs: TaskId[] = [];
  for (const item of items) {
    const [from = NaN, to = NaN] = /^(\d+)-(\d+)$/.exec(item)?.slice(1).map(Number) ?? [];
    const named = leadingId(item);
    if (!named || to < from || to - from > MOST_IN_RANGE) return undefined;
    if (!Number.isNaN(from)) for (let at = from; at <= to; at++) needs.push(pieceId(String(at)));
    // Another number in the title may be a piece too.
    else if (/(?<![\w.])\d+\b/.test(named.rest)) return undefined;
    else needs.push(named.id);
  }
  return [...new Set(needs)];
}

export function lintNeeds(pieces: Piece[]): Problem[] {
  const withNeeds = pieces.filter(({ needs }) => needs?.length);
  if (withNeeds.length === 0) return [];
  const waveOf = new Map(pieces.map(({ id, wave }) => [id, wave]));
  const circling = inCircles(withNeeds);
  return withNeeds.flatMap(({ id, wave, line, needs }): Problem[] => {
    const mistake = (code: string, message: string): Problem[] => [
      error(code, { file: PLAN, line }, message, [id]),
    ];
    const named = (test: (need: TaskId) => boolean): string => listed((needs ?? []).filter(test));
    const unknown = named((need) => !waveOf.has(need));
    if (unknown)
      return mistake(
        'unknown-need',
        `Piece ${id} needs ${unknown}, which the plan does not have. Correct its Needs cell.`,
      );
    if (circling.has(id))
      return mistake(
        'needs-cycle',
        `Piece ${id} needs ${named((need) => circling.has(need))}, and these needs go round in a circle, so it could never start. Take one of them out.`,
      );
    const later = named((need) => (waveOf.get(need) ?? 0) > wave);
    return later
      ? mistake('needs-later', `Piece ${id} needs ${later}, of a later wave. Move it to that wave or after.`)
      : [];
  });
}

/** The pieces that lie on a circle of needs, or between two. All others can be peeled off from one end. */
function inCircles(pieces: Piece[]): Set<TaskId> {
  const edges = pieces.flatMap(({ id, needs }) => (needs ?? []).map((need): [TaskId, TaskId] => [id, need]));
  const [needing, needed] = [edges, edges.map(([a, b]): [TaskId, TaskId] => [b, a])].map(leadToCircle);
  return new Set([...(needing ?? [])].filter((id) => needed?.has(id)));
}

function leadToCircle(edges: [TaskId, TaskId][]): Set<TaskId> {
  const waysOut = new Map<TaskId, number>();
  const comeFrom = new Map<TaskId, TaskId[]>();
  for (const [from, to] of edges) {
    waysOut.set(from, (waysOut.get(from) ?? 0) + 1);
    if (!comeFrom.get(to)?.push(from)) comeFrom.set(to, [from]);
  }
  const deadEnds = [...comeFrom.keys()].filter((id) => !waysOut.has(id));
  for (const end of deadEnds)
    for (const from of comeFrom.get(end) ?? []) {
      waysOut.set(from, (waysOut.get(from) ?? 0) - 1);
      if (waysOut.get(from) === 0) deadEnds.push(from);
    }
  return new Set([...waysOut].flatMap(([id, ways]) => (ways > 0 ? id : [])));
}
