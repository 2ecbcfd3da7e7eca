import { expect, test } from 'vitest';
import { proofWords } from '../../src/model/display/check-summary';

test('a check that is red in the checkout is not said to pass there, and is counted once', () => {
  const checkRuns = [
    { command: 'npm test', exit: 0 },
    { command: 'npm run e2e', exit: 0, inCheckout: true },
    { command: 'npm run lint', exit: 1, inCheckout: true, alreadyRed: true },
  ];
  const state = { proof: { together: 'passed', checkRuns }, project: { overruled: [] }, waiting: [] };
  const words = proofWords(state);
  expect(words).toContain('Proven: 1 check passes in a fresh checkout');
  expect(words).toMatch(/Passes only in your checkout: `?npm run e2e`?\./);
  expect(words).toMatch(/Red without the job too: `?npm run lint`?\./);
});
