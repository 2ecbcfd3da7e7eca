/** Random choices that are the same for the same seed, on every machine. */
export function seededRandom(seed) {
  let state = seed;
  // A Lehmer generator. Its products stay below 2^53, so they are exact.
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const between = (least, most) => least + Math.floor(next() * (most - least + 1));
  const pick = (choices) => choices[between(0, choices.length - 1)];
  return {
    between,
    pick,
    chance: (share) => next() < share,
    pickOther: (choices, taken) => pick(choices.filter((choice) => choice !== taken)),
    /** That many different ones. */
    sample(choices, count) {
      const left = [...choices];
      return Array.from({ length: count }, () => left.splice(between(0, left.length - 1), 1)[0]);
    },
  };
}
