import { describe, expect, test } from 'vitest';
import { PLAN_REVIEW } from '../../src/model/task-id';
import { withoutRow } from '../../src/plan/edit/edit-goal';
import { readJob } from '../../src/plan/read-job';
import { piecesNeeding } from '../../src/rules/dependents';
import { nextSteps } from '../../src/scheduler/next-steps';
import { schedule } from '../../src/scheduler/schedule';
import { jobFiles, piece } from '../support/job';
import { checkRun, jobOnPaper } from '../support/job-on-paper';

const inRun = (job) =>
  schedule(job.input(), new Set(), job.now).steps.map(
    ({ kind, intent, task }) => `${intent?.verb ?? kind} ${task}`,
  );
const after = (id, wave, needs, more = {}) => piece(id, { wave, needs, ...more });
const FIRST = [after('01', 1, 'none'), after('02', 1, 'none'), after('03', 1, 'none')];

describe('the Needs column', () => {
  const read = (cell) => readJob(jobFiles([...FIRST, after('04', 2, cell)]));

  test.each([
    '01, 02',
    '1 and 2',
    '01 02',
    'pieces 01 & 02',
    'Piece 01; piece 02',
    '`01`, `02`',
    '01 part, 02 (its types)',
    '01–02',
    '#1 + #2',
    '01, 02, ~~03~~',
    '01 parser 02 lexer',
    '01-orders 02-mail',
    '01 → 02',
    '01 through 02',
    '01 review form, 02 (wave 1)',
  ])('reads "%s"', (cell) =>
    expect([read(cell).pieces[3].needs, read(cell).problems]).toEqual([['01', '02'], []]),
  );

  test('takes "none" for nothing, and an empty or unclear cell for all earlier waves', () => {
    const needs = (cell) => read(cell).pieces[3].needs;
    expect(['none', '—', '-', ' ', 'all', 'wave 1', '01, review-w1', 'an API key'].map(needs)).toEqual([
      [],
      [],
      [],
      null,
      null,
      null,
      null,
      null,
    ]);
    for (const cell of ['an API key', '1 then 2'])
      expect(read(cell).problems).toMatchObject([{ severity: 'warning', code: 'unclear-needs' }]);
  });

  test('is linted for unknown ids, circles and later waves', () => {
    const pieces = [
      after('01', 1, '02'),
      after('02', 1, '01'),
      after('03', 1, '03'),
      after('04', 1, '01'),
      after('05', 1, '09'),
      after('06', 1, '07'),
      after('07', 2, 'none'),
    ];
    expect(readJob(jobFiles(pieces)).problems.map(({ code, pieces }) => `${code} ${pieces}`)).toEqual([
      'needs-cycle 01',
      'needs-cycle 02',
      'needs-cycle 03',
      'unknown-need 05',
      'needs-later 06',
    ]);
  });

  test('comes with a warning where one piece owns a file to which another of its wave adds', () => {
    const pieces = [
      piece('01', { adds: '`lib/index.ts`' }),
      piece('02', { owns: ['lib/'] }),
      piece('03', { wave: 2, adds: '`lib/index.ts`' }),
    ];
    expect(readJob(jobFiles(pieces)).problems).toMatchObject([
      { code: 'owned-and-shared', message: expect.stringMatching(/01 adds.*02 owns/) },
    ]);
  });

  test('a dropped piece hands its own needs on, and only what needs it is asked about', () => {
    const pieces = [
      ...FIRST,
      after('04', 2, '01'),
      after('05', 3, '02, 04'),
      after('06', 3, '03', { prompt: false }),
    ];
    const job = jobOnPaper(pieces);
    expect(piecesNeeding(job.state(), job.files, job.task('01')).map(({ id }) => id)).toEqual(['04', '05']);
    const left = readJob({ ...job.files, ...withoutRow(job.files, '04') });
    expect(left.pieces.find(({ id }) => id === '05').needs).toEqual(['02', '01']);
  });
});

describe('a piece with needs', () => {
  test('starts once they are done, while a parked piece holds up only what needs it', () => {
    const job = jobOnPaper([
      ...FIRST,
      after('04', 2, '01'),
      after('05', 2, '02'),
      after('06', 3, ''),
      after('07', 3, '04'),
    ]).run();
    job
      .committed('01')
      .working('02')
      .result('02', 'blocked')
      .add({ type: 'parked', task: '02', reason: '' })
      .working('03');
    expect(inRun(job)).toEqual(['start 04']);
    expect(['05', '06'].map((id) => job.task(id).note)).toEqual([
      'Starts after piece 02.',
      'Starts after wave 1.',
    ]);
    expect(inRun(job.committed('04'))).toEqual(['start 07']);
  });

  test('waits for an earlier piece that has one of its files, unless both only add lines', () => {
    const job = jobOnPaper([
      after('01', 1, 'none', { owns: ['lib/'], adds: '`index.ts`' }),
      after('02', 2, 'none', { owns: ['lib/b.ts'] }),
      after('03', 2, 'none', { adds: '`index.ts`' }),
      after('04', 2, 'none', { adds: '`lib/all.ts`' }),
      after('05', 3, 'none', { owns: ['index.ts'] }),
    ]).run();
    expect(inRun(job)).toEqual(['start 01', 'start 03']);
    expect(job.task('02').note).toBe('Starts after piece 01, which has lib/b.ts first.');
  });

  test('gets its prompt while others work, by hand too', () => {
    const job = jobOnPaper([
      ...FIRST,
      after('04', 2, '01', { prompt: false }),
      after('05', 2, '02', { prompt: false }),
    ]).run();
    expect(inRun(job.working('02').working('03'))).toEqual(['start 01']);
    expect(inRun(job.committed('01'))).toEqual(['plan plan']);
    job.add({ type: 'run-ended', reason: '' });
    expect(nextSteps(job.state()).map(({ verb }) => verb)).toEqual(['next-wave']);
  });

  test('is not built on a wave that fails together, and one that ships waits for all', () => {
    const job = jobOnPaper([
      after('01', 1, 'none'),
      after('02', 2, '01'),
      after('03', 3, 'none', { covers: 'ship' }),
    ]).run();
    job.add({ type: 'approved', approval: 'ship-approved' });
    expect(inRun(job)).toEqual(['start 01']);
    job.committed('01').add({ type: 'wave-checked', wave: 1, checks: [checkRun('x', 1)] });
    expect(job.task('02').note).toBe('Starts after wave 1.');
  });

  test('does not cost an earlier wave its review', () => {
    const pieces = [
      after('01', 1, 'none'),
      after('02', 1, 'none'),
      after('03', 2, '01'),
      after('04', 3, '03'),
    ];
    const job = jobOnPaper(pieces, { '.brigade/prompts/review-w1.md': '# Review' }).run();
    expect(inRun(job.committed('01').working('03').committed('02'))).toEqual([]);
    job.result('03', 'passed').add({ type: 'committed', task: '03', commit: 'c' }).wavePassed(2);
    expect(inRun(job)).toEqual(['review review-w1']);
  });

  test('waits for what a finished need was built on', () => {
    const job = jobOnPaper([after('01', 1, 'none'), after('02', 2, '01'), after('03', 3, '02')]).run();
    expect(job.committed('02').task('03').note).toBe('Starts after piece 01.');
  });

  test('is parked if the planner twice leaves it without a prompt, and later prompts are still written', () => {
    const later = [after('04', 2, '01', { prompt: false }), after('05', 2, '02', { prompt: false })];
    const job = jobOnPaper([...FIRST, ...later])
      .run()
      .committed('01')
      .working('02')
      .working('03');
    const plans = () =>
      job.working('plan', { role: 'planner' }).inSession('plan', { type: 'answered' }, { type: 'ended' });
    expect([inRun(plans()), inRun(plans())]).toEqual([['plan plan'], ['park 04']]);
    job.add({ type: 'parked', task: '04', reason: '' });
    expect(inRun(job)).toEqual([]);
    job.result('02', 'passed').add({ type: 'committed', task: '02', commit: 'c' });
    expect(inRun(job)).toEqual(['plan plan']);
  });

  test('has its planner resumed beside the workers after an interruption', () => {
    const job = jobOnPaper([...FIRST, after('04', 2, '01')])
      .run()
      .committed('01')
      .working('02');
    job.working('plan', { role: 'planner' }).inSession('plan', { type: 'ended' });
    job.now += 60_000;
    expect(inRun(job)).toEqual(['plan plan']);
  });

  test('goes first where most others wait for it', () => {
    const job = jobOnPaper([...FIRST, after('04', 2, '03'), after('05', 3, '04'), after('06', 2, '02')]).run({
      workers: 2,
    });
    expect(inRun(job)).toEqual(['start 03', 'start 02']);
  });
});

test("a planner that waits for opus's limit does not hold up a piece on sonnet", () => {
  const job = jobOnPaper([...FIRST, after('04', 2, '01', { prompt: false })])
    .run()
    .committed('01');
  const failure = { kind: 'plan-limit', onlyFor: 'opus', resetsAt: job.now + 86_400_000 };
  job
    .working('plan', { role: 'planner' })
    .inSession('plan', { type: 'paused', message: '', failure }, { type: 'ended' });
  expect(inRun(job)).toEqual(['start 02', 'start 03']);
});

test('nothing starts on a plan with defects while its planner waits for a limit', () => {
  const job = jobOnPaper(FIRST)
    .run()
    .add({ type: 'planned', goal: '', route: null, unattended: true, bases: [] });
  job
    .working(PLAN_REVIEW, { role: 'adviser' })
    .inSession(PLAN_REVIEW, { type: 'answered', note: 'DEFECTS' }, { type: 'ended' });
  expect(inRun(job)).toEqual(['plan plan']);
  const failure = { kind: 'plan-limit', onlyFor: 'opus', resetsAt: job.now + 86_400_000 };
  job
    .working('plan', { role: 'planner' })
    .inSession('plan', { type: 'paused', message: '', failure }, { type: 'ended' });
  expect(inRun(job)).toEqual([]);
});
