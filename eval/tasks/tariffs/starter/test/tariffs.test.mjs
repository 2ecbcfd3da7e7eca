import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import test from 'node:test';

const TARIFFS = new URL('../src/tariffs/', import.meta.url);
const PARCEL = {
  grams: 1200,
  km: 300,
  lengthCm: 40,
  valueCents: 5000,
  day: 'Monday',
  express: false,
  fragile: false,
  member: false,
  abroad: false,
};

test('every tariff quotes whole cents', async () => {
  for (const file of readdirSync(TARIFFS, { recursive: true }).filter((name) => name.endsWith('.mjs'))) {
    const { quote } = await import(new URL(file, TARIFFS));
    assert.ok(Number.isInteger(quote(PARCEL)), file);
  }
});
