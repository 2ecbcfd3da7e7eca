import { expect, test } from 'vitest';
import { type JobFiles, MAX_FILE_BYTES, PLAN, PROGRESS } from '../../src/model/job';
import { readJob } from '../../src/plan/read-job';
import { readOwns } from '../../src/plan/read-owned-paths';

const HEAD =
  '# Plan: shop\n| Wave | Piece | Owns files | Model | Effort | Why |\n|---|---|---|---|---|---|\n';
const row = (piece: string, owns: string, model = 'opus', wave = '1') =>
  `| ${wave} | ${piece} | ${owns} | ${model} | low | because |\n`;
const read = (plan: string, more: JobFiles = {}) => readJob({ [PLAN]: plan, ...more });
const codes = (plan: string, more?: JobFiles) => read(plan, more).problems.map((problem) => problem.code);
const ids = (plan: string) => read(plan).pieces.map(({ id, wave }) => `${wave}/${id}`);

test.each([
  ['Makefile, src and LICENSE', ['Makefile', 'src', 'LICENSE']],
  ['a.ts b.ts + c/', ['a.ts', 'b.ts', 'c/']],
  ['(auth)/page.tsx, [id].ts (new, small)', ['(auth)/page.tsx', '[id].ts']],
  ['src/{a, b}.ts; **/*.css', ['src/{a,b}.ts', '**/*.css']],
  ['**a.ts**, [b.ts](../b.ts), **`c.ts`**', ['a.ts', 'b.ts', 'c.ts']],
  ['p/\\_\\_init\\_\\_.py, q/**init**.py, r\\_app.tsx', ['p/__init__.py', 'q/__init__.py', 'r/_app.tsx']],
  ['`a.ts, b.ts`', ['a.ts', 'b.ts']],
  ['new: a.ts; edit: b.ts', ['a.ts', 'b.ts']],
  ['a.ts - new, b.ts - one line', ['a.ts', 'b.ts']],
  ['`old.ts` → `new.ts`', ['old.ts', 'new.ts']],
  ['the `User` class in `models.py`', ['models.py']],
  ['src/** except src/a.ts, src/b.ts, test/c.ts', ['src/**', '!src/a.ts', '!src/b.ts', 'test/c.ts']],
  ['src/ (excluding a.ts, b.ts), c.ts', ['src/', '!src/a.ts', '!src/b.ts', 'c.ts']],
  ['`src/**` but not `*.test.ts`', ['src/**', '!src/**/*.test.ts']],
  ['src/ (not the CLI part)', ['src/']],
  ['`a.ts` (+ `a.test.ts`)', ['a.ts', 'a.test.ts']],
])('owns %s', (cell, owns) => {
  expect(readOwns(cell)).toEqual({ owns, unclear: [] });
});

test.each([
  'a.ts and its tests',
  'My Notes.md',
  'src/: a.ts, b.ts',
  '`*.sql` under `db/`',
  'src/** except a.ts, b.ts',
])('asks what %s means', (cell) => {
  expect(codes(HEAD + row('01 a', cell))).toEqual(['unclear-path']);
});

test('reads other shapes of table', () => {
  expect(
    ids('PIECE | WAVE | MODEL | FILES\n1. a | W1 | OPUS | a.ts\nPiece 2: b | w2 | Haiku | b.ts'),
  ).toEqual(['1/01', '2/02']);
  expect(
    ids(
      `${HEAD}| **Wave 2** |\n${row('01 a', 'a', 'opus', '')}|||||||\nA note.\n${row('02 b', 'b', 'opus', '')}`,
    ),
  ).toEqual(['2/01', '2/02']);
  expect(ids(`${HEAD + row('01 a', 'a')}\n| Piece | Model | Tries |\n|-|-|-|\n| 01 | haiku | 2 |`)).toEqual([
    '1/01',
  ]);
  expect(ids(`${HEAD + row('01 a', 'a')}\n| Risk | Cure |\n|-|-|\n| 2 users | lock |`)).toEqual(['1/01']);
  expect(
    ids(
      `${HEAD + row('01 review form', 'a.ts') + row('02 final review', 'none')}<!--\n${row('03 c', 'c')}-->`,
    ),
  ).toEqual(['1/01']);
});

test('tables and headings in the quoted goal are not the plan', () => {
  const spec = `Build it.\n\n## Waves\n${HEAD + row('07 theirs', 'x')}`.trim();
  const ours = HEAD + row('01 a', 'a');
  for (const plan of [
    `${ours}\n## Goal (verbatim)\n${spec}`,
    `# Plan: shop\n## Spec\n${spec}\n## Waves\n${ours}`,
  ]) {
    expect(read(plan)).toMatchObject({ goal: 'shop', spec, pieces: [{ id: '01' }], problems: [] });
  }
});

test('keeps the outline, the reviews and the base commit', () => {
  const plan = `**Base commit:** \`abc1234\`\n${HEAD + row('01 a', 'a') + row('review ✅', '-')}\nLater waves:\n- Wave 2: mail\n\n## How to run\n- Start`;
  expect(read(plan)).toMatchObject({
    baseCommit: 'abc1234',
    outline: ['Wave 2: mail'],
    reviews: [{ id: 'w1', wave: 1, model: 'opus', markedDone: true }],
  });
});

test.each([
  ['cut-off-row', '| 1 | 02 b | src/b\n'],
  ['cut-off-row', '| 1 | 02 b  src/b | opus | low | because |\n'],
  ['bad-wave', row('02 b', 'b', 'opus', '1-2')],
  ['no-id', row('parser', 'b')],
  ['unescaped-pipe', row('02 b', 'b | c')],
  ['unescaped-pipe', '| 1 | 02 b | b | opus | low | a|b |\n'],
  ['unknown-model', row('02 b', 'b', 'sonnet or opus')],
  ['unknown-effort', row('02 b', 'b').replace('low', 'lots')],
  ['no-files', row('02 b', 'TBD')],
  ['outside-workspace', row('02 b', '{b,../b}')],
  ['outside-workspace', row('02 b', 'C:\\b.ts')],
  ['too-large', row('02 b', '{a,b}'.repeat(30))],
  ['duplicate-piece', row('1 again', 'b')],
  ['cheap-model', row('02 password reset', 'b.ts', 'haiku')],
  ['cheap-model', row('02 data migration', 'b.ts', 'sonnet')],
])('%s is located and hides no other row', (code, bad) => {
  const job = read(HEAD + row('01 a', 'a') + bad + row('03 c', 'c'));
  expect(job.problems).toMatchObject([{ code, file: PLAN, line: 5 }]);
  expect(job.pieces.map((piece) => piece.id)).toEqual(expect.arrayContaining(['01', '03']));
});

test('a harmless piece about a risky subject raises nothing', () => {
  expect(codes(HEAD + row('01 auth docs', 'a.ts', 'haiku') + row('02 author list', 'b.ts', 'haiku'))).toEqual(
    [],
  );
});

test('a half-written record says what is missing', () => {
  expect(readJob({})).toMatchObject({ kind: 'none', problems: [] });
  for (const plan of ['', '# Plan: x', HEAD]) expect(codes(plan)).toEqual(['no-pieces']);
  expect(read('| Wave | Piece | Owns |\n|-|-|-|\n| 1 | 01 a | a |').problems).toMatchObject([
    { code: 'missing-column', pieces: ['01'] },
  ]);
  expect(codes(`${HEAD + row('01 a', 'a')}\`\`\`\n${row('02 b', 'b')}`)).toEqual(['unclosed-fence']);
  expect(codes('é'.repeat(MAX_FILE_BYTES / 2 + 1))).toEqual(['too-large']);
  expect(readJob({ '.brigade/prompts/01-a.md': '' }).problems).toMatchObject([{ code: 'no-plan' }]);
});

test.each([
  ['src/*.ts', 'src/a*', true],
  ['src/**/*.ts', '**/api/**', true],
  ['src', 'src/a/*.ts', true],
  ['src/{a,b}.ts', 'src/{b,c}.ts', true],
  ['src/ except src/a.ts', 'src/*.ts', true],
  ['src/*.ts', 'src/*.css', false],
  ['src/*', 'src/a/b', false],
  ['src/a', 'src/ab', false],
  ['Makefile', '**/*.ts', false],
  ['src/ except src/gen/**', 'src/gen/', false],
  ['src/** except **/*.css', '**/*.css', false],
  ['a, .brigade/context.md', 'b, .brigade/{context,progress}.md', false],
])('%s and %s overlap: %s', (a, b, overlap) => {
  for (const [first, second] of [
    [a, b],
    [b, a],
  ] as const) {
    expect(codes(HEAD + row('01 a', first) + row('02 b', second))).toEqual(overlap ? ['overlap'] : []);
  }
});

test('an overlap stops both pieces until one is done', () => {
  const plan = HEAD + row('01 a', 'x') + row('02 b', 'x') + row('03 c', 'x', 'opus', '2');
  expect(read(plan).problems).toMatchObject([{ severity: 'error', pieces: ['01', '02'] }]);
  expect(read(plan, { [PROGRESS]: '## Piece 1\nStatus: done' }).problems).toMatchObject([
    { severity: 'warning' },
  ]);
});

test('plan and prompt are compared by meaning', () => {
  const plan = HEAD + row('01 a', 'src/{a,b}.ts, lib/');
  const prompt = (owns: string) => ({
    '.brigade/prompts/01-a.md': `You own: ${owns}\nDone when: \`make a\``,
  });
  expect(codes(plan, prompt('lib/**, lib/x.ts, src/b.ts, ./src/a.ts, .brigade/notes.md'))).toEqual([]);
  expect(codes(plan, prompt('lib, src/{a,b}.ts'))).toEqual([]);
  for (const owns of ['lib/*, src/{a,b}.ts', 'lib/, src/*.ts', 'lib/ except lib/x, src/{a,b}.ts']) {
    expect(codes(plan, prompt(owns))).toEqual(['owns-mismatch']);
  }
});

test('a check for another folder has to say so itself', () => {
  const prompt = (text: string) => ({ '.brigade/prompts/01-a.md': `Done when: ${text}` });
  expect(codes(HEAD + row('01 a', 'a'), prompt('from `web/`, `npm test` passes'))).toEqual(['unclear-check']);
  expect(codes(HEAD + row('01 a', 'a'), prompt('`cd web && npm test` passes'))).toEqual([]);
});

test('tells the files of the record apart', () => {
  const plan = HEAD + row('01 a', 'a');
  const prompts = (...names: string[]) =>
    Object.fromEntries(names.map((name) => [`.brigade/prompts/${name}.md`, '']));
  expect(codes(plan, prompts('01-a', '1-b'))).toEqual(['duplicate-prompt']);
  expect(codes(plan, prompts('02-b', 'fix-final'))).toEqual(['unused-prompt']);
  expect(read(plan, { '.brigade/reviews/final-old.md': 'VERDICT: CLEAN' }).reviews).toEqual([]);
});

test('an unsplit job takes its goal and checks from the review prompt', () => {
  const prompt =
    '# Review\nThe goal was:\n> Add export.\n> As CSV.\n\nDiff against `abc1234`. Run `npm test`.';
  expect(readJob({ '.brigade/prompts/review-final.md': prompt })).toMatchObject({
    kind: 'unsplit',
    goal: 'Add export.',
    spec: 'Add export.\nAs CSV.',
    baseCommit: 'abc1234',
    reviews: [{ id: 'final', checks: ['npm test'] }],
  });
});
