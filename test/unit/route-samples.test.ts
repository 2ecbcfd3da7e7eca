import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Refusal } from '../../src/model/refusal';
import type { RouteRequest } from '../../src/model/route';
import { routeOf } from '../../src/route/route';

interface Sample extends RouteRequest {
  approveShip?: boolean;
  right: {
    signals?: string[];
    notSignals?: string[];
    stages?: string[];
    holds?: boolean;
    shipsLast?: boolean;
    refused?: boolean;
  };
}

const KNOWN_MISSES = [
  // Held rightly, but "it" hides that a table is dropped, so there is no migration.
  'Back up the orders table and then drop it',
  // Reads like a title, such as "Adding a reports page", and so raises no bug.
  'Saving a draft wipes the attachments',
];

const read = (name: string) => JSON.parse(readFileSync(`test/samples/${name}.json`, 'utf8'));

function check({ right, approveShip, ...request }: Sample): void {
  if (right.refused) return expect(() => routeOf(request)).toThrow(Refusal);
  const route = routeOf({ ...request, approvals: approveShip ? ['ship-approved'] : [] });
  expect(route.signals).toEqual(expect.arrayContaining(right.signals ?? []));
  expect(route.signals.filter((signal) => right.notSignals?.includes(signal))).toEqual([]);
  expect(route.route).toEqual(expect.arrayContaining(right.stages ?? []));
  if (right.holds !== undefined) expect(Object.keys(route.held).length > 0).toBe(right.holds);
  if (right.shipsLast) expect(route.waves.at(-1)).toEqual(['ship']);
}

for (const sample of [...read('route-cases'), ...read('route-more').cases] as Sample[]) {
  (KNOWN_MISSES.includes(sample.task) ? test.fails : test)(sample.task, () => check(sample));
}
