import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatCents } from '../src/format.mjs';

test('cents always have two digits', () => {
  assert.equal(formatCents(1405), '$14.05');
});
