// `npm run soak` goes on from here, for 200 seeds.
import { expect, test } from 'vitest';
import { soak } from '../support/soak';

test.each([1, 2])('a job outlives random kills: seed %i', async (seed) => {
  expect(await soak(seed)).not.toEqual([]);
});
