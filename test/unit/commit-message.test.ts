import { expect, test } from 'vitest';
import { linesThatSayWhy } from '../../src/guards/truncate';
import { readPlan } from '../../src/plan/read-plan';
import { commitSubjectIn } from '../../src/plan/progress-entries';
import { asksForConventional, commitMessages } from '../../src/text/commit-message';

const subjects = (facts, convention = {}) =>
  commitMessages(
    { proposed: null, title: 'part', kind: 'piece', paths: ['src/a.ts'], body: '', ...facts },
    { subjects: [], enforced: false, branch: 'work', ...convention },
  ).map((message) => message.trim());
const CONVENTIONAL = { subjects: ['fix(core): a', '[ci] release', 'docs: b'] };

test.each([
  [{ title: 'add a shop' }, {}, 'Add a shop'],
  [{ title: 'feat: add a shop' }, {}, 'feat: add a shop'],
  [{ title: 'Add a shop' }, { subjects: ['tidy up', 'add tests'] }, 'add a shop'],
  [{ title: 'Add a shop.' }, CONVENTIONAL, 'feat: add a shop'],
  [{ title: 'API client' }, { enforced: true }, 'feat: API client'],
  [{ title: 'Feat(ui)!: Drop the menu' }, CONVENTIONAL, 'feat(ui)!: drop the menu'],
  [{ title: 'Usage', paths: ['README.md', 'docs/a.png'] }, CONVENTIONAL, 'docs: usage'],
  [{ title: 'Rounding', paths: ['test/a.test.ts'] }, CONVENTIONAL, 'test: rounding'],
  [{ title: 'Rename the store' }, CONVENTIONAL, 'refactor: rename the store'],
  [{ title: 'Record the run', kind: 'record' }, CONVENTIONAL, 'chore: record the run'],
  [{ proposed: 'core: keep focus' }, { subjects: ['ui: a'] }, 'core: keep focus'],
  [{ title: '' }, {}, 'Apply the changes of the job'],
])('%j under %j', (facts, convention, subject) => expect(subjects(facts, convention)[0]).toBe(subject));

test('a long subject is cut at a word, and other forms follow for a strict hook', () => {
  const all = subjects(
    { title: 'Add a word '.repeat(20), paths: ['packages/core/a.ts'] },
    { ...CONVENTIONAL, branch: 'SHOP-12-x' },
  );
  expect(all.every((subject) => subject.length <= 72 && /\b(add|a|word)$/i.test(subject))).toBe(true);
  expect(all.map((subject) => subject.split(':')[0])).toEqual(
    expect.arrayContaining(['feat', 'feat(core)', 'SHOP-12']),
  );
});

test('a hook is known to want Conventional Commits by its tool or its pattern', () => {
  expect(['npx commitlint --edit', "grep -E '^(feat|fix)'", 'check-ticket'].map(asksForConventional)).toEqual(
    [true, true, false],
  );
});

test.each([
  ['- Commit: feat: add a shop', 'feat: add a shop'],
  ['**Commit message:** `fix(ui): keep focus`\r\n', 'fix(ui): keep focus'],
  ['Commit: <the subject>', null],
  ['- Commit: none, as asked', null],
  ['- Commit: 3fa9c21 on main', null],
  ['Base commit: see the plan\nDo not commit.', null],
  ['## Commit\nDo not commit anything.', null],
])('the subject in %j', (text, subject) => expect(commitSubjectIn(text)).toBe(subject));

test("of a hook's long output, the complaint is kept", () => {
  const noise = Array.from({ length: 2000 }, (_, line) => `checked part ${line}`).join('\n');
  const kept = linesThatSayWhy(`${noise}\nsrc/a.ts\n  3:1 no-console\n${noise}`, ['src/a.ts'], 500);
  expect(kept).toMatch(/^src\/a.ts\n {2}3:1 no-console/);
});

test.each([
  '## Project checks\n```sh\nnpm run lint\nnpm test\n```\n## How to run\n`claude --model opus`',
  '**Project checks:**\r\n- `npm run lint`\r\n- `npm test`\r\n',
  'Project checks: `npm run lint`, `npm test`\n\n| Wave | Piece |\n|---|---|\n| 1 | `make x` |',
])('the project checks in %j', (text) =>
  expect(readPlan(`# Plan: x\n\n${text}`).projectChecks).toEqual(['npm run lint', 'npm test']),
);
