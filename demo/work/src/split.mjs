// Shares differ by one cent at most, and add up to the total.
export function splitEvenly(cents, people) {
  const share = Math.floor(cents / people);
  const spare = cents - share * people;
  return Array.from({ length: people }, (_, index) => (index < spare ? share + 1 : share));
}
