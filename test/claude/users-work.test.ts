// What the user changes is theirs, wherever and whenever they change it.
import { expect, test } from 'vitest';
import { noteSaved } from '../../src/actions/base/write-record';
import { auditAll } from '../../src/actions/lock/job-lock';
import { openWorkspace } from '../../src/io/workspace';
import { bash, report, say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { CLEAN, good, hook, latch, piece, planner, project, worker } from '../support/job';
import { worktreesOf } from '../support/users-work';

const REVIEW_PROMPT = write(
  '.brigade/prompts/review-final.md',
  '# Review\n\n## Done when\n```sh\ngrep -q good src/app.txt\n```\n',
);
const committedFiles = (box) =>
  box
    .git('ls-tree', '-r', '--name-only', 'HEAD', '--', '.')
    .split('\n')
    .filter((path) => !path.startsWith('.brigade'));
const FOLDER = [piece('01', { owns: ['src/'] })];
const rests = (steps) => ({ when: 'Do brigade piece 01', steps: [...steps, say('Shall I go on?')] });

test('an edit in the checkout while a worktree piece runs a command is never held against the piece', async () => {
  const box = await project({ pieces: [piece('01')], files: { 'notes.txt': 'old\n' } });
  const waits = `touch "$HOME/running"; until [ -e "$HOME/edited" ]; do sleep 0.05; done`;
  box.model.add(worker('01', [good('01'), bash(waits)]));
  const run = box.start('01', '--worktree');
  await until('the command', () => box.exists(`${box.home}/running`));
  box.write('notes.txt', 'mine\n');
  box.write(`${box.home}/edited`, '');
  await run;
  expect(worktreesOf(box)).toEqual([]);
  await box.do('check', '01');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', strays: [] });
  expect((await box.do('revert', '01')).stderr).toContain('no such stray');
  await box.do('undo', '01');
  expect([box.read('notes.txt'), box.exists('src/01.txt')]).toEqual(['mine\n', false]);
});

test("a one-session job commits neither a file that was ignored before, nor the user's new files and lines", async () => {
  const next = latch(bash('echo more >> src/app.txt; echo PORT=2 >> .env'));
  const box = await project({
    files: { '.gitignore': '.env\ndata/\n', 'README.md': 'old\n' },
    scenes: [
      planner([
        write('src/app.txt', 'good\n'),
        bash('echo node_modules > .gitignore'),
        next.step,
        REVIEW_PROMPT,
      ]),
      CLEAN,
    ],
  });
  box.write('.env', 'PORT=1\n');
  box.write('data/rows.csv', 'mine\n');
  const run = box.do('run', 'Add the app', '--here');
  await next.reached;
  box.write('diary.txt', 'mine\n');
  box.write('README.md', 'mine\n');
  next.open();
  expect((await run).exitCode).toBe(0);
  expect(committedFiles(box)).toEqual(['.gitignore', 'README.md', 'src/app.txt']);
  expect([box.git('show', 'HEAD:README.md'), box.git('show', 'HEAD:src/app.txt')]).toEqual([
    'old',
    'good\nmore',
  ]);
});

test('a one-session job that overwrites an ignored file says where the earlier one is', async () => {
  const box = await project({
    files: { '.gitignore': '.env\n' },
    scenes: [planner([write('src/app.txt', 'good\n'), bash('echo PORT=2 > .env'), REVIEW_PROMPT]), CLEAN],
  });
  box.write('.env', 'PORT=1\n');
  await box.do('run', 'Add the app', '--here');
  const [{ text }] = (await box.status()).waiting;
  expect(box.read(`${/is in (.+)\.$/.exec(text)[1]}/.env`)).toBe('PORT=1\n');
});

test('a file added in an owned folder while its piece rests is not committed, nor undone', async () => {
  const box = await project({
    pieces: FOLDER,
    scenes: [worker('01', [write('src/half.txt', 'half\n'), say('Shall I go on?'), good('01')]), CLEAN],
  });
  await box.start('01');
  box.write('src/mine.txt', 'mine\n');
  await box.do('answer', '01', 'Yes.', '--headless');
  expect((await box.do('run')).exitCode).toBe(0);
  expect(committedFiles(box)).toEqual(['src/01.txt', 'src/half.txt']);
  await box.do('undo', '01');
  expect([box.read('src/mine.txt'), box.exists('src/half.txt')]).toEqual(['mine\n', false]);
});

test.each([
  [
    'an edit tool',
    (box) => ({
      tool: 'Edit',
      input: { file_path: `${box.dir}/src/01.txt`, old_string: 'three', new_string: 'good' },
    }),
  ],
  ['a command', () => bash('sed -i s/three/good/ src/01.txt')],
])("the user's line in an owned file stays theirs when %s then changes that file", async (_, step) => {
  const box = await project({ pieces: FOLDER, files: { 'src/01.txt': 'one\ntwo\nthree\n' } });
  const next = latch({ tool: 'Read', input: { file_path: `${box.dir}/src/01.txt` } });
  box.model.add(worker('01', [bash('echo four >> src/01.txt'), next.step, step(box)]));
  const run = box.start('01');
  await next.reached;
  box.write('src/01.txt', 'one\nmine\nthree\nfour\n');
  next.open();
  await run;
  expect((await box.brigade(['commit', '01'])).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('one\ntwo\ngood\nfour');
  expect(box.read('src/01.txt')).toBe('one\nmine\ngood\nfour\n');
});

test('a change while a background command may be running is a question, and never a failure', async () => {
  const next = latch(report('01'));
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01'), bash('touch "$HOME/server" &'), next.step])],
  });
  const run = box.start('01');
  await next.reached;
  box.write('notes.txt', 'by hand\n');
  next.open();
  await run;
  expect(await box.piece('01')).toMatchObject({ status: 'needs-you', strays: ['notes.txt'] });
  await box.do('mine', '01');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', attempts: [{ model: 'sonnet' }] });
});

test("a piece that the user finishes by hand can be verified, and its commit has none of the user's lines", async () => {
  const box = await project({ pieces: FOLDER, scenes: [rests([])] });
  await box.start('01');
  box.write('src/01.txt', 'good\n');
  expect((await box.do('check', '01')).exitCode).toBe(0);
  await box.do('commit', '01');
  expect(box.git('status', '--porcelain', 'src')).toBe('?? src/');
});

test("a hook that stages a whole file does not commit the user's lines in it", async () => {
  const box = await project({
    pieces: FOLDER,
    files: { 'src/01.txt': 'one\ntwo\nthree\nfour\n' },
    scenes: [worker('01', [bash('echo good >> src/01.txt')])],
  });
  box.write('src/01.txt', 'mine\ntwo\nthree\nfour\n');
  await box.start('01');
  hook(box, 'pre-commit', 'git add -u');
  await box.do('commit', '01');
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('one\ntwo\nthree\nfour\ngood');
});

test("the user's file is not a one-session job's, even with a server running, and nor is one that it moves", async () => {
  const next = latch(bash('mv data fixtures; cp .env defaults.txt'));
  const box = await project({
    files: { '.gitignore': '.env\ndata/\n' },
    scenes: [
      planner([write('src/app.txt', 'good\n'), bash('touch "$HOME/server" &'), next.step, REVIEW_PROMPT]),
      CLEAN,
    ],
  });
  box.write('.env', 'PORT=1\nHOST=my-machine\n');
  box.write('data/rows.csv', 'mine\n');
  const run = box.do('run', 'Add the app', '--here');
  await next.reached;
  box.write('diary.txt', 'mine\n');
  next.open();
  await run;
  expect(committedFiles(box)).toEqual(['.gitignore', 'src/app.txt']);
});

test("a file that the user adds while the check runs, or that the piece only moves, stays out of the piece's commit", async () => {
  const check =
    'grep -q good src/01.txt && touch "$HOME/checking" && until [ -e "$HOME/added" ]; do sleep 0.05; done';
  const box = await project({
    pieces: [piece('01', { owns: ['src/'], checks: [check] })],
    scenes: [worker('01', [good('01'), bash('mv src/notes.txt src/moved.txt')])],
  });
  box.write('src/notes.txt', 'my notes\n');
  const run = box.start('01');
  await until('the check', () => box.exists(`${box.home}/checking`));
  box.write('src/mine.txt', 'mine\n');
  box.write(`${box.home}/added`, '');
  await run;
  expect((await box.brigade(['commit', '01'])).stdout).toContain(
    'Left out, for you to commit: src/moved.txt',
  );
  expect(committedFiles(box)).toEqual(['src/01.txt']);
  await box.do('undo', '01');
  expect([box.read('src/mine.txt'), box.read('src/notes.txt')]).toEqual(['mine\n', 'my notes\n']);
});

test("a worker's lines are its own again after a stash and a pop", async () => {
  const box = await project({
    pieces: FOLDER,
    files: { 'src/01.txt': 'one\ntwo\nthree\n' },
    scenes: [rests([bash('echo good >> src/01.txt')])],
  });
  box.write('src/01.txt', 'mine\ntwo\nthree\n');
  await box.start('01');
  box.git('stash', '-q', '--', 'src');
  await box.do('check', '01');
  box.git('stash', 'pop', '-q');
  await box.do('check', '01');
  await box.brigade(['commit', '01']);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('one\ntwo\nthree\ngood');
});

test("an edit by hand in a piece's worktree lands, and is asked about before a commit", async () => {
  const box = await project({ pieces: FOLDER, scenes: [rests([good('01')])] });
  await box.start('01', '--worktree');
  box.write(`${(await box.piece('01')).worktree}/src/mine.txt`, 'mine\n');
  await box.do('check', '01');
  expect(box.read('src/mine.txt')).toBe('mine\n');
  expect((await box.brigade(['commit', '01'])).stderr).toContain(
    'You have changed the lines of piece 01 in src/mine.txt',
  );
});

test.each([true, false])(
  "a save in the editor during a command is the user's, if an audit has seen it first: %s",
  async (isLate) => {
    const box = await project({ pieces: FOLDER, files: { 'src/01.txt': 'one\ntwo\n' } });
    const waits = `touch "$HOME/running"; until [ -e "$HOME/saved" ]; do sleep 0.05; done`;
    box.model.add(worker('01', [bash('echo good >> src/01.txt'), bash(waits)]));
    const run = box.start('01');
    await until('the command', () => box.exists(`${box.home}/running`));
    box.write('src/01.txt', 'mine\ntwo\ngood\n');
    box.write('notes.txt', 'mine\n');
    const workspace = openWorkspace(box.dir);
    if (isLate) await auditAll(workspace);
    noteSaved(workspace, ['src/01.txt', 'notes.txt'], true);
    box.write(`${box.home}/saved`, '');
    await run;
    expect(await box.brigade(['commit', '01'])).toMatchObject({ stderr: '' });
    expect(box.git('show', 'HEAD:src/01.txt')).toBe('one\ntwo\ngood');
  },
);
