const CENTS = new Map([
  ['soup', 650],
  ['risotto', 1405],
  ['tart', 700],
  ['voucher', -550],
]);

export function priceOf(item) {
  if (!CENTS.has(item)) throw new RangeError(`Not on the menu: ${item}`);
  return CENTS.get(item);
}
