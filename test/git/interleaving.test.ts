import { expect, test } from 'vitest';
import { bundleFor } from '../support/bundle';
import { awkwardProject } from '../support/interleaving/project';

/** `BRIGADE_SEQUENCES=1-2000` plays those seeds instead. */
const [FIRST, LAST] = (process.env.BRIGADE_SEQUENCES ?? '1-15').split('-').map(Number);
const AT_A_TIME = 5;
/** Most of the time goes on starting git, and a smaller process forks a quarter faster. */
const SMALL_PROCESS = ['--max-semi-space-size=2', '--no-opt', '--single-threaded-gc'];

const batches = Array.from(
  { length: Math.ceil((LAST - FIRST + 1) / AT_A_TIME) },
  (_, at) => FIRST + at * AT_A_TIME,
);
const met = {};

test.each(batches)(
  "whatever a person does between Brigade's steps, their bytes are safe and the job agrees with git: seeds from %i",
  async (first) => {
    const box = await awkwardProject(Math.floor(first / AT_A_TIME) % 3);
    const program = await bundleFor(box, 'interleaving/main.ts');
    const last = Math.min(LAST, first + AT_A_TIME - 1);
    const { exitCode, stdout, stderr } = await box.run(process.execPath, [
      ...SMALL_PROCESS,
      program,
      String(first),
      String(last),
    ]);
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
