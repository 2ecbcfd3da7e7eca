import { allocate } from './allocate.mjs';
import { sum, toAmount, toNatural } from './integers.mjs';

function taxOn(base, rate) {
  const [units, rest] = [(base * rate) / 10_000n, (base * rate) % 10_000n];
  return rest > 5000n || (rest === 5000n && units % 2n === 1n) ? units + 1n : units;
}

export function totalInvoice({ lines, discount = 0 }) {
  const worths = lines.map(({ price, quantity }) => toNatural(price) * toNatural(quantity));
  const net = sum(worths) - toNatural(discount);
  if (net < 0n) throw new RangeError('The discount is more than the lines are worth.');
  const cuts = discount > 0 ? allocate(discount, worths.map(toAmount)) : [];
  const bases = new Map();
  for (const [index, { taxRate }] of lines.entries())
    bases.set(taxRate, (bases.get(taxRate) ?? 0n) + worths[index] - BigInt(cuts[index] ?? 0));
  const taxes = [...bases]
    .sort(([a], [b]) => a - b)
    .map(([rate, base]) => ({ rate, base: toAmount(base), tax: toAmount(taxOn(base, toNatural(rate))) }));
  return { net: toAmount(net), taxes, total: toAmount(net + sum(taxes.map(({ tax }) => BigInt(tax)))) };
}
