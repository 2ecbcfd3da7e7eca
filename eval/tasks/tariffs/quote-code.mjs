// Writes a contract as the function `quote`. Names and layout vary from one module to the next.
import { FLAGS, STEPS } from './clauses.mjs';

const MIRRORED = { '>': '<', '>=': '<=', '<': '>', '<=': '>=' };

export const drawStyle = (random) => ({
  price: random.pick(['price', 'total', 'cents', 'amountDue', 'runningTotal']),
  parcel: random.pick(['parcel', 'item', 'shipment', 'consignment']),
  layout: random.pick(Object.keys(LAYOUTS)),
  destructured: random.chance(0.25),
  limitFirst: random.chance(0.25),
  daysAsList: random.chance(0.5),
});

function testCode({ when: { days, measure, compare, limit }, unless }, style, field) {
  const exception = unless ? ` && !${field(unless)}` : '';
  if (!days) {
    const parts = style.limitFirst
      ? [limit, MIRRORED[compare], field(measure)]
      : [field(measure), compare, limit];
    return parts.join(' ') + exception;
  }
  if (style.daysAsList) return `['${days.join("', '")}'].includes(${field('day')})${exception}`;
  const anyDay = days.map((day) => `${field('day')} === '${day}'`).join(' || ');
  return unless && days.length > 1 ? `(${anyDay})${exception}` : anyDay + exception;
}

function newPriceCode({ kind, amount, rounding, measure, unit }, price, field) {
  if (kind === 'fee') return `${price} + ${amount}`;
  if (kind === 'minimum') return `Math.max(${price}, ${amount})`;
  if (kind === 'rate') return `${price} + ${amount} * Math.${rounding}(${field(measure)} / ${unit})`;
  return `${price} ${kind === 'surcharge' ? '+' : '-'} Math.${rounding}((${price} * ${amount}) / 100)`;
}

/** Each gives the lines that take `price` through the steps. A step is the code of a test and of a new price. */
const LAYOUTS = {
  blocks: (steps, price) => steps.flatMap(([test, next]) => [`if (${test}) {`, `  ${price} = ${next};`, '}']),
  ternaries: (steps, price) =>
    steps.flatMap(([test, next]) => [`${price} = ${test}`, `  ? ${next}`, `  : ${price};`]),
  table: (steps, price) => [
    'const rules = [',
    ...steps.flatMap(([test, next]) => ['  {', `    applies: ${test},`, `    next: () => ${next},`, '  },']),
    '];',
    `for (const rule of rules) if (rule.applies) ${price} = rule.next();`,
  ],
};

export function quoteCode({ base, clauses }, style) {
  const { price, parcel, destructured, layout } = style;
  const field = (name) => (destructured ? name : `${parcel}.${name}`);
  const steps = clauses
    .filter(Boolean)
    .map((clause) => [testCode(clause, style, field), newPriceCode(clause.effect, price, field)]);
  const parameter = destructured ? `{ ${[...Object.keys(STEPS), 'day', ...FLAGS].join(', ')} }` : parcel;
  const body = [`let ${price} = ${base};`, ...LAYOUTS[layout](steps, price), `return ${price};`];
  return `export function quote(${parameter}) {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}
