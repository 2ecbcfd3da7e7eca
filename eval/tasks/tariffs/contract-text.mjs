// Puts a contract into English. Wording, units and word order vary from one clause to the next.
import { isPercentage } from './clauses.mjs';

const SMALL_NUMBERS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const SUBJECTS = {
  grams: ['the parcel weighs', 'the weight is', 'the scales show'],
  km: ['the journey is', 'the parcel travels', 'the distance to the recipient is'],
  lengthCm: ['the longest side measures', 'the length is', 'the parcel has a length of'],
  valueCents: ['the declared value is', 'the contents are worth', 'the sender declares a value of'],
};
const NOUNS = { grams: 'weight', km: 'distance', lengthCm: 'length', valueCents: 'declared value' };
const COMPARISONS = {
  '>': ['more than #', 'over #', 'in excess of #'],
  '>=': ['at least #', '# or more', 'no less than #'],
  '<': ['less than #', 'under #', 'anything short of #'],
  '<=': ['at most #', '# or less', 'no more than #', 'up to and including #'],
};
const PARCELS = {
  express: ['express parcels', 'parcels sent by express'],
  fragile: ['fragile parcels', 'parcels marked as fragile'],
  member: ["members' parcels", 'parcels sent by a member'],
  abroad: ['parcels that go abroad', 'international parcels'],
};
const ROUNDINGS = {
  ceil: ['rounded up', 'where part of a cent counts as a cent'],
  floor: ['rounded down', 'ignoring any part of a cent'],
  round: ['rounded to the nearest cent', 'taken to the closest cent'],
};

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

function number(value, random) {
  if (!Number.isInteger(value) || value > 99 || random.chance(0.5)) return String(value);
  if (value < 20) return SMALL_NUMBERS[value];
  return TENS[Math.floor(value / 10) - 2] + (value % 10 ? `-${SMALL_NUMBERS[value % 10]}` : '');
}

const counted = (value, unit, random) => `${number(value, random)} ${unit}${value === 1 ? '' : 's'}`;

const money = (cents, random) =>
  cents < 1000 && random.chance(0.5) ? counted(cents, 'cent', random) : `$${(cents / 100).toFixed(2)}`;

function quantity(measure, value, random) {
  if (measure === 'valueCents') return money(value, random);
  if (measure === 'km') return random.pick([`${value} km`, counted(value, 'kilometre', random)]);
  if (measure === 'grams') return random.pick([`${value} g`, counted(value / 1000, 'kilo', random)]);
  return random.pick([`${value * 10} mm`, `${value / 100} m`, counted(value, 'centimetre', random)]);
}

function condition({ days, measure, compare, limit }, random) {
  if (days)
    return `${random.pick(['it is collected on a', 'the day of collection is', 'collection falls on a'])} ${days.join(' or ')}`;
  const [before, after] = random.pick(COMPARISONS[compare]).split('#');
  return `${random.pick(SUBJECTS[measure])} ${before}${quantity(measure, limit, random)}${after}`;
}

const amountOf = (effect, amount, random) =>
  isPercentage(effect)
    ? random.pick([`${amount}%`, `${number(amount, random)} percent`])
    : money(amount, random);

function consequence(effect, random) {
  const { kind, rounding, measure, unit } = effect;
  const amount = amountOf(effect, effect.amount, random);
  if (kind === 'fee')
    return random.pick([
      `a fee of ${amount} is added`,
      `the sender pays ${amount} more`,
      `handling costs a further ${amount}`,
    ]);
  if (kind === 'minimum')
    return random.pick([
      `a price below ${amount} is raised to that sum`,
      `the price so far is made up to ${amount} if it is lower`,
    ]);
  if (kind === 'rate') {
    const size = `${quantity(measure, unit, random)} of the whole ${NOUNS[measure]}`;
    const units =
      rounding === 'ceil'
        ? [`each started ${size}`, `every ${size} or part of that`]
        : [`each full ${size}`, `every completed ${size}`];
    return `${amount} is ${random.pick(['added', 'charged'])} for ${random.pick(units)}`;
  }
  const part = `${amount} (${random.pick(ROUNDINGS[rounding])})`;
  return kind === 'surcharge'
    ? random.pick([`a surcharge of ${part} is due`, `the carrier adds ${part}`])
    : random.pick([`a rebate of ${part} is given`, `the carrier takes off ${part}`]);
}

function clauseText({ when, unless, effect }, random) {
  const [cause, result] = [condition(when, random), consequence(effect, random)];
  const rule = random.pick([
    `if ${cause}, ${result}`,
    `${result} whenever ${cause}`,
    `where ${cause}, ${result}`,
    `provided that ${cause}, ${result}`,
  ]);
  if (!unless) return `${capitalised(rule)}.`;
  const parcels = random.pick(PARCELS[unless]);
  return random.pick([
    `${capitalised(rule)}. This does not apply to ${parcels}.`,
    `${capitalised(rule)}; ${parcels} are left out of this.`,
    `Except for ${parcels}: ${rule}.`,
  ]);
}

function amendmentText({ index, kind, before, after }, random) {
  const clause = `clause ${number(index + 1, random)}`;
  if (kind === 'withdrawal')
    return random.pick([`${clause} is withdrawn`, `the parties have struck out ${clause}`]);
  if (kind === 'condition')
    return `in place of its old condition, ${clause} applies if ${condition(after.when, random)}; any exception stays`;
  if (kind === 'exception') {
    if (!after.unless)
      return random.pick([`${clause} loses its exception`, `nothing is exempt from ${clause} any more`]);
    return `${random.pick(PARCELS[after.unless])}, and no others, are now exempt from ${clause}`;
  }
  const { effect } = after;
  const rise = effect.amount - before.effect.amount;
  const difference = isPercentage(effect)
    ? counted(Math.abs(rise), 'percentage point', random)
    : money(Math.abs(rise), random);
  const figure = `the ${{ minimum: 'lowest price', discount: 'reduction' }[effect.kind] ?? 'charge'} in ${clause}`;
  return random.pick([
    `${figure} is now ${amountOf(effect, effect.amount, random)}`,
    `${figure} ${rise > 0 ? 'goes up' : 'comes down'} by ${difference}`,
  ]);
}

/** The contract as it was signed, and its amendments, as a comment. */
export function contractComment({ carrier, signed, amendments }, random) {
  const lines = [
    `Contract with ${carrier}. The price starts at ${money(signed.base, random)}.`,
    '',
    ...signed.clauses.map((clause, index) => `${index + 1}. ${clauseText(clause, random)}`),
    '',
    'Amendments:',
    ...amendments.map((amendment) => `- ${capitalised(amendmentText(amendment, random))}.`),
  ];
  const wrapped = lines.flatMap((line) =>
    line
      .replace(/(.{1,100})(?: |$)/g, '$1\n   ')
      .trimEnd()
      .split('\n'),
  );
  return `/*\n${wrapped.map((line) => ` * ${line}`.trimEnd()).join('\n')}\n */\n`;
}
