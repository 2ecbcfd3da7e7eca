import { expect, test } from 'vitest';
import { PLAN } from '../../src/model/job';
import { readJob, readLonePlan } from '../../src/plan/read-job';

const CHECKLIST = '# Tasks: albums\n\n## Phase 1: Setup\n- [ ] T001 Make src/\n- [x] T002 [P] Add a linter\n';
const TABLE = '| Wave | Piece | Owns files | Model |\n|-|-|-|-|\n';

test.each([
  CHECKLIST,
  '# Implementation Plan\r\n\r\n- [ ] 1. Store albums\r\n  - _Requirements: 1.1_\r\n- [ ] 2. List them\r\n',
  '# Plan: albums\n## Context\nPhotos pile up.\n### 1. Add the store\nA class.\n### 2. Add the page\nA list.\n',
  '# Implementation Plan: albums\n## Summary\nStore them.\n## Technical Context\nNode.\n',
  '## Step 1\nStore albums.\n## Step 2\nList them.\n',
  '| Phase | Task | Files |\n|-|-|-|\n| 1 | 1 Store | a.ts |\n| 2 | Page | b.ts |\n',
  '| ID | Task | Wave | Effort |\n|-|-|-|-|\n| T1 | Store | 1 | M |\n| T2 | Page | 2 | L |\n',
])("another tool's plan gets one suggestion: %j", (text) => {
  expect(readJob({ [PLAN]: text })).toMatchObject({
    pieces: [],
    problems: [
      { code: 'no-pieces', file: PLAN, message: expect.stringContaining('"brigade plan .brigade/plan.md"') },
    ],
  });
});

test.each([
  [
    '# Plan: albums\n## Requirements\n1. Store them\n2. List them\n## Project checks\n## Waves\n',
    'no-pieces',
  ],
  ['# Plan: albums\nBase commit: c52aa18\n\n- Wave 1: store\n- Wave 2: page\n', 'no-pieces'],
  [`- Store\n- Page\n\n${TABLE}`, 'no-pieces'],
  ['| 1 | 01 store | a.ts | opus |\n| 1 | 02 page | b.ts | haiku |\n', 'no-pieces'],
  ['| Wave | Piece | Files |\n|-|-|-|\n| 1 | 01 store | a.ts |\n| 1 | 02 page | b.ts |\n', 'missing-column'],
  ['| Wave | Task | Model |\n|-|-|-|\n| 1 | 01 store | opus |\n| 1 | 02 page | haiku |\n', 'missing-column'],
  [
    '| Wave | Task | Files | Model |\n|-|-|-|-|\n| 1 | 01 a | a.ts | gpt |\n| 1 | 02 b | b.ts | |\n',
    'unknown-model',
  ],
  [`- Store\n- Page\n\`\`\`\n${TABLE}| 1 | 01 store | a.ts | opus |\n`, 'unclosed-fence'],
])('a broken Brigade plan keeps its own problem: %j', (text, code) => {
  const [problem] = readJob({ [PLAN]: text }).problems;
  expect(problem).toMatchObject({ code, message: expect.not.stringContaining('brigade plan') });
});

test("a plan that has prompts is Brigade's, whatever it looks like", () => {
  const { problems } = readJob({ [PLAN]: CHECKLIST, '.brigade/prompts/01-a.md': '' });
  expect(problems).toMatchObject([{ message: expect.stringContaining('Let the planner finish') }]);
});

test('a plan outside the record is named as it was typed, and quoted for the shell', () => {
  expect(readLonePlan(CHECKLIST, "docs/Jo's plan.md", "Jo's plan.md").problems).toMatchObject([
    { file: "docs/Jo's plan.md", message: expect.stringContaining("brigade plan 'Jo'\\''s plan.md'") },
  ]);
  expect(readLonePlan(`${TABLE}| 1 | 01 a | a.ts | gpt |`, 'docs/plan.md', 'plan.md').problems).toMatchObject(
    [{ code: 'unknown-model', file: 'docs/plan.md', line: 3 }],
  );
});
