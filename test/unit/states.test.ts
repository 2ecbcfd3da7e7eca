import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MODELS } from '../../src/model/models';
import { tasksOf } from '../../src/model/queries';
import { isBusy, isStuck } from '../../src/model/state';
import { isFinished, nextSteps } from '../../src/scheduler/next-steps';
import { piece } from '../support/job';
import { simulate } from '../support/simulation';

const plans = fc
  .array(fc.record({ wave: fc.integer({ min: 1, max: 2 }), model: fc.constantFrom(...MODELS) }), {
    minLength: 1,
    maxLength: 3,
  })
  .map((rows) => rows.map((row, index) => piece(`0${index + 1}`, row)));

test('every reachable unfinished state offers a step, and no piece is tried twice on one model', () => {
  const seen = new Set();
  const walk = (pieces, dice) => {
    const choose = (options) => options[dice.next().value % options.length];
    const job = simulate(pieces, choose);
    for (let move = 0; move < 50; move++) {
      const state = job.state();
      const tasks = tasksOf(state);
      const next = nextSteps(state);
      if (isFinished(state)) seen.add('finished');
      else expect(next.length > 0 || tasks.some(({ status }) => isBusy(status))).toBe(true);
      for (const { role, status, steps, attempts } of tasks) {
        seen.add(status);
        if (isStuck(status)) expect(steps, status).not.toEqual([]);
        const models = attempts.map(({ model }) => model);
        if (role !== 'reviewer') expect(models).toEqual([...new Set(models)]);
      }
      const open = tasks.filter(({ session }) => session);
      const steps = choose([next, next, tasks.flatMap(({ steps }) => steps)]);
      if (open.length > 0 && choose([true, false])) job.happen(choose(open));
      else if (steps.length > 0) job.take(choose(steps));
    }
  };
  fc.assert(fc.property(plans, fc.infiniteStream(fc.noBias(fc.nat(9999))), walk), { seed: 4, numRuns: 120 });
  expect([...seen].sort().join(' ')).toBe(
    'accepted blocked check-broken conflict failed finished interrupted needs-you ready reported running verified waiting',
  );
});
