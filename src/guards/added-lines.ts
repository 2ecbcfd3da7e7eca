// Files to which several pieces add lines: tells additions from other changes, and merges them.
import { diffArrays } from 'diff';

/** Lines that are put in before the line `at` of the original. */
interface Addition {
  at: number;
  lines: string[];
}

/** latin1 maps each byte to one character, so text in any encoding comes back unchanged. */
const linesOf = (file: Buffer | null): string[] => file?.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [];
const bare = (line: string): string => line.replace(/\r?\n$/, '');
const textOf = (lines: string[]): string => lines.map(bare).join('\n');

/** Whether `line` could be the end of a block that `lines` open, and not of one that they lie in. */
const mayEnd = (lines: string[], line = ''): boolean =>
  /\S/.test(line) && lines.some((each) => /\S/.test(each) && each.search(/\S/) <= line.search(/\S/));

/** What `after` adds to `before`. Null if it also changes, moves or deletes a line. */
function additionsTo(before: string[], after: string[]): Addition[] | null {
  const found: Addition[] = [];
  let at = 0;
  for (const line of after) {
    if (at < before.length && bare(line) === bare(before[at] ?? '')) at++;
    else if (found.at(-1)?.at === at) found.at(-1)?.lines.push(line);
    else found.push({ at, lines: [line] });
  }
  if (at < before.length) return null;
  // A new block that has a line like the next old one, such as "}", has been split there. Join it again.
  return found.reduceRight<Addition[]>((later, addition) => {
    const [next] = later;
    const gap = before.slice(addition.at, next?.at);
    const slid = next && [...gap, ...next.lines];
    if (!slid || !mayEnd(addition.lines, gap[0]) || textOf(slid.slice(-gap.length)) !== textOf(gap))
      later.unshift(addition);
    else later[0] = { at: addition.at, lines: [...addition.lines, ...slid.slice(0, -gap.length)] };
    return later;
  }, []);
}

/** Whether the file has only gained whole lines. A new text file has. */
export const hasOnlyGained = (before: Buffer | null, after: Buffer | null): boolean =>
  after !== null && !after.includes(0) && additionsTo(linesOf(before), linesOf(after)) !== null;

/** A whole statement that brings a name in, which a file needs only once. */
const IMPORT =
  /^\s*(?:import|from|use|using|package|require|#include)\b[^{([]*(?:[{([][^{([]*[})\]][^{([]*)?$/;

/** `lines` without what another piece has added at the same place: all of them, an import, or their heading. */
function withoutRepeats(lines: string[], added: string[]): string[] {
  if (added.length > 0 && textOf(added) === textOf(lines)) return [];
  const known = new Set(added.map(bare));
  const isHeading = (line: string, at: number): boolean =>
    at === 0 && /^#+ /.test(line) && bare(line) === bare(added[0] ?? '');
  return lines.filter(
    (line, at) => !known.has(bare(line)) || !(IMPORT.test(bare(line)) || isHeading(line, at)),
  );
}

/** For each line of `base`, and for its end, the lines that `ours` has before it, and that line if it is kept. */
function alignedWith(base: string[], ours: string[]): { added: string[]; kept: string[] }[] {
  const places = Array.from({ length: base.length + 1 }, () => ({
    added: [] as string[],
    kept: [] as string[],
  }));
  let [at, own] = [0, 0];
  const keep = (until: number): void => {
    while (at < until) places[at++]?.kept.push(ours[own++] ?? '');
  };
  const add = (amount: number): void => {
    for (const line of ours.slice(own, (own += amount))) places[at]?.added.push(line);
  };
  const additions = additionsTo(base, ours);
  for (const addition of additions ?? []) {
    keep(addition.at);
    add(addition.lines.length);
  }
  for (const { added, removed, count } of additions ? [] : diffArrays(base.map(bare), ours.map(bare))) {
    if (added) add(count);
    else if (removed) at += count;
    else keep(at + count);
  }
  keep(base.length);
  return places;
}

/**
 * Puts the lines that `theirs` has added to `base` into `ours`, after any that `ours` has at the same place.
 * Git's union merge would not do: it keeps the lines that two blocks have in common, such as "});", only once.
 */
export function mergeAdditions(sides: Record<'base' | 'ours' | 'theirs', Buffer | null>): Buffer | null {
  const [base, ours] = [linesOf(sides.base), linesOf(sides.ours)];
  const additions = additionsTo(base, linesOf(sides.theirs));
  if (!additions || (sides.base && !sides.ours)) return null;
  const places = alignedWith(base, ours);
  const ending = /\r?\n$/.exec(ours[0] ?? '')?.[0];
  for (const { at, lines } of additions) {
    const place = places[at];
    if (!place) continue;
    const fresh = withoutRepeats(lines, place.added);
    place.added = [...place.added, ...fresh.map((line) => (ending ? line.replace(/\r?\n$/, ending) : line))];
  }
  const merged = places.flatMap(({ added, kept }) => [...added, ...kept]);
  const ended = merged.map((line, at) =>
    at < merged.length - 1 && !line.endsWith('\n') ? line + (ending ?? '\n') : line,
  );
  return Buffer.from(ended.join(''), 'latin1');
}
