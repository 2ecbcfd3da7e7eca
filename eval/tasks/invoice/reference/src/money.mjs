import { decimalsOf } from './currencies.mjs';
import { toAmount } from './integers.mjs';

export function parseMoney(text, currency) {
  const decimals = decimalsOf(currency);
  const signed = text.trim().replace(/^\((.*)\)$/, '-$1');
  const match = /^(-?)(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d+))?$/.exec(signed);
  if (!match) throw new SyntaxError(`Not an amount: ${text}`);
  const [, sign, whole, fraction = ''] = match;
  if (fraction.length > decimals) throw new RangeError(`Too many decimals: ${text}`);
  return toAmount(BigInt(sign + whole.replaceAll(',', '') + fraction.padEnd(decimals, '0')));
}

export function formatMoney(amount, currency) {
  const decimals = decimalsOf(currency);
  const digits = String(Math.abs(toAmount(amount))).padStart(decimals + 1, '0');
  const point = digits.length - decimals;
  const whole = digits.slice(0, point).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${amount < 0 ? '-' : ''}${whole}${decimals > 0 ? `.${digits.slice(point)}` : ''}`;
}
