const DECIMALS = new Map([
  ['EUR', 2],
  ['JPY', 0],
  ['KWD', 3],
  ['USD', 2],
]);

export function decimalsOf(currency) {
  if (!DECIMALS.has(currency)) throw new RangeError(`Unknown currency: ${currency}`);
  return DECIMALS.get(currency);
}
