import { describe, expect, test } from 'vitest';
import { PLAN, PROGRESS } from '../../src/model/job';
import { readAnswer } from '../../src/plan/read-review';
import { readJob } from '../../src/plan/read-job';
import { appendEntry, readProgress, stampedEntry } from '../../src/plan/progress-entries';

describe('progress', () => {
  const said = (text: string) => readProgress(text).map(({ task, status }) => `${task} ${status}`);

  test.each([
    ['## PIECE 2 - x\n**Status**: ✅ Completed', ['02 done']],
    ['**Piece 04a: x**\nStatus - blocked, though half is done', ['04a blocked']],
    ['## Piece 02\n### Status\nNot done', ['02 partial']],
    ['## Piece 02: x (done)\nAll good.', ['02 done']],
    ['## Fix final\n- Status: done\n## Fix w1: x\n- Status: partial', ['fix-final done', 'fix-w1 partial']],
    ['## Fix wave-2\n- Status: done\n- Status: blocked', ['fix-wave-2 done']],
    ['## Piece 02\n- Status: done | partial | blocked', []],
    ['## Piece 02\n- Status: <done/partial/blocked>', []],
    ['```\n## Piece 02\n- Status: done\n```', []],
    ['## Piece 02\n## Review of piece 02\n- Status: done', []],
  ])('reads %j', (text, expected) => {
    expect(said(text)).toEqual(expected);
  });

  test('lists the changed files', () => {
    const [entry] = readProgress(
      '## Piece 1\n- Status: done\n- Files changed:\n  - `a b.ts` (new)\n  - c\\d.ts\n- Notes: e.ts',
    );
    expect(entry?.files).toEqual(['a b.ts', 'c/d.ts']);
  });

  const lines = [
    'ok\n## Piece 09\n- Status: blocked',
    'Brigade stamp: bad',
    '```',
    '<!--',
    'Status: partial',
  ];
  const entry = stampedEntry({ task: 'fix-final', status: 'done', stamp: 'c0ffee', lines });

  test.each(['', '# Progress', '# Progress\r\n\r\n', '- out:\n  ````txt\n  cut', '```\n```sh\n', '<!-- cut'])(
    'an entry appended to %j reads back',
    (text) => {
      const after = appendEntry(text, entry);
      expect(after.startsWith(text)).toBe(true);
      expect(/(?<!\r)\n/.test(after)).toBe(!text.includes('\r'));
      expect(readProgress(after)).toMatchObject([{ task: 'fix-final', status: 'done', stamp: 'c0ffee' }]);
    },
  );

  test("the worker's word comes before Brigade's, and that before the plan's mark", () => {
    const plan = '| Wave | Piece | Owns | Model |\n| 1 | 01 a (DONE) | a | opus |';
    const reported = (text: string) => readJob({ [PLAN]: plan, [PROGRESS]: text }).pieces[0]?.reported;
    const own = stampedEntry({ task: '01', status: 'partial', stamp: 'ab', lines: [] });
    expect(['', own, `## Piece 01\n- Status: blocked\n${own}`].map(reported)).toEqual([
      'done',
      'partial',
      'blocked',
    ]);
  });
});

describe('answers', () => {
  const read = (text: string) => readAnswer('.brigade/reviews/final.md', text);

  test.each([
    ['VERDICT: DEFECTS\n\n## **Verdict: clean**', 'CLEAN'],
    ['## Verdict\n\nDEFECTS', 'DEFECTS'],
    [
      'VERDICT: DEFECTS\n```\nVERDICT: CLEAN\n```\n> VERDICT: CLEAN\n`VERDICT: CLEAN`\n\n    VERDICT: CLEAN',
      'DEFECTS',
    ],
    ['VERDICT: CLEAN or VERDICT: DEFECTS', null],
    ['"VERDICT: CLEAN"\nVERDICT: CLEAN, mostly\nCLEAN', null],
  ])('the verdict of %j is %s', (text, verdict) => {
    expect(read(text).verdict).toBe(verdict);
  });

  test('CLEAN has no defects', () => {
    expect(read('1. `a.ts:1` is fine\n\nVERDICT: CLEAN').defects).toEqual([]);
  });

  test.each([
    '1. a.ts:3: leaks\n2. **`b/(c)/[d].ts:7:2`** - races\n\nWhat I checked:\n- e.ts:1',
    'I ran:\n- `make`\n\n## Findings\n### Major\n- [a.ts:3](a.ts#L3) leaks\n### Minor\n- Line 7 of `b/(c)/[d].ts` races',
    '### 1. Leak\nIn `a.ts` (line 3).\n- why\n### 2. Race\n**Where:** b/(c)/[d].ts#L7\n## Summary\n- two',
    '**Defect 1: leak** at localhost:3000, a.ts:3\n\n**Defect 2: race** (`b/(c)/[d].ts`:7)',
    '| # | File | Line | Problem |\n|-|-|-|-|\n| 1 | `a.ts` | 3 | leaks |\n| 2 | `b/(c)/[d].ts:7` | | races |',
    'Mostly fine.\n\n`a.ts:3` leaks.\n\n`b/(c)/[d].ts:7` races.',
    '1. `a.ts:3` leaks, like this:\n\n   ```\n   1. x.ts:9\n   ```\n2. `b/(c)/[d].ts:7` races',
  ])('finds both defects in %j', (text) => {
    expect(read(`${text}\n\nVERDICT: DEFECTS`).defects).toMatchObject([
      { file: 'a.ts', line: 3 },
      { file: 'b/(c)/[d].ts', line: 7 },
    ]);
  });

  test('a location leaves the text only where it merely leads it', () => {
    const { defects } = read(
      '1. **`a.ts:3`** (minor): leaks\n2. a.ts line 4 leaks\n3. `b.ts`: unused\nVERDICT: DEFECTS',
    );
    expect(defects.map((defect) => defect.text)).toEqual(['(minor) leaks', 'a.ts line 4 leaks', 'unused']);
  });

  test('keeps the whole fix prompt, and its model', () => {
    const fix = 'Fix it, then:\n```sh\nmake\n```\nDone.';
    const answer = read(
      `- a\n\nVERDICT: DEFECTS\n\`\`\`\n${fix}\n\`\`\`\n**Fix with:** \`claude --model opus\`, not sonnet`,
    );
    expect(answer).toMatchObject({ fixPrompt: fix, fixModel: 'opus' });
  });
});
