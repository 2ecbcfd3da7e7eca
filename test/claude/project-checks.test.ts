// The project's own checks, and all checks so far after each wave.
import { expect, test } from 'vitest';
import { isAlive, procOf } from '../../src/io/process/process-identity';
import { bash, report, say, write } from '../../tools/steps.mjs';
import {
  CLEAN,
  counted,
  good,
  jobFiles,
  latch,
  modelsOf,
  piece,
  planner,
  planReview,
  project,
  runsOf,
  scripts,
  survivorsOf,
  worker,
  writeAll,
} from '../support/job';
import { until } from '../../tools/until.mjs';

const NO_BAD = '! grep -r bad src';
const SRC = { 'src/start.txt': 'start\n' };

test('they are proposed, shown, run before the planner, and told to it; its own list takes their place', async () => {
  const plan = jobFiles([piece('01')]);
  plan['.brigade/plan.md'] += '\n## Project checks\n```sh\nnpm test\nsh ci.sh\ngit push\n```\n';
  const box = await project({
    files: {
      ...scripts({ test: counted('test', 'true'), lint: 'echo "FAIL: old" && exit 1', format: 'x --write' }),
      '.gitignore': 'dist/\ntarget/\n',
      'dist/app.js': '',
      'target/CACHEDIR.TAG': '',
      'ci.sh': counted('ci', 'true'),
    },
    scenes: [planner([writeAll(plan)]), planReview(), worker('01', [good('01')]), CLEAN],
  });
  const { exitCode, stdout } = await box.do('run', 'Add a part', '--here', '--no-route');
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/Project checks +npm run lint\n +npm test\n/);
  expect(box.model.requests[0].text).toMatch(/npm run lint +# fails already: FAIL: old\nnpm test/);
  expect(box.model.requests[0].text).toMatch(/will lack these.*target\/[^]*only copies.*dist\//);
  expect((await box.status()).projectChecks.map(({ command }) => command)).toEqual(['npm test', 'sh ci.sh']);
  expect(box.read('.brigade/report.md')).toContain('the command guard refuses it: git push');
  // Once before the work and once after it. The proof finds the same files, and reuses that result.
  expect([runsOf(box, 'test'), runsOf(box, 'ci')]).toEqual([2, 2]);
  expect(stdout).toContain('Proven: 3 checks pass in a fresh checkout of the final commit.');
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('a piece that breaks one is named to the fix, and config.json overrides the proposal', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02')],
    config: { projectChecks: [NO_BAD] },
    files: { ...SRC, ...scripts({ test: 'exit 1' }) },
    scenes: [
      worker('01', [good('01')]),
      worker('02', [write('src/02.txt', 'good and bad\n')]),
      worker('fix-wave-1', [bash('echo good > src/02.txt')]),
      CLEAN,
    ],
  });
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.read('.brigade/prompts/fix-wave-1.md')).toMatch(
    /src\/02.txt:good and bad[^]*What broke it: piece 02\./,
  );
  expect(await box.status()).toMatchObject({
    pieces: [{ status: 'verified' }, { status: 'verified' }],
    projectChecks: [{ command: NO_BAD, alreadyRed: false }],
    proof: { status: 'passed' },
  });
  expect(box.git('show', 'HEAD:src/02.txt')).toBe('good');
});

test("a later wave that breaks an earlier piece's check is not green, by hand or in a run", async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2, owns: ['src/'] })],
    scenes: [worker('01', [good('01')]), worker('02', [good('02'), bash('echo gone > src/01.txt')])],
  });
  await box.start('01');
  expect((await box.start('02')).exitCode).toBe(1);
  expect(await box.status()).toMatchObject({
    pieces: [
      { status: 'unproven', note: expect.stringContaining('fails on the landed work since piece 02') },
      { status: 'unproven', note: expect.stringContaining('Its work breaks') },
    ],
    waves: [{}, { together: 'failed', culprits: ['02'], failing: ['grep -q good src/01.txt'] }],
    next: ['brigade fix --wave 2'],
  });
  box.model.add(worker('fix-wave-2', [bash('echo good > src/01.txt')]), CLEAN);
  expect((await box.do('run')).exitCode).toBe(0);
  expect((await box.status()).pieces).toMatchObject([{ status: 'verified' }, { status: 'verified' }]);
});

test('a check that a later piece rightly outdates is replaced by the planner, and that is listed', async () => {
  const box = await project({
    pieces: [
      piece('01'),
      piece('02', { wave: 2, owns: ['src/01.txt'], checks: ['grep -q better src/01.txt'] }),
    ],
    scenes: [
      worker('01', [good('01')]),
      worker('02', [bash('echo better > src/01.txt')]),
      { when: 'Do brigade fix', steps: [report('fix-wave-2', 'blocked'), say('The check is out of date.')] },
      {
        when: '/brigade:brigade',
        steps: [
          bash(
            "sed -i.bak 's/grep -q good/test -s/' .brigade/prompts/01-part.md && rm .brigade/prompts/*.bak",
          ),
          say('Piece 02 was asked to change that word.'),
        ],
      },
      CLEAN,
    ],
  });
  expect((await box.do('run')).exitCode).toBe(0);
  expect(await box.status()).toMatchObject({
    pieces: [{ status: 'verified', checks: ['test -s src/01.txt'] }, { status: 'verified' }],
    decisions: [{ task: '01', reason: 'Piece 02 was asked to change that word.' }],
    waiting: [],
  });
  expect(box.read('.brigade/report.md')).toMatch(
    /Decided on your behalf[^#]*replaced it with `test -s src\/01.txt`/,
  );
  expect(modelsOf(box, 'fix').every((model) => model === 'sonnet')).toBe(true);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('what was red is named and excused, but a new failure of the same command is not', async () => {
  const box = await project({
    pieces: [piece('01'), piece('02', { wave: 2 })],
    files: {
      'src/old.txt': 'bad\n',
      Makefile: 'test:\n\t@! grep -rl bad src | sed "s/^/FAIL: /" | grep .\n',
    },
    scenes: [
      worker('01', [good('01')]),
      worker('02', [write('src/02.txt', 'good and bad\n')]),
      worker('fix-wave-2', [bash('echo good > src/02.txt')]),
      CLEAN,
    ],
  });
  const { exitCode, stdout } = await box.do('run');
  expect(exitCode).toBe(0);
  expect((await box.status()).waves).toMatchObject([{ fix: null }, { fix: { status: 'verified' } }]);
  expect(stdout).toContain('Already red before the job, and not held against it: make test');
  expect(stdout).toContain('Red without the job too: make test.');
});

test("a check that the user breaks meanwhile is not the job's fault, and none runs in their files", async () => {
  const next = latch(good('01'));
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: [`touch made-by-check && ${NO_BAD}`] },
    files: SRC,
    scenes: [worker('01', [next.step]), CLEAN],
  });
  const run = box.do('run');
  await next.reached;
  box.write('src/start.txt', 'bad\n');
  box.git('commit', '-qm', 'Mine', 'src/start.txt');
  next.open();
  expect((await run).exitCode).toBe(0);
  expect([modelsOf(box, 'fix'), box.exists('made-by-check')]).toEqual([[], false]);
});

test('a flaky check is named, and costs no fix and no stronger model', async () => {
  const everyOther = (name) =>
    `if rm "$HOME/${name}" 2>/dev/null; then true; else touch "$HOME/${name}"; false; fi`;
  const own = `grep -q good src/01.txt && ${everyOther('own')}`;
  const box = await project({
    pieces: [piece('01', { checks: [own] })],
    config: { projectChecks: [everyOther('project')] },
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  expect((await box.do('run')).exitCode).toBe(0);
  expect(await box.status()).toMatchObject({
    pieces: [{ status: 'verified', attempts: [{ model: 'sonnet' }] }],
    flaky: [everyOther('project'), own],
    waves: [{ fix: null }],
  });
  expect(box.heard('check and it failed')).toEqual([]);
  expect(box.read('.brigade/report.md')).toContain('Flaky');
});

test("a check of every file is not failed by the job's own record", async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: ['! grep -rl "Brigade stam[p]" --exclude-dir=.git .'] },
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  expect(await box.do('run')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Passes only without .brigade/'),
  });
});

test('Stop ends a run at once while its project checks are running', async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: ['touch "$HOME/began"; sleep 170'] },
  });
  const run = box.do('run');
  await until('the check', () => box.exists(`${box.home}/began`));
  await box.do('stop');
  expect((await run).stdout).toContain('You stopped the run.');
  expect([survivorsOf(box), box.model.requests]).toEqual([[], []]);
  expect(box.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('a verified piece whose check is changed offers Verify, and the job is not finished', async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')]), CLEAN] });
  await box.do('run');
  const prompt = '.brigade/prompts/01-part.md';
  box.write(prompt, box.read(prompt).replace('grep -q good', 'test -s'));
  expect(await box.status()).toMatchObject({
    pieces: [{ status: 'reported', checks: ['test -s src/01.txt'] }],
    finished: false,
    next: expect.arrayContaining(['brigade check 01']),
  });
  expect((await box.do('check', '01')).exitCode).toBe(0);

  await box.do('set', '01', '--check', 'false');
  expect((await box.piece('01')).status).toBe('reported');
  expect((await box.do('check', '01')).exitCode).toBe(1);
  expect((await box.piece('01')).status).toBe('failed');
});

const LISTS_BAD = '! grep -rl bad src | sed "s/^/FAIL: /" | grep .';
const FIX_IS_BLOCKED = {
  when: 'Do brigade fix',
  steps: [report('fix-wave-1', 'blocked'), say('Should I publish it?')],
};

test('a check that was red excuses no hang, and a first run that writes its own golden file is not flaky', async () => {
  const hangs = `if [ -e src/01.txt ]; then sleep 60; fi; ${LISTS_BAD}`;
  const writesGolden = '[ ! -e src/01.txt ] || [ -e golden ] || { touch golden; false; }';
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: [hangs, writesGolden], checkTimeoutSeconds: 3 },
    files: { 'src/old.txt': 'bad\n' },
    scenes: [worker('01', [good('01')])],
  });
  await box.start('01');
  expect(await box.status()).toMatchObject({ waves: [{ failing: [hangs, writesGolden] }], flaky: [] });
});

test("the user's uncommitted failure does not excuse the same one in the commit", async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: ['! grep -rq bad src'] },
    files: SRC,
    scenes: [
      worker('01', [write('src/01.txt', 'good and bad\n')]),
      CLEAN,
      worker('fix-proof', [bash('echo good > src/01.txt')]),
    ],
  });
  box.write('src/start.txt', 'bad\n');
  await box.do('run');
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('good');
});

test('what the user is still typing does not fail a wave', async () => {
  const next = latch(good('01'));
  const box = await project({
    pieces: [piece('01', { checks: [`grep -q good src/01.txt && ${NO_BAD}`] })],
    files: SRC,
    scenes: [worker('01', [next.step]), CLEAN],
  });
  const run = box.do('run');
  await next.reached;
  box.write('src/start.txt', 'bad\n');
  next.open();
  expect([(await run).exitCode, modelsOf(box, 'fix')]).toEqual([0, []]);
});

test('a failure that its fix could not mend is checked again by the next run', async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: [NO_BAD] },
    files: SRC,
    scenes: [worker('01', [write('src/01.txt', 'good and bad\n')]), FIX_IS_BLOCKED, planner([]), CLEAN],
  });
  expect((await box.do('run')).exitCode).toBe(1);
  expect((await box.status()).next).toContain('brigade check --wave 1');
  box.write('src/01.txt', 'good\n');
  box.git('commit', '-qm', 'Mend it', 'src');
  expect((await box.do('run')).exitCode).toBe(0);
});

test('a project check that a piece was asked to rename is replaced by the planner', async () => {
  const box = await project({
    pieces: [piece('01', { owns: ['lint.sh', 'check.sh'], checks: ['sh check.sh'] })],
    files: {
      '.brigade/plan.md': `${jobFiles([piece('01', { owns: ['lint.sh', 'check.sh'] })])['.brigade/plan.md']}\n## Project checks\n- \`sh lint.sh\`\n`,
      'lint.sh': 'test -d .brigade\n',
    },
    scenes: [
      worker('01', [bash('mv lint.sh check.sh')]),
      FIX_IS_BLOCKED,
      planner([bash("sed -i.bak 's/sh lint.sh/sh check.sh/' .brigade/plan.md && rm .brigade/*.bak")]),
      CLEAN,
    ],
  });
  await box.do('run');
  expect(await box.status()).toMatchObject({
    finished: true,
    projectChecks: [{ command: 'sh check.sh' }],
    decisions: [{ answer: 'The planner replaced them with `sh check.sh`.' }],
  });
});

test('a check that outlives a killed run is ended before the next one runs it', async () => {
  const box = await project({
    pieces: [piece('01')],
    config: { projectChecks: ['[ -e "$HOME/pid" ] || { echo $$ > "$HOME/pid"; sleep 170; }'] },
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  const run = box.do('run');
  await until('the check', () => box.read(`${box.home}/pid`));
  const check = procOf(Number(box.read(`${box.home}/pid`)));
  process.kill(run.pid, 'SIGKILL');
  await run;
  expect([(await box.do('run')).exitCode, isAlive(check)]).toEqual([0, false]);
});
