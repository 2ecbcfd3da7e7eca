import { expect, test } from 'vitest';
import { runBundled } from '../support/bundle';
import { awkwardProject } from '../support/interleaving/project';

/** `BRIGADE_SEQUENCES=1-2000` plays those seeds instead. */
const [FIRST, LAST] = (process.env.BRIGADE_SEQUENCES ?? '1-15').split('-').map(Number);
const AT_A_TIME = 5;

const batches = Array.from(
  { length: Math.ceil((LAST - FIRST + 1) / AT_A_TIME) },
  (_, at) => FIRST + at * AT_A_TIME,
);
const met = {};

test.each(batches)(
  "whatever a person does between Brigade's steps, their bytes are safe and the job agrees with git: seeds from %i",
  async (first) => {
    const box = await awkwardProject(Math.floor(first / AT_A_TIME) % 3);
    const last = Math.min(LAST, first + AT_A_TIME - 1);
    const { exitCode, stdout, stderr } = await runBundled(box, 'interleaving/main.ts', first, last);
    for (const [what, times] of Object.entries(JSON.parse(stdout || '{}')))
      met[what] = (met[what] ?? 0) + times;
    if (stderr) throw new Error(stderr);
    expect(exitCode).toBe(0);
  },
);

test('the sequences have met the main steps of both sides', () => {
  if (process.env.BRIGADE_SEQUENCES) console.log(JSON.stringify(met));
  const person = [
    'add',
    'correct',
    'chmod',
    'stage',
    'commit',
    'amend',
    'reset',
    'restore',
    'stash',
    'switch',
    'rebase',
    'gc',
  ];
  const wanted = [
    ...person.map((act) => `person ${act}`),
    'verified',
    'committed yes',
    'commit',
    'undo',
    'revert',
    'pushed',
  ];
  expect(wanted.filter((each) => !met[each])).toEqual([]);
});
