// What a contract means. It is `{ base, clauses }`, and a clause is `{ when, unless, effect }`.
//
// `when` is `{ measure, compare, limit }` or `{ days }`. `unless` is one of FLAGS, or null. An effect is
// `{ kind, amount }`, with `rounding` for a percentage, and `measure`, `unit` and `rounding` for a rate.

/** A limit is a multiple of its measure's step. */
export const STEPS = { grams: 250, km: 25, lengthCm: 5, valueCents: 2500 };
export const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
export const FLAGS = ['express', 'fragile', 'member', 'abroad'];

const COMPARISONS = {
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
};

export const isPercentage = ({ kind }) => kind === 'surcharge' || kind === 'discount';
export const roundingsOf = (effect) =>
  isPercentage(effect) ? ['ceil', 'floor', 'round'] : ['ceil', 'floor'];

function drawCondition(random) {
  if (random.chance(0.2)) return { days: random.sample(DAYS, random.between(1, 3)) };
  const measure = random.pick(Object.keys(STEPS));
  const compare = random.pick(Object.keys(COMPARISONS));
  return { measure, compare, limit: STEPS[measure] * random.between(5, 35) };
}

function drawEffect(random) {
  const kind = random.pick(['fee', 'fee', 'rate', 'rate', 'surcharge', 'discount', 'minimum']);
  if (kind === 'fee') return { kind, amount: random.between(6, 180) * 5 };
  if (kind === 'minimum') return { kind, amount: random.between(20, 70) * 50 };
  const effect = { kind, amount: random.between(5, kind === 'rate' ? 60 : 30) };
  const rounding = random.pick(roundingsOf(effect));
  if (kind !== 'rate') return { ...effect, rounding };
  const measure = random.pick(Object.keys(STEPS));
  return { ...effect, rounding, measure, unit: STEPS[measure] * random.pick([2, 4, 8]) };
}

export const drawClause = (random) => ({
  when: drawCondition(random),
  unless: random.chance(0.35) ? random.pick(FLAGS) : null,
  effect: drawEffect(random),
});

const holds = ({ days, measure, compare, limit }, parcel) =>
  days ? days.includes(parcel.day) : COMPARISONS[compare](parcel[measure], limit);

function applyEffect({ kind, amount, rounding, measure, unit }, price, parcel) {
  if (kind === 'fee') return price + amount;
  if (kind === 'minimum') return Math.max(price, amount);
  if (kind === 'rate') return price + amount * Math[rounding](parcel[measure] / unit);
  const part = Math[rounding]((price * amount) / 100);
  return kind === 'surcharge' ? price + part : price - part;
}

/** The price by the contract itself, and not by any generated code. A withdrawn clause is null. */
export const priceOf = ({ base, clauses }, parcel) =>
  clauses.reduce(
    (price, clause) =>
      clause && holds(clause.when, parcel) && !parcel[clause.unless]
        ? applyEffect(clause.effect, price, parcel)
        : price,
    base,
  );
