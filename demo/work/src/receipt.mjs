import { formatCents } from './format.mjs';
import { priceOf } from './menu.mjs';
import { splitEvenly } from './split.mjs';

export function receipt(items, people) {
  const total = items.reduce((sum, item) => sum + priceOf(item), 0);
  return [
    ...items.map((item) => `${item} ${formatCents(priceOf(item))}`),
    `total ${formatCents(total)}`,
    `each ${splitEvenly(total, people).map(formatCents).join(' ')}`,
  ].join('\n');
}
