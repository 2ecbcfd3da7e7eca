// Compares lists of patterns by making up paths that tell them apart, or that both would own.
import { JOB_DIR } from '../model/job';
import { expandBraces, matcher, segmentsOf } from '../model/path-patterns';

/** A character that stands for "any name" in a made-up path. Only a wildcard can match it. */
const ANY = '\uE000';
/** Longer patterns are refused, which bounds every comparison. */
export const MAX_PATH_LENGTH = 500;
/** Comparing stops after this many steps in all of a plan's waves; real plans need a few thousand. */
const MAX_STEPS = 5_000_000;
const MAX_PAIRS = 200;
/** What finding an overlap costs, since each becomes a problem that has to be shown. */
const STEPS_PER_OVERLAP = 300;

export const newBudget = (): { steps: number } => ({ steps: MAX_STEPS });

interface Owner {
  id: string;
  owns: string[];
}

export interface Overlap<T> {
  first: T;
  second: T;
  /** A path that both own, with `*` for any name. */
  path: string;
}

/** One glob that a piece owns. */
interface OwnedGlob<T = Owner> {
  piece: T;
  order: number;
  glob: string;
  /** The glob's text before its first star. `tail` is the text after its last. */
  head: string;
  tail: string;
  owns: (path: string) => boolean;
}

/**
 * The pairs of pieces that could both change one file. `complete` is false if the patterns were too many. With
 * `keyOf`, one pair is found for each key, and none that has no key.
 */
export function overlapsIn<T extends Owner>(
  pieces: T[],
  budget = newBudget(),
  keyOf?: (a: T, b: T) => string | null,
): { overlaps: Overlap<T>[]; complete: boolean } {
  const ownedGlobs = pieces.flatMap((piece, order) => {
    const owns = matcher(piece.owns);
    return globsOf(piece.owns.filter((path) => !path.startsWith('!')))
      .filter((glob) => !/^\.brigade\/(?:context|progress)\.md$/.test(glob))
      .map((glob) => {
        const parts = glob.split('*');
        return {
          piece,
          order,
          glob,
          head: parts[0] ?? '',
          tail: parts.at(-1)?.replace(/^\//, '') ?? '',
          owns,
        };
      });
  });
  // Once sorted by head, a glob can overlap only the ones right after it whose heads start with its own.
  ownedGlobs.sort((a, b) => (a.head < b.head ? -1 : a.head > b.head ? 1 : 0));
  const overlaps = new Map<number | string, Overlap<T>>();
  const involved = new Set<T>();
  // A wave whose paths are plainly apart is still compared once earlier waves have spent the budget.
  budget.steps = Math.max(budget.steps, 2 * ownedGlobs.length + 1);
  for (let index = 0; index < ownedGlobs.length; index++) {
    const a = ownedGlobs[index] as OwnedGlob<T>;
    for (let next = index + 1; budget.steps-- > 0; next++) {
      const b = ownedGlobs[next];
      if (!b?.head.startsWith(a.head)) break;
      const [first, second] = a.order < b.order ? [a, b] : [b, a];
      const key = keyOf ? keyOf(first.piece, second.piece) : first.order * pieces.length + second.order;
      if (a.piece.id === b.piece.id || key === null || overlaps.has(key)) continue;
      if (!keyOf && overlaps.size > MAX_PAIRS && involved.has(a.piece) && involved.has(b.piece)) continue;
      const path = sharedPath(a, b, budget);
      if (path === undefined) continue;
      overlaps.set(key, { first: first.piece, second: second.piece, path: path.replaceAll(ANY, '*') });
      involved.add(a.piece).add(b.piece);
      budget.steps -= STEPS_PER_OVERLAP;
    }
  }
  return { overlaps: [...overlaps.values()], complete: budget.steps > 0 };
}

function sharedPath(a: OwnedGlob, b: OwnedGlob, budget: { steps: number }): string | undefined {
  const literal = a.head === a.glob;
  if (!literal && !a.tail.endsWith(b.tail) && !b.tail.endsWith(a.tail)) return undefined;
  budget.steps -= 10 * (a.piece.owns.length + b.piece.owns.length);
  const owned = (path: string): boolean => a.owns(path) && b.owns(path);
  if (literal || b.head === b.glob)
    return [b.glob, a.glob].map((glob) => glob.replace(/\*+/g, ANY)).find(owned);
  budget.steps -= a.glob.length * b.glob.length;
  const name = (x: string, y: string): string | null =>
    commonMatch([...x], [...y], '*', [ANY], (p, q) => (p === q || q === '*' ? p : null))?.join('') ?? null;
  const paths = [[], [ANY]].map((filler) =>
    commonMatch(segmentsOf(a.glob), segmentsOf(b.glob), '**', filler, name)?.join('/'),
  );
  return paths.find((path) => path !== undefined && owned(path));
}

/** Builds a sequence that both patterns match, or null. `filler` is used where both have a wildcard. */
function commonMatch(
  a: string[],
  b: string[],
  wildcard: string,
  filler: string[],
  both: (x: string, y: string) => string | null,
): string[] | null {
  const tried = new Set<number>();
  const from = (i: number, j: number): string[] | null => {
    const [x, y] = [a[i], b[j]];
    if (x === undefined && y === undefined) return [];
    if (tried.has(i * (b.length + 1) + j)) return null;
    tried.add(i * (b.length + 1) + j);
    const then = (items: (string | null)[], nextI: number, nextJ: number): string[] | null => {
      const rest = items.includes(null) ? null : from(nextI, nextJ);
      return rest && [...(items as string[]), ...rest];
    };
    if (x === wildcard && y === wildcard) return then(filler, i + 1, j) ?? then(filler, i, j + 1);
    if (x === wildcard) return from(i + 1, j) ?? (y === undefined ? null : then([both(y, '*')], i, j + 1));
    if (y === wildcard) return from(i, j + 1) ?? (x === undefined ? null : then([both(x, '*')], i + 1, j));
    return x === undefined || y === undefined ? null : then([both(x, y)], i + 1, j + 1);
  };
  return from(0, 0);
}

/** The globs that only one of the two lists of owned paths covers. Those in `.brigade/` are ignored. */
export function differences(a: string[], b: string[]): { onlyA: string[]; onlyB: string[] } {
  if (a.length === b.length && a.every((path, at) => path === b[at])) return { onlyA: [], onlyB: [] };
  const [inA, inB] = [new Set(a), new Set(b)];
  const excepts = [...a, ...b].some((path) => path.startsWith('!'));
  const suspects = [...a, ...b].filter((path) => excepts || !inA.has(path) || !inB.has(path));
  const [onlyA, onlyB] = [new Set<string>(), new Set<string>()];
  const [ownsA, ownsB] = [matcher(a), matcher(b)];
  const globs = globsOf(suspects.slice(0, MAX_PAIRS).map((path) => path.replace(/^!/, '')));
  for (const glob of globs.filter((each) => !each.startsWith(`${JOB_DIR}/`)).slice(0, MAX_PAIRS)) {
    for (const depth of [ANY, `${ANY}/${ANY}`]) {
      const path = glob.replaceAll('**', depth).replaceAll('*', ANY);
      // `src/api` and `src/api/**` differ only in the folder itself, which is no file.
      if (!glob.includes('*') && ownsA(`${path}/${ANY}`) && ownsB(`${path}/${ANY}`)) continue;
      if (ownsA(path) !== ownsB(path)) (ownsA(path) ? onlyA : onlyB).add(glob);
    }
  }
  return { onlyA: [...onlyA], onlyB: [...onlyB] };
}

function globsOf(patterns: string[]): string[] {
  return patterns
    .filter((pattern) => pattern.length <= MAX_PATH_LENGTH)
    .flatMap((pattern) => expandBraces(pattern) ?? [])
    .map((glob) => (glob.endsWith('/') ? `${glob}**` : glob));
}
