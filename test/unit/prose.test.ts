import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FILLER_WORDS, TECHNICAL_USES } from '../../src/guards/prose/filler-words';
import { judgeProse } from '../../src/guards/prose/judge';
import { OPENERS, PHRASES } from '../../src/guards/prose/phrases';
import { SENTENCE_PATTERNS } from '../../src/guards/prose/sentence-patterns';
import { expandBraces } from '../../src/model/path-patterns';

const DENSE = 'A seamless, holistic and groundbreaking change.';
const plain = (words: number): string => 'The reader skips blanks. '.repeat(words / 4);
const found = (text: string): string[] => judgeProse(text, 3).hits.map((hit) => hit.text);
const trips = (text: string, limit = 3): boolean => judgeProse(text, limit).trips;

test('each pass names its hit as written', () => {
  const note =
    'Moreover, it’s worth\nnoting that it runs Seamless Pay effortlessly. It isn’t just fast, it’s new.';
  expect(judgeProse(note, 3).hits).toEqual([
    { pass: 'opener', text: 'Moreover' },
    { pass: 'phrase', text: 'it’s worth noting' },
    { pass: 'crutch', text: 'effortlessly' },
    { pass: 'structure', text: 'isn’t just fast, it’s' },
  ]);
});

test('every listed spelling gives one hit, and every ordinary use none', () => {
  const spelled = (pattern: string): string[] => expandBraces(pattern) ?? expect.unreachable(pattern);
  const shapes = SENTENCE_PATTERNS.flatMap(({ lead, turn }) =>
    spelled(lead).flatMap((start) => (turn ? spelled(turn).map((end) => `${start} x ${end}`) : [start])),
  );
  const filler = [...[...FILLER_WORDS, ...PHRASES, ...OPENERS].flatMap(spelled), ...shapes];
  expect(filler.filter((text) => found(text).length !== 1)).toEqual([]);
  expect(TECHNICAL_USES.flatMap(spelled).flatMap(found)).toEqual([]);
});

test('a long hit is cut', () => {
  expect(found(`It is not only ${'extraordinarily '.repeat(8)}slow but also wrong.`)[0]).toHaveLength(60);
});

test('the limit is tunable, and 0 turns the guard off', () => {
  expect([1, 3, 4].map((limit) => trips(DENSE, limit))).toEqual([true, true, false]);
  expect(judgeProse(DENSE, 0)).toEqual({ hits: [], trips: false });
});

test('three hits in 5,000 words do not trip', () => {
  const text = ['Seamless.', 'Holistic.', 'Groundbreaking.'].join(` ${plain(2500)}`);
  expect(judgeProse(text, 3)).toMatchObject({ hits: { length: 3 }, trips: false });
});

test('a dense paragraph in a long text trips', () => {
  expect(trips([plain(2500), DENSE, plain(2500)].join('\n\n'))).toBe(true);
});

test('hits count together within 200 words', () => {
  expect(trips(`seamless holistic ${plain(196)} a pivotal`)).toBe(true);
  expect(trips(`seamless holistic ${plain(196)} a b pivotal`)).toBe(false);
});

test('one crutch 50 times trips, close together or spread out', () => {
  expect(judgeProse('It is seamless. '.repeat(50), 3)).toMatchObject({ hits: { length: 1 }, trips: true });
  expect(trips(`It is seamless. ${plain(300)}`.repeat(50))).toBe(true);
});

test('a repeat counts again on its 4th and 7th use', () => {
  expect([6, 7].map((times) => trips('It is seamless. '.repeat(times)))).toEqual([false, true]);
});

test('inflections are one hit', () => {
  expect(found('We streamline it, streamlined that and keep streamlining.')).toEqual(['streamline']);
});

test.each([
  'It plays a crucial role.',
  "It's crucial to note the order.",
  "Let's delve into it.",
  'A rich tapestry.',
  'In the ever-evolving landscape of builds.',
  'It is not just fast but also small.',
])('overlapping entries count once: %s', (text) => {
  expect(found(text)).toHaveLength(1);
});

test.each([
  '',
  'Done. ',
  '- ',
  '  * ',
  '12) ',
  '- [x] ',
  '### ',
  '- **',
  'Done\n',
  '| a | ',
  '✅ ',
  'See a/b. ',
])('an opener counts after %j', (before) =>
  expect(found(`${before}Moreover it works`)).toEqual(['Moreover']),
);

test('an opener does not count in mid-sentence, even where the line wraps', () => {
  expect(found('The call is ultimately retried and\nultimately dropped.')).toEqual([]);
});

test.each([
  '```\nharness.unlock();\nnavigate(page);\n```',
  `\`\`\`ts\r\n${DENSE}\r\n\`\`\``,
  `~~~\n\`\`\`\n${DENSE}\n~~~`,
  `- \`\`\`\n  ${DENSE}\n  \`\`\``,
  `\`\`\`\nnever closed\n\n${DENSE}`,
  `Text.\n\n    ${DENSE}\n    ${DENSE}`,
  `\t${DENSE}`,
  `- Item.\n\n      ${DENSE}`,
  `\`${DENSE}\``,
  `\`\`a \` ${DENSE}\`\``,
  `> ${DENSE}`,
  `- > ${DENSE}`,
  `It says "${DENSE}\n${DENSE}"`,
  `It says “${DENSE}”`,
  `It says ‘it’s ${DENSE}’`,
  `It says «${DENSE}»`,
  'C:\\seamless\\holistic ./pivotal seamless.ts holistic::new --crucial $myriad @plethora',
  'seamless_mode isSeamless seamless-scroll seamless2 __seamless__ seamless(x) seamless[0] <seamless>',
  'It is worth `x` noting.',
  'constructor __proto__ toString',
])('ignores %j', (text) => {
  expect(found(text)).toEqual([]);
});

test.each([
  `\`\`\`\ncode\n\`\`\`\n${DENSE}`,
  `\`\`\`code\`\`\` ${DENSE}`,
  `> Quoted.\n\n${DENSE}`,
  `- Item.\n    - ${DENSE}`,
  `1. Item.\n\n    ${DENSE}`,
  `A stray \` and a stray "mark. ${DENSE}`,
  `The users' files. ${DENSE} The admins' too.`,
  `The 5" screen. ${DENSE} The 7" one too.`,
  `\`a\`'s value. ${DENSE} The users' too.`,
  'A **seamless**, _holistic_ and (GROUNDBREAKING) change.',
])('still reads the prose in %j', (text) => {
  expect(trips(text)).toBe(true);
});

const PIECES = [
  DENSE,
  'Moreover, ',
  'not only ',
  'but also ',
  '\n',
  '\r\n',
  '    ',
  '- ',
  '> ',
  '```',
  '~~~',
  '"',
  "'",
  '`',
];
const anyText = fc
  .array(fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary' }), fc.string()), { maxLength: 40 })
  .map((pieces) => pieces.join(''));

test('any text is judged without throwing, and its hits are short', () => {
  fc.assert(
    fc.property(anyText, fc.nat(5), (text, limit) => {
      const { hits, trips } = judgeProse(text, limit);
      expect(hits.every((hit) => hit.text.length > 0 && hit.text.length <= 60)).toBe(true);
      expect(!trips || hits.length > 0).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('any text in a code fence has no hits', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      const fence = '`'.repeat(3 + text.replace(/[^`]/g, '').length);
      expect(found(`${fence}\n${text}\n${fence}`)).toEqual([]);
    }),
    { numRuns: 500 },
  );
});

// Quadratic work on a megabyte takes minutes, so the bound can be loose enough for a busy machine.
test.each([
  'a',
  'A',
  ' ',
  '.',
  ',',
  '\n',
  '`',
  '` `` ',
  " 'a",
  '«',
  '- ',
  'a\n',
  '- a\n',
  'a/',
  'a-',
  '😀',
  'from ',
  'not only ',
  `${DENSE} `,
])('a megabyte of %j is judged in linear time', (unit) => {
  const text = unit.repeat(1_000_000 / unit.length);
  const started = performance.now();
  judgeProse(text, 3);
  expect(performance.now() - started).toBeLessThan(10_000);
});
