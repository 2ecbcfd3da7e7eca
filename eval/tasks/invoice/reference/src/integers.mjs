export function toAmount(value) {
  const number = typeof value === 'bigint' ? Number(value) : value;
  if (!Number.isSafeInteger(number)) throw new RangeError(`Not a safe integer: ${value}`);
  return number;
}

export function toNatural(value) {
  if (toAmount(value) < 0) throw new RangeError(`Below zero: ${value}`);
  return BigInt(value);
}

export const sum = (values) => values.reduce((total, value) => total + value, 0n);
