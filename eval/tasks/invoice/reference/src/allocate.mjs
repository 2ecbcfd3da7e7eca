import { sum, toAmount, toNatural } from './integers.mjs';

export function allocate(amount, weights) {
  const size = BigInt(Math.abs(toAmount(amount)));
  const parts = weights.map(toNatural);
  const whole = sum(parts);
  if (whole === 0n) throw new RangeError('No weight is above zero.');
  const shares = parts.map((part) => ({ units: (size * part) / whole, lost: (size * part) % whole }));
  const left = Number(size - sum(shares.map(({ units }) => units)));
  for (const share of shares.toSorted((a, b) => Number(b.lost - a.lost)).slice(0, left)) share.units++;
  return shares.map(({ units }) => Number(amount < 0 ? -units : units));
}
