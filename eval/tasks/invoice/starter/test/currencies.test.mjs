import assert from 'node:assert/strict';
import test from 'node:test';
import { decimalsOf } from '../src/currencies.mjs';

test('a currency has its decimals', () => {
  assert.deepEqual(['JPY', 'USD', 'KWD'].map(decimalsOf), [0, 2, 3]);
  assert.throws(() => decimalsOf('XXX'), RangeError);
});
