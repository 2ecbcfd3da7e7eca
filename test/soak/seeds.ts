import { test } from 'vitest';
import { soak } from '../support/soak';
import { soakBeside } from '../support/soak-beside';

/** Half of the seeds have one job in the checkout, and half have two jobs beside it. */
const soakOf = (seed) => (seed % 4 < 2 ? soak(seed) : soakBeside(seed));

/** `npm run soak`, in two files so that both cores work. SOAK_SEEDS=17-20 runs only those. */
export function soakHalf(parity) {
  const [first, last = first] = (process.env.SOAK_SEEDS ?? '1-200').split('-').map(Number);
  const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  test.for(seeds.filter((seed) => seed % 2 === parity))('seed %i', async (seed) => {
    console.log(`seed ${seed}: killed ${(await soakOf(seed)).join(', ')}`);
  });
}
