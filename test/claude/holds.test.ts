import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/steps.mjs';
import { addOrigin } from '../support/github';
import { CLEAN, good, jobFiles, piece, planner, planReview, project, worker, writeAll } from '../support/job';

const GOAL = 'Add a greeting. When it works, push the branch.';
const BUILD = piece('01', { covers: 'implement, correctness-review' });
const SHIP = piece('02', { wave: 2, covers: 'ship' });
const FIRST_NIGHT = [planner([writeAll(jobFiles([BUILD]))]), planReview(), worker('01', [good('01')]), CLEAN];

test('shipping that is approved after the plan is planned and run, also by the same command', async () => {
  const later = Object.entries(jobFiles([BUILD, SHIP])).filter(([path]) => /plan|02/.test(path));
  const box = await project({
    scenes: [
      ...FIRST_NIGHT,
      planner(later.map(([path, text]) => write(path, text))),
      worker('02', [good('02'), bash('git push origin HEAD')]),
      CLEAN,
    ],
  });
  const remote = addOrigin(box);
  const first = await box.do('run', GOAL, '--here');
  expect(first.stdout).toMatch(
    /Held for you +Shipping is held .*"When it works, push the branch"[^]*--approve-ship[^]*~ship-requested/,
  );
  expect(remote('branch')).not.toContain('brigade');

  expect(await box.do('run', GOAL, '--here', '--approve-ship')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('2 of 2 pieces verified'),
  });
  expect(box.model.requests.some(({ text }) => text.includes('has now approved the shipping'))).toBe(true);
  expect(remote('branch')).toContain('brigade/add-a-greeting');
  expect([box.exists('.brigade/archive'), (await box.status()).waiting]).toEqual([false, []]);
});

test('shipping that the planner does not add is left to the user, and the report says so', async () => {
  const box = await project({
    scenes: [...FIRST_NIGHT, { when: '/brigade:brigade', steps: [say('There is nowhere to push.')] }],
  });
  await box.do('run', GOAL, '--here');
  await box.do('approve', 'ship');
  expect(await box.status()).toMatchObject({ finished: false, next: ['brigade next'] });
  await box.do('run');
  expect(box.read('.brigade/report.md')).toMatch(
    /1 thing waits on you[^]*Shipping \("push.*\) is approved.*left to you/,
  );
  expect((await box.status()).finished).toBe(true);
});

test('a hold that is called wrong lets the work go on, and approves nothing', async () => {
  const box = await project({
    scenes: [
      planner([writeAll(jobFiles([piece('01')]))]),
      worker('01', [bash('git reset --hard'), good('01')]),
    ],
  });
  await box.do('plan', 'Drop the old tables, then push the branch');
  expect((await box.brigade(['run', '--route-signal', '~destructive-op'])).stdout).not.toContain(
    'Destructive work is held',
  );
  expect((await box.status()).held).toContain('implement');
  await box.do('unhold', 'destructive');
  expect(await box.status()).toMatchObject({ held: ['ship'], pieces: [{ status: 'ready' }] });
  await box.start('01');
  expect((await box.status()).waiting.map(({ text }) => text)).toContain('Refused: git reset --hard');
  expect((await box.do('unhold', 'destructive')).exitCode).toBe(1);
});
