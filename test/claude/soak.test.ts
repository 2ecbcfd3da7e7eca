// `npm run soak` goes on from here, for 200 seeds.
import { expect, test } from 'vitest';
import { soak } from '../support/soak';
import { soakBeside } from '../support/soak-beside';

test('a job outlives random kills', async () => {
  expect(await soak(1)).not.toEqual([]);
});

test('two jobs beside the user outlive random kills, and leave the checkout alone', async () => {
  expect(await soakBeside(2)).not.toEqual([]);
});
