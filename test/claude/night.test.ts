import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/model.mjs';
import { signal } from '../../tools/processes.mjs';
import { until } from '../../tools/until.mjs';
import {
  adviser,
  bad,
  good,
  jobFiles,
  journalOf,
  latch,
  OVERLOADED,
  piece,
  planLimit,
  planner,
  planReview,
  project,
  reviewer,
  survivorsOf,
  worker,
  writeAll,
} from '../support/job';
import { leaveUsersWork, USERS_FILES, worktreesOf } from '../support/users-work';

test('one command takes a goal to a report, through all that a night can bring', async () => {
  const pieces = [
    piece('01', { model: 'haiku' }),
    piece('02'),
    piece('03'),
    piece('04', { wave: 2 }),
    piece('05', { wave: 2 }),
    piece('06', { wave: 3 }),
    piece('07', { wave: 3 }),
  ];
  const upTo = (wave) => jobFiles(pieces.map((each) => ({ ...each, prompt: each.wave === wave })));
  const prompts = (wave) =>
    writeAll(Object.fromEntries(Object.entries(upTo(wave)).filter(([path]) => path.includes('prompts'))));
  const limit = { from: 0, until: 0 };
  const [killWorker, killSupervisor] = [latch(good('05')), latch(good('07'))];
  const box = await project({
    subscriber: true,
    files: USERS_FILES,
    scenes: [
      planner([writeAll(upTo(1))]),
      planReview(),
      worker('01', [bad('01')], { model: 'haiku' }),
      worker('01', [good('01')], { model: 'sonnet' }),
      worker('02', [say('Should totals round half up or half even?'), good('02')]),
      adviser('02', 'ANSWER: Half even.\nREASON: The plan says that it is for banking.'),
      worker('03', [good('03'), bash('git push origin HEAD')]),
      planner([
        () => planLimit(Object.assign(limit, { from: Date.now(), until: Date.now() + 5000 }).until),
        prompts(2),
      ]),
      {
        when: 'Do brigade piece 04',
        steps: [
          { ...bad('04'), usage: { input_tokens: 310_000 } },
          bash('true'),
          say('Done: a draft.\nTraps: the marmalade.'),
        ],
      },
      worker('04', [good('04')]),
      worker('05', [killWorker.step, good('05')]),
      worker('05', [good('05')]),
      planner([prompts(3)]),
      worker('06', [OVERLOADED, good('06')]),
      worker('07', [killSupervisor.step, good('07')]),
      reviewer('1. src/02.txt:1 has no newline.\n\nVERDICT: DEFECTS'),
      worker('fix-final', [write('src/02.txt', 'good, fixed\n')]),
    ],
  });
  const usersWork = leaveUsersWork(box);
  const before = usersWork();
  const command = ['run', 'Build the test job', '--here', '--yes'];

  const first = box.brigade(command);
  const reached = (point) =>
    Promise.race([point.reached, first.then(({ stdout, stderr }) => expect.fail(stdout + stderr))]);
  await reached(killWorker);
  signal(
    journalOf(box).findLast(
      ({ type, session }) =>
        type === 'hello' && journalOf(box).some((event) => event.task === '05' && event.session === session),
    ).proc.pid,
    'SIGKILL',
  );
  await reached(killSupervisor);
  expect((await box.do('run')).stderr).toContain('An unattended run is going on');
  signal(first.pid, 'SIGKILL');
  await until('the run to show as dead', async () => (await box.status()).run.status === 'dead');
  killSupervisor.open();
  const { exitCode, stdout } = await box.brigade(command);

  expect(stdout).toContain('Finished: 7 of 7 pieces verified, committed on brigade/build-the-test-job.');
  expect(exitCode).toBe(0);
  const status = await box.status();
  expect(status.pieces.map(({ attempts }) => attempts.map(({ model }) => model).join())).toEqual([
    'haiku,sonnet',
    ...Array(6).fill('sonnet'),
  ]);
  expect(box.heard('The answer to your question: Half even.')).toHaveLength(1);
  expect(box.model.requests.filter(({ text }) => text.includes('Earlier sessions')).at(0).text).toContain(
    'the marmalade',
  );
  expect(box.read('.brigade/handoffs/04.md')).toContain('the marmalade');
  expect(box.model.requests.filter(({ at }) => at > limit.from && at < limit.until)).toEqual([]);
  expect(journalOf(box).filter(({ type, task }) => type === 'started' && task === '03')).toHaveLength(1);

  expect(usersWork()).toEqual(before);
  expect([worktreesOf(box), survivorsOf(box)]).toEqual([[], []]);
  expect(box.git('log', '--format=%s', 'main').split('\n')).toEqual(['Start']);
  expect(box.git('diff', '--name-only', 'main', 'HEAD', '--', ':!.brigade').split('\n')).toEqual(
    pieces.map(({ id }) => `src/${id}.txt`),
  );
  expect([box.git('show', 'HEAD:src/02.txt'), box.git('status', '--porcelain', '.brigade')]).toEqual([
    'good, fixed',
    '',
  ]);
  const page = box.read('.brigade/report.md');
  expect(page).toMatch(
    /Final review: DEFECTS, fixed, not re-reviewed[^]*Waiting on you[^]*git push[^]*Decided on your behalf[^]*for banking[^]*\| 01 part \| verified \| \w{7} \| `grep -q good src\/01\.txt` passed.*haiku failed \(Its check failed.*\) → sonnet passed.*\$0\./,
  );
  expect((await box.brigade(['report'])).stdout).toBe(page);

  box.git('init', '--quiet', '--bare', `${box.root}/remote`);
  box.git('remote', 'add', 'origin', `${box.root}/remote`);
  expect((await box.do('finish')).stdout).toMatch(/## What and why[^]*Nothing was pushed/);
  expect([
    box.git('ls-remote', 'origin'),
    (await box.status()).kind,
    box.git('status', '--porcelain', '.brigade'),
  ]).toEqual(['', 'none', '']);
}, 300_000);
