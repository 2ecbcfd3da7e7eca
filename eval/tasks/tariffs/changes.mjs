// How a clause changes: by an amendment, which the contract states, or by a mistake in the code.
import { DAYS, FLAGS, isPercentage, roundingsOf, STEPS } from './clauses.mjs';

const OTHER_BOUNDARY = { '>': '>=', '>=': '>', '<': '<=', '<=': '<' };

const withCondition = (clause, change) => ({ ...clause, when: { ...clause.when, ...change } });
const withEffect = (clause, change) => ({ ...clause, effect: { ...clause.effect, ...change } });

function changeAmount(clause, random) {
  const { effect } = clause;
  const step = isPercentage(effect) || effect.kind === 'rate' ? 1 : 5;
  return withEffect(clause, { amount: effect.amount + step * random.pick([-2, -1, 1, 2, 3, 4]) });
}

function changeCondition(clause, random) {
  const { days, measure, limit } = clause.when;
  if (days)
    return withCondition(clause, { days: [...days, random.pick(DAYS.filter((day) => !days.includes(day)))] });
  return withCondition(clause, { limit: limit + STEPS[measure] * random.pick([-2, -1, 1, 2]) });
}

const changeException = (clause, random) => ({
  ...clause,
  unless: clause.unless && random.chance(0.5) ? null : random.pickOther(FLAGS, clause.unless),
});

const AMENDMENTS = {
  amount: changeAmount,
  condition: changeCondition,
  exception: changeException,
  withdrawal: () => null,
};

export function drawAmendment(before, random) {
  const kind = random.pick(Object.keys(AMENDMENTS));
  return { kind, before, after: AMENDMENTS[kind](before, random) };
}

/** The clause as a careless programmer might have written it, or null for one that was left out. */
export function drawMistake(clause, random) {
  const { when, effect } = clause;
  const mistakes = Object.values(AMENDMENTS);
  if (when.compare) mistakes.push(() => withCondition(clause, { compare: OTHER_BOUNDARY[when.compare] }));
  if (effect.rounding)
    mistakes.push(() =>
      withEffect(clause, { rounding: random.pickOther(roundingsOf(effect), effect.rounding) }),
    );
  return random.pick(mistakes)(clause, random);
}
