// Generates the task that is too big for one context: hundreds of modules, each with a contract in English and
// code that departs from it. The starter, the reference and the hidden tests all come from the same contracts.
import { fileURLToPath } from 'node:url';
import { readFiles } from '../../files.mjs';
import { gives } from '../hidden-test.mjs';
import { drawAmendment, drawMistake } from './changes.mjs';
import { DAYS, drawClause, FLAGS, priceOf, STEPS } from './clauses.mjs';
import { contractComment } from './contract-text.mjs';
import { drawStyle, quoteCode } from './quote-code.mjs';
import { seededRandom } from './random.mjs';

const SEED = 20_240_611;
const REGIONS =
  'alpine baltic canyon coast delta desert fjord forest highland island lake marsh moor plains steppe tundra valley'.split(
    ' ',
  );
const CARRIERS = ['amber', 'blue', 'copper', 'green', 'ivory', 'red', 'silver'].flatMap((colour) =>
  ['cargo', 'freight', 'lines', 'post'].map((trade) => `${colour}-${trade}`),
);

const withClause = (contract, index, clause) => ({
  ...contract,
  clauses: contract.clauses.with(index, clause),
});

function drawParcel(random) {
  const parcel = { day: random.pick(DAYS) };
  for (const measure in STEPS) parcel[measure] = random.between(1, STEPS[measure] * 40);
  for (const flag of FLAGS) parcel[flag] = random.chance(0.3);
  return parcel;
}

/** Parcels on each side of every limit and exactly on it, on every day, and with every measure at zero. */
function edgeParcels(clauses, random) {
  const atLimits = clauses
    .filter((clause) => clause?.when.measure)
    .flatMap(({ when: { measure, limit }, unless }) =>
      [limit - 1, limit, limit + 1].map((value) => ({
        [measure]: value,
        ...(unless && { [unless]: false }),
      })),
    );
  const zeros = Object.fromEntries(Object.keys(STEPS).map((measure) => [measure, 0]));
  return [...atLimits, ...DAYS.map((day) => ({ day })), zeros].map((edge) =>
    Object.assign(drawParcel(random), edge),
  );
}

/** The contract as the starter's code has it. Each mistake changes the price of a test's parcel. */
function withMistakes(signed, current, parcels, random) {
  const differ = (a, b) => parcels.some((parcel) => priceOf(a, parcel) !== priceOf(b, parcel));
  let drifted = current;
  for (let left = random.between(1, 3); left > 0;) {
    const index = random.between(0, signed.clauses.length - 1);
    const [old, clause] = [signed.clauses[index], current.clauses[index]];
    // Where a clause was amended, the mistake is to have missed that.
    const next = withClause(drifted, index, old === clause ? drawMistake(clause, random) : old);
    if (!differ(next, drifted) || !differ(next, current)) continue;
    drifted = next;
    left--;
  }
  return drifted;
}

function drawModule(region, carrier, random) {
  const clauses = Array.from({ length: random.between(11, 17) }, () => drawClause(random));
  const signed = { base: random.between(30, 120) * 10, clauses };
  const amendments = random
    .sample([...clauses.keys()], random.between(2, 4))
    .map((index) => ({ index, ...drawAmendment(clauses[index], random) }));
  const current = amendments.reduce(
    (contract, { index, after }) => withClause(contract, index, after),
    signed,
  );
  const parcels = edgeParcels(current.clauses, random);
  const comment = contractComment({ carrier, signed, amendments }, random);
  const style = drawStyle(random);
  const file = `src/tariffs/${region}/${carrier}.mjs`;
  return {
    file,
    starter: comment + quoteCode(withMistakes(signed, current, parcels, random), style),
    reference: comment + quoteCode(current, style),
    test: {
      name: `${region}/${carrier}`,
      file,
      exported: 'quote',
      calls: parcels.map((parcel) => [parcel]),
      expected: parcels.map((parcel) => gives(priceOf(current, parcel))),
    },
  };
}

export function generateTariffs() {
  const random = seededRandom(SEED);
  const modules = REGIONS.flatMap((region) => CARRIERS.map((carrier) => drawModule(region, carrier, random)));
  const filesOf = (version) => Object.fromEntries(modules.map((module) => [module.file, module[version]]));
  return {
    starter: { ...readFiles(fileURLToPath(new URL('starter', import.meta.url))), ...filesOf('starter') },
    reference: filesOf('reference'),
    tests: modules.map(({ test }) => test),
  };
}
