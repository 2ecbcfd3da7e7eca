import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withTip } from '../src/tip.mjs';

test('a tip is rounded to whole cents', () => {
  assert.equal(withTip(1005, 10), 1106);
});
