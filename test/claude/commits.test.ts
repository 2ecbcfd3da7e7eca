// Commits that the repository accepts.
import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bash, say, write } from '../../tools/steps.mjs';
import { CLEAN, good, hook, modelsOf, piece, planner, project, reviewer, worker } from '../support/job';
import { sample } from '../support/sample';

const subjectsOf = (box) => box.git('log', '--format=%s', 'main..HEAD').split('\n').reverse();
const NOISE = 'seq 3000 | sed "s/^/step /"';
const NO_TODO = `${NOISE}; git grep --cached -n TODO -- src && { echo "remove that note"; ${NOISE}; exit 1; }; exit 0`;
const withTodo = (id) => write(`src/${id}.txt`, 'good\nTODO\n');

test('messages follow the history, for the record too, and a worker may propose one', async () => {
  const box = await project({
    pieces: [
      piece('01', { title: 'Add the API client' }),
      piece('02', { wave: 2, title: 'fix(ui): keep focus' }),
      piece('03', { wave: 3 }),
    ],
    scenes: [
      worker('01', [good('01')]),
      worker('02', [good('02')]),
      {
        when: 'piece 03',
        steps: [
          good('03'),
          bash(
            "printf '\\n## Piece 03: x\\n- Status: done\\n- Commit: `perf: cache the parts`\\n' >> .brigade/progress.md",
          ),
          say('Done.'),
        ],
      },
      CLEAN,
    ],
  });
  box.git('commit', '-q', '--amend', '-m', 'chore: start');
  await box.do('run');
  expect(subjectsOf(box)).toEqual([
    'feat: add the API client',
    'fix(ui): keep focus',
    'perf: cache the parts',
    'chore: record the unattended run',
  ]);
});

test('a hook that wants a scope gets one, with no model call, also for a job done in one session', async () => {
  const box = await project({
    scenes: [
      planner([
        write('shop.txt', 'shop\n'),
        write('.brigade/prompts/review-final.md', '# Review\n\nRun `test -s shop.txt`.\n'),
      ]),
      CLEAN,
    ],
  });
  hook(box, 'commit-msg', 'head -1 "$1" | grep -Eq "^[a-z]+\\([a-z]+\\): [a-z]"');
  expect((await box.do('run', 'Add a shop', '--here')).exitCode).toBe(0);
  expect(subjectsOf(box)).toEqual(['feat(brigade): add a shop', 'chore(brigade): record the unattended run']);
});

test('a message that only a model can get right is asked of the worker', async () => {
  const subject = bash(
    "printf '\\n## Piece 01: x\\n- Status: done\\n- Commit: SHOP-7 Add the part\\n' >> .brigade/progress.md",
  );
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01')]), { when: 'piece 01', steps: [subject, say('Done.')] }, CLEAN],
  });
  hook(box, 'commit-msg', 'grep -q ^SHOP-7 "$1" || { echo "Begin with SHOP-7"; exit 1; }');
  expect((await box.do('run')).exitCode).toBe(0);
  expect(subjectsOf(box)).toEqual(['SHOP-7 Add the part', 'SHOP-7 record the unattended run']);
  expect(box.heard('Begin with SHOP-7')).not.toEqual([]);
});

test("commit -m takes the user's words, and a refusal of them fails no piece", async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')])] });
  await box.start('01');
  hook(box, 'commit-msg', '! grep -q wip "$1"');
  expect((await box.do('commit', '01', '-m', 'wip')).exitCode).toBe(1);
  expect((await box.piece('01')).status).toBe('verified');
  await box.do('commit', '01', '-m', 'my `words`', '-m', 'And $more.');
  expect(box.git('log', '-1', '--format=%B')).toBe('my `words`\n\nAnd $more.');
});

test("a hook's complaint goes back to the same model with its reason, and what follows is committed", async () => {
  const box = await project({
    pieces: [
      piece('01'),
      piece('02'),
      piece('03', { wave: 2, owns: ['src/01.txt'], checks: ['grep -q more src/01.txt'] }),
    ],
    scenes: [
      worker('01', [withTodo('01')]),
      worker('01', [bash('echo good > src/01.txt')]),
      worker('02', [good('02')]),
      worker('03', [bash('echo more >> src/01.txt')]),
      CLEAN,
    ],
  });
  hook(box, 'pre-commit', NO_TODO);
  expect((await box.do('run')).exitCode).toBe(0);
  expect(box.heard('src/01.txt:2:TODO\nremove that note')).toHaveLength(1);
  expect(await box.piece('01')).toMatchObject({
    status: 'verified',
    attempts: [{ model: 'sonnet', outcome: 'passed' }],
  });
  expect([box.git('show', 'HEAD:src/01.txt'), box.git('status', '--porcelain')]).toEqual(['good\nmore', '']);
});

test('one that stands moves the piece up a model, and then waits; a line mended by hand lets the run go on', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [withTodo('01')]), worker('01', []), planner([]), CLEAN],
  });
  hook(box, 'pre-commit', NO_TODO);
  expect((await box.do('run')).exitCode).toBe(1);
  expect(await box.piece('01')).toMatchObject({
    status: 'failed',
    attempts: [{ model: 'sonnet' }, { model: 'opus' }],
  });

  box.write('src/01.txt', 'good\n');
  const asked = modelsOf(box, 'piece').length;
  expect((await box.do('run')).exitCode).toBe(0);
  expect([box.git('show', 'HEAD:src/01.txt'), modelsOf(box, 'piece').length]).toEqual(['good', asked]);
});

test('by hand too: the piece fails, and Commit takes the mended line', async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [withTodo('01')])] });
  await box.start('01', '--worktree');
  hook(box, 'pre-commit', NO_TODO);
  expect((await box.do('commit', '01')).exitCode).toBe(1);
  expect(await box.status()).toMatchObject({ pieces: [{ status: 'failed' }], next: ['brigade start 01'] });
  box.write('src/01.txt', 'good\nmended\n');
  expect((await box.do('commit', '01')).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('good\nmended');
  expect(await box.piece('01')).toMatchObject({ status: 'verified', changedSince: [] });
});

test.each(
  sample([
    ['lacks its program', 'no-such-linter', 1],
    ['refuses everything', 'exit 1', 2],
    ["complains of the user's file of the same name", 'echo web/01.txt:1 is wrong; exit 1', 2],
  ]),
)('a hook that %s moves no piece up, and the next run commits', async (_, script, sessions) => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [worker('01', [good('01')]), worker('01', []), CLEAN],
  });
  hook(box, 'pre-commit', script);
  expect(await box.do('run')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Not committed'),
  });
  expect(new Set(modelsOf(box, 'piece'))).toEqual(new Set(['sonnet']));
  expect(box.heard('You may change only')).toHaveLength(sessions);
  rmSync(`${box.dir}/.git/hooks/pre-commit`);
  expect((await box.do('run')).exitCode).toBe(0);
});

test('a complaint about a job done in one session gets a fix', async () => {
  const box = await project({
    scenes: [
      planner([
        withTodo('01'),
        write('.brigade/prompts/review-final.md', '# Review\n\nRun `grep -q good src/01.txt`.\n'),
      ]),
      worker('fix-wave-0', [bash('echo good > src/01.txt')]),
      CLEAN,
    ],
  });
  hook(box, 'pre-commit', NO_TODO);
  expect((await box.do('run', 'Add a part', '--here')).exitCode).toBe(0);
  expect([box.git('show', 'HEAD:src/01.txt'), box.git('status', '--porcelain')]).toEqual(['good', '']);
});

const FORMATS = `for f in $(git diff --cached --name-only --diff-filter=d); do
  sed 's/ *$//; s/^1\\. /- /' "$f" > "$HOME/formatted" && cat "$HOME/formatted" > "$f" && git add "$f"
done`;

test("what a formatting hook changes is not changed since, and blocks no later piece's commit", async () => {
  const box = await project({
    pieces: [
      piece('01', { owns: ['src/'] }),
      piece('02', { wave: 2, owns: ['src/01.txt'], checks: ['grep -q more src/01.txt'] }),
    ],
    scenes: [
      worker('01', [bash('mkdir src; echo "good  " | tee src/01.txt src/other.txt')]),
      worker('02', [bash('echo "more  " >> src/01.txt')]),
      reviewer('1. src/01.txt:1 Terse.\n\nVERDICT: DEFECTS'),
      worker('fix-final', [bash('echo "fixed  " >> src/01.txt')]),
    ],
  });
  hook(box, 'pre-commit', FORMATS);
  await box.start('01');
  await box.start('02');
  expect((await box.do('run')).exitCode).toBe(0);
  expect(await box.status()).toMatchObject({
    pieces: Array(2).fill({ status: 'verified', changedSince: [] }),
    reviews: [{ fix: { status: 'verified', changedSince: [] } }],
    waiting: [],
  });
  expect([box.git('show', 'HEAD:src/01.txt'), box.git('status', '--porcelain')]).toEqual([
    'good\nmore\nfixed',
    '',
  ]);
});

test("a hook that lints the job's record keeps no work out", async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')]), CLEAN] });
  hook(box, 'pre-commit', '! git diff --cached --name-only | grep "\\.md$"');
  expect(await box.do('run')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Its record is not committed'),
  });
  expect([box.git('show', 'HEAD:src/01.txt'), modelsOf(box, 'piece').length]).toEqual(['good', 3]);
});

test('a piece that the person has committed, with later work on its lines, counts as committed', async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')])] });
  await box.start('01');
  box.write('src/01.txt', 'good, and better\n');
  box.git('add', '--all');
  box.git('commit', '--message', 'All of it');
  expect((await box.do('commit', '01')).stdout).toContain('already committed');
});

test('a piece is committed although the person has committed its failed attempt', async () => {
  const box = await project({
    pieces: [piece('01')],
    scenes: [
      worker('01', [bash('mkdir src; echo bad > src/01.txt')]),
      worker('01', [bash('echo good > src/01.txt')]),
    ],
  });
  await box.start('01');
  box.git('add', '--all');
  box.git('commit', '--message', 'Work in progress');
  await box.start('01');
  expect((await box.do('commit', '01')).exitCode).toBe(0);
  expect(box.git('show', 'HEAD:src/01.txt')).toBe('good');
});
