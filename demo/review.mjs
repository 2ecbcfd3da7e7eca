// What the scripted reviewer finds, and the edits that mend it.
import { edit } from '../tools/steps.mjs';
import { WORK } from './files.mjs';

const DIVISION = '  const share = Math.floor(cents / people);';
const REMAINDER = "  const rest = String(cents % 100).padStart(2, '0');";

const place = (path, line) => `${path}:${WORK[path].split('\n').indexOf(line) + 1}`;

export const DEFECTS = `This review is scripted. The checks pass, but they miss two real faults.

1. \`${place('src/split.mjs', DIVISION)}\`: splitting among zero people returns no shares, so the whole bill vanishes without an error.
2. \`${place('src/format.mjs', REMAINDER)}\`: a negative amount is garbled. The voucher's -550 cents prints as \`$-6.-50\`, not \`-$5.50\`.
3. No test covers an empty table or a negative amount, which is why the checks pass.

VERDICT: DEFECTS

\`\`\`
In src/split.mjs, throw a RangeError unless people is a whole number above zero.
In src/format.mjs, print a negative amount as a minus sign and then the positive amount.
Add a test for each.
\`\`\`

Fix with: claude --model sonnet --effort medium`;

export const CLEAN = `This review is scripted: after the first, it never finds anything.

VERDICT: CLEAN`;

const insertBefore = (path, anchor, text) => edit(path, anchor, `${text}\n${anchor}`);

const addTest = (path, name, assertion) =>
  insertBefore(path, /^test\(.*/m.exec(WORK[path])[0], `test('${name}', () => {\n  ${assertion}\n});\n`);

export const FIXES = [
  insertBefore(
    'src/split.mjs',
    DIVISION,
    "  if (!Number.isInteger(people) || people < 1) throw new RangeError('Someone has to pay');",
  ),
  insertBefore('src/format.mjs', REMAINDER, '  if (cents < 0) return `-${formatCents(-cents)}`;'),
  addTest(
    'test/split.test.mjs',
    'someone has to pay',
    'assert.throws(() => splitEvenly(100, 0), RangeError);',
  ),
  addTest('test/format.test.mjs', 'the sign comes first', "assert.equal(formatCents(-550), '-$5.50');"),
];
