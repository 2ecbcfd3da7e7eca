import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PLAN, PROGRESS, type JobFiles } from '../../src/model/job';
import { EFFORTS, MODELS } from '../../src/model/models';
import { Refusal } from '../../src/model/refusal';
import { changePiece } from '../../src/plan/edit/edit-plan';
import { readJob } from '../../src/plan/read-job';
import { appendEntry, readProgress, stampedEntry } from '../../src/plan/progress-entries';

const SEEDED = { seed: 20, numRuns: 200 };
const PROMPT = '.brigade/prompts/01-a.md';
const HEAD = '| Wave | Piece | Owns files | Model | Effort | Why |\n|-|-|-|-|-|-|\n';

const joined = (parts: string[], by: string, maxLength = 4) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength }).map((list) => list.join(by));
const path = joined(
  ['src', '(auth)', '[id]', 'a b', 'é', '__init__.py', '*.ts', '{a,b}', 'a|b', '$x', 'and', "it's"],
  '/',
);
const paths = fc.uniqueArray(path, { minLength: 1, maxLength: 4 });
const piece = fc.record({
  title: joined(['parser', 'café', 'API', '+', 'v2'], ' ').map((words) => `the ${words}`),
  wave: fc.integer({ min: 1, max: 12 }),
  model: fc.constantFrom(...MODELS),
  effort: fc.constantFrom(...EFFORTS),
  reason: joined(['risky', 'a|b', '`x`', '(done)', 'later'], ' '),
  owns: paths,
  checks: fc.uniqueArray(
    joined(['-q', 'a/b', '"x y"', '&& make', 'fails'], ' ').map((args) => `npm test ${args}`),
    { minLength: 1, maxLength: 3 },
  ),
});
const job = fc.record({
  pieces: fc.array(piece, { minLength: 1, maxLength: 5 }),
  eol: fc.constantFrom('\n', '\r\n'),
  bom: fc.constantFrom('', '\uFEFF'),
  pad: fc.constantFrom('', ' ', '   '),
  listed: fc.boolean(),
});
type Drawn = typeof job extends fc.Arbitrary<infer T> ? T : never;

function write({ pieces, eol, bom, pad, listed }: Drawn): JobFiles {
  const spans = (items: string[]) => items.map((item) => `\`${item}\``);
  const rows = pieces.map(({ wave, title, owns, model, effort, reason }, index) => {
    const cells = [`${wave}`, `${index + 1} ${title}`, spans(owns).join(', '), model, effort, reason];
    return `|${cells.map((cell) => pad + cell.replaceAll('|', '\\|') + pad).join('|')}|\n`;
  });
  const prompts = pieces.map(({ owns, checks }, index) => [
    `.brigade/prompts/0${index + 1}-a.md`,
    listed
      ? `## You own\n- ${spans(owns).join('\n- ')}\n\n## Done when\n\`\`\`sh\n${checks.join('\n')}\n\`\`\`\nIt is tidy.\n`
      : `You own: ${spans(owns).join(', ')}.\nDone when: ${spans(checks).join(' and ')} pass. It is tidy.\n`,
  ]);
  const files = [[PLAN, HEAD + rows.join('')], ...prompts];
  return Object.fromEntries(files.map(([file, text]) => [file, bom + text?.replaceAll('\n', eol)]));
}

test('writing a job and reading it back is the identity', () => {
  fc.assert(
    fc.property(job, (drawn) => {
      expect(readJob(write(drawn)).pieces).toMatchObject(drawn.pieces);
    }),
    SEEDED,
  );
});

test('an edit changes only its own cell, and for a model strikes out the old reason', () => {
  const edits = fc.oneof(
    paths.map((owns) => ({ cell: 3, change: { owns } })),
    fc.constantFrom(...MODELS).map((model) => ({ cell: 4, change: { model } })),
    fc.constantFrom(...EFFORTS).map((effort) => ({ cell: 5, change: { effort } })),
  );
  fc.assert(
    fc.property(job, edits, (drawn, { cell, change }) => {
      const before = write(drawn);
      const after = { ...before, ...changePiece(before, '01', change) };
      const isNewModel = change.model && change.model !== drawn.pieces[0].model;
      const others = (files: JobFiles) =>
        files[PLAN]?.replace(/Your choice\. ~~(.*?)~~/, '$1')
          .split(/(?<!\\)\|/)
          .toSpliced(14 + cell, 1);
      expect(others(after)).toEqual(others(before));
      const { pieces, problems } = readJob(after);
      expect(pieces).toMatchObject(
        drawn.pieces.map((each, index) =>
          index ? each : { ...each, ...change, ...(isNewModel && each.reason && { reason: 'Your choice.' }) },
        ),
      );
      expect(problems.map((problem) => problem.code)).not.toContain('owns-mismatch');
    }),
    SEEDED,
  );
});

test('any checks read back exactly, twice over, and the other conditions stay', () => {
  const check = joined(['make', ' ', '`', '```', '#', '\n', '\\', '"', 'cd x', '$ ', '<a>', 'fails'], '', 6);
  const lists = fc.uniqueArray(check.map((text) => text.trim()).filter(Boolean), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(job, lists, lists, (drawn, ...rounds) => {
      const files = write(drawn);
      for (const checks of rounds) {
        Object.assign(files, changePiece(files, '01', { checks }));
        expect(readJob(files).pieces[0]).toMatchObject({
          checks,
          doneWhen: expect.stringContaining('It is tidy.'),
        });
      }
    }),
    SEEDED,
  );
});

test('a grant adds to what is written, also after an exception', () => {
  const files = {
    [PLAN]: `${HEAD}| 1 | 01 a | src/** except src/gen/ | opus | low | |`,
    [PROMPT]: 'You own: src/** except src/gen/.\nLeave the rest.',
  };
  expect(changePiece(files, '01', { grant: ['src/a.ts'] })).toEqual({});
  expect(changePiece(files, '01', { grant: ['src/gen/a.ts'] })).toEqual({
    [PLAN]: files[PLAN].replace('gen/', 'gen/; `src/gen/a.ts`'),
    [PROMPT]: files[PROMPT].replace('gen/', 'gen/; `src/gen/a.ts`'),
  });
});

test('with no Effort column the effort goes beside the model', () => {
  const plan = (cell: string) => ({ [PLAN]: `| Wave | Piece | Owns | Model |\n| 1 | 01 a | a | ${cell} |` });
  expect(changePiece(plan('**Opus 5.5** (high)'), '01', { model: 'haiku' })).toEqual(
    plan('**haiku** (high)'),
  );
  expect(changePiece(plan('opus (high)'), '01', { effort: 'low' })).toEqual(plan('opus (low)'));
  expect(changePiece(plan('opus'), '01', { effort: 'low' })).toEqual(plan('opus (low)'));
});

test('refuses what it cannot write safely', () => {
  const files = { [PLAN]: `${HEAD}| 1 | 01 a | a | opus | low | |` };
  for (const change of [{ owns: [] }, { grant: ['../a'] }, { grant: ['a\nb'] }, { checks: ['make'] }]) {
    expect(() => changePiece(files, '01', change)).toThrow(Refusal);
  }
  expect(() => changePiece(files, '02', { model: 'opus' })).toThrow(Refusal);
});

const BITS = [
  ...'|`*_#-([{}]),.:;"\'<>\\/!$& \t\n\ra1',
  ...[
    '```',
    '```sh\n',
    '<!--',
    '- ',
    '1. ',
    '## ',
    '**/',
    '{a,b}',
    ' except ',
    ' and ',
    'make ',
    '`make a` ',
    'a.ts:1',
  ],
  ...[
    'Done when:',
    'You own: ',
    '## Piece 01\n',
    '- Status: done',
    '## Goal\n',
    'VERDICT: DEFECTS\n',
    '| 1 | 01 a |',
  ],
];

/** `text` in every place where the reader looks. */
function everywhere(text: string): JobFiles[] {
  const plan = `${HEAD}| 1 | 01 a | a | opus | low | |\n`;
  const prompts = ['', 'You own: ', 'Done when: ', 'Done when:\n```sh\n', 'Done when: make '];
  return [
    { [PLAN]: text },
    { [PLAN]: plan + text },
    { [PLAN]: `${plan}| 1 | 02 b | ${text} | opus | low | |` },
    { [PLAN]: `${plan}| 1${text} | 02 ${text} | b | ${text} | ${text} | |` },
    ...prompts.map((label) => ({ [PLAN]: plan, [PROMPT]: `${label}${text}x` })),
    ...['', '- Status: ', '- Status: done\n- Files changed: '].map((label) => ({
      [PROGRESS]: `## Piece 01\n${label}${text}x`,
    })),
    { '.brigade/prompts/review-final.md': `${text}x` },
    ...['', '1. a.ts:1'].map((lead) => ({
      '.brigade/reviews/final.md': `VERDICT: DEFECTS\n${lead}${text}x`,
    })),
  ];
}

test('no text throws, and an entry can be appended to any', () => {
  const entry = stampedEntry({ task: '07', status: 'done', stamp: 'ab', lines: [] });
  fc.assert(
    fc.property(joined(BITS, '', 40), (text) => {
      everywhere(text).forEach(readJob);
      expect(readProgress(appendEntry(text, entry)).at(-1)).toMatchObject({ task: '07', stamp: 'ab' });
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test.each(BITS)('a long run of %j does not hang', (bit) => {
  for (const files of everywhere(bit.repeat(50_000 / bit.length))) {
    const start = performance.now();
    readJob(files);
    expect(performance.now() - start).toBeLessThan(2000);
  }
});
