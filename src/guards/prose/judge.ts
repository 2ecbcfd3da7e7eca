import { findFiller, type Pass, type Use } from './find';

export interface ProseHit {
  pass: Pass;
  /** As first written, on one line and cut to 60 characters. */
  text: string;
}

/** Hits count together only within this many words: about one long paragraph. */
const STRETCH = 200;
/** Within a stretch, a hit counts again on its 4th use, its 7th, and so on. */
const USES_PER_COUNT = 3;
/** One hit used this many times the limit is a habit, however thinly it is spread. */
const HABIT = 10;

/** `hits` lists each distinct hit once, in reading order, tripped or not. A limit of 0 turns the guard off. */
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
    trips: densest(uses) >= limit || found.some(({ times }) => times >= HABIT * limit),
  };
}

/** The highest count that any one stretch reaches. */
function densest(uses: Use[]): number {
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
    for (let old = uses[first]; old && use.word - old.word >= STRETCH; old = uses[++first]) tally(old, -1);
    highest = Math.max(highest, count);
  }
  return highest;
}
