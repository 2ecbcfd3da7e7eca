import assert from 'node:assert/strict';
import { test } from 'node:test';
import { receipt } from '../src/receipt.mjs';

test('a receipt lists the items, the total and the shares', () => {
  assert.equal(
    receipt(['soup', 'risotto'], 2),
    'soup $6.50\nrisotto $14.05\ntotal $20.55\neach $10.28 $10.27',
  );
});
