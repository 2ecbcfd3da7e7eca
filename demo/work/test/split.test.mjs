import assert from 'node:assert/strict';
import { test } from 'node:test';
import { splitEvenly } from '../src/split.mjs';

test('the spare cents go to the first people', () => {
  assert.deepEqual(splitEvenly(1000, 3), [334, 333, 333]);
});
