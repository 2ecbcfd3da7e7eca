import assert from 'node:assert/strict';
import test from 'node:test';
import { columnLetters, columnNumber } from '../src/address.mjs';

test('columns convert both ways', () => {
  assert.deepEqual(['A', 'z', 'AA'].map(columnNumber), [1, 26, 27]);
  assert.deepEqual([1, 26, 27].map(columnLetters), ['A', 'Z', 'AA']);
});
