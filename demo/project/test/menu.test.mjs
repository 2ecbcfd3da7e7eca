import assert from 'node:assert/strict';
import { test } from 'node:test';
import { priceOf } from '../src/menu.mjs';

test('prices are in cents', () => {
  assert.equal(priceOf('soup'), 650);
});
