// The entry point of the prose guard, which decides whether a text has too much filler.
import { findFiller, type Pass, type Use } from './find';

export interface ProseHit {
  pass: Pass;
  /** The filler as it was first written, on one line and cut to 60 characters. */
  text: string;
}

/** The size in words of the sliding window in which hits are counted: about one long paragraph. */
const WINDOW_WORDS = 200;
/** Within a window, repeats of one hit count again only on the 4th use, the 7th, and so on. */
const USES_PER_COUNT = 3;
/** One hit that occurs this many times the limit trips the guard, however far apart its uses are. */
const REPEAT_FACTOR = 10;

/** Returns each distinct hit in reading order, and whether they reach `limit`. 0 turns the guard off. */
export function judgeProse(text: string, limit: number): { hits: ProseHit[]; trips: boolean } {
  if (!(limit > 0)) return { hits: [], trips: false };
  const uses = findFiller(text);
  const distinct = new Map<object, { hit: ProseHit; times: number }>();
  for (const use of uses) {
    const seen = distinct.get(use.rule);
    if (seen) seen.times++;
    else distinct.set(use.rule, { hit: { pass: use.pass, text: use.text }, times: 1 });
  }
  const found = [...distinct.values()];
  return {
    hits: found.map(({ hit }) => hit),
    trips: maxHitsInWindow(uses) >= limit || found.some(({ times }) => times >= REPEAT_FACTOR * limit),
  };
}

/** The highest count of hits in any one window of the text. */
function maxHitsInWindow(uses: Use[]): number {
  const times = new Map<object, number>();
  let count = 0;
  const tally = ({ rule }: Use, change: 1 | -1): void => {
    const before = times.get(rule) ?? 0;
    times.set(rule, before + change);
    count += Math.ceil((before + change) / USES_PER_COUNT) - Math.ceil(before / USES_PER_COUNT);
  };

  let highest = 0;
  let first = 0;
  for (const use of uses) {
    tally(use, 1);
    for (let old = uses[first]; old && use.word - old.word >= WINDOW_WORDS; old = uses[++first])
      tally(old, -1);
    highest = Math.max(highest, count);
  }
  return highest;
}
