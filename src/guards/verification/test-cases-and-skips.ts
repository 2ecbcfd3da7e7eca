import { type Assertion, assertionsIn, earlyExitsIn, tableRowsIn } from './assertions';
import {
  blockEnd,
  bracketEnd,
  isWithin,
  lineStart,
  positionsOf,
  sourceText,
  type SourceText,
  type Span,
} from './source-text';

/** One test. The case with an empty name stands for all of the file's code outside its tests. */
export interface TestCase {
  path: string;
  name: string;
  /** The test's code after its name. */
  body: string;
  /** All the code that the test can see: itself, its decorators, and the file's code outside the tests. */
  scope: string;
  assertions: Assertion[];
  /** How many skip markers apply to the test, including those on its group or file. */
  skips: number;
  earlyExits: number;
}

export interface TestFile {
  cases: TestCase[];
  /** The rows of the file's tables of test data. */
  rows: string[];
  code: string;
}

const TEST_CALL =
  /(?<![\w.])(?:(?:t|Deno|RSpec)\.)?(?:[xf]?(it|test|specify|Run)|[xf]?(?:describe|suite|context))((?:\.\w+)*)(?=[(`]| ")/g;
const TEST_DECLARATION =
  /\b(?:def (test\w*)|func (?:\([^)\n]*\) )?((?:Test|Example|Fuzz)\w*)|function (test\w+))|(?:#\[(?:\w+::)?(?:rs)?test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test|TestMethod)\b)[^]{0,600}?\b(?:fn|void|Task|fun) (\w+)|\b(?:class|mod) \w+/g;
const SKIP =
  /^[xf]?(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|todo|fails|failing|fixme|runIf)|^x(?:it|test|describe|context|specify)\b|\b(?:t|this|ctx|context|self|pytest|test)\.(?:[sS]kip\w*|todo|xfail|importorskip)\(|^(?:t\.)?\w+\(\s*"[^"]*",\s*\{[^}]*\b(?:skip|todo)\b(?!: false)|\bmark\.(?:skip|xfail)|@(?:unittest\.)?(?:skip|expectedFailure)|SkipTest|#\[(?:ignore|should_panic|cfg\((?!test\))|cfg_attr\(.*ignore)|@(?:Disabled|Ignore)|\[Ignore|\bSkip = |\bassume(?:True|False)\(|^\s*(?:skip|pending)(?: "|$)|__test__ = False/gm;
const FILE_SKIP =
  /^(?:\/\/ ?(?:go:build|\+build|@ts-nocheck)|#!\[cfg\((?!test\))|pytestmark\b.*(?:skip|xfail)|pytest\.(?:skip|importorskip)\(|raise .*SkipTest|__test__ = False|func TestMain\b(?![^]*\.Run\(\)))/gm;

interface Block {
  /** Null for a group of tests. */
  name: string | null;
  span: Span;
  bodyAt: number;
  only: boolean;
}

/** Finds the tests in a file of any common language. It matches patterns and does not parse. */
export function readTestFile(path: string, text: string): TestFile {
  const source = sourceText(path, text);
  const { code, bare } = source;
  const blocks = [...calledBlocks(source), ...declaredBlocks(source)].sort((a, b) => a.span[0] - b.span[0]);
  const tests = blocks.filter(({ name }) => name !== null);
  const ownerOf = (at: number): Block | undefined => tests.findLast(({ span }) => isWithin(at, span));
  const assertions = assertionsIn(source);
  const exits = earlyExitsIn(source, assertions, (at) => {
    // Outside a test, an indented `return` ends only a helper, while an exit ends the whole file.
    return (
      ownerOf(at)?.span[1] ?? (bare.startsWith('return', at) && at > lineStart(bare, at) ? at : Infinity)
    );
  });
  const count = (part: string, pattern: RegExp): number => part.match(pattern)?.length ?? 0;
  const overlap = (a: Block, b: Block): boolean => isWithin(a.span[0], b.span) || isWithin(b.span[0], a.span);
  /** The skip markers of each block. A group's own text ends where the first block inside it begins. */
  const skips = blocks.map(({ span }, at) =>
    count(bare.slice(span[0], Math.min(span[1], blocks[at + 1]?.span[0] ?? Infinity)).trimStart(), SKIP),
  );
  const focused = blocks.filter(({ only }) => only);
  const owners = new Map([...assertions.map(({ at }) => at), ...exits].map((at) => [at, ownerOf(at)]));
  const fileSkips = count(text, FILE_SKIP);
  const shared = [0, ...tests.map(({ span }) => span[1])]
    .filter((start) => !ownerOf(start))
    .map((start) => code.slice(start, tests.find(({ span }) => span[0] >= start)?.span[0]))
    .join('\n');

  const cases = [...tests, undefined].map((test): TestCase => {
    const around = blocks.reduce(
      (sum, { span }, at) => sum + (test && isWithin(test.span[0], span) ? (skips[at] ?? 0) : 0),
      0,
    );
    const isLeftOut = test && focused.length > 0 && !focused.some((block) => overlap(block, test));
    return {
      path,
      name: test?.name ?? '',
      body: test ? code.slice(test.bodyAt, test.span[1]) : tests.length > 0 ? '' : code,
      scope: `${shared}\n${test ? code.slice(...test.span) : ''}`,
      assertions: assertions.filter(({ at }) => owners.get(at) === test),
      skips: fileSkips + around + Number(isLeftOut === true),
      earlyExits: exits.filter((at) => owners.get(at) === test).length,
    };
  });
  return { cases, rows: tableRowsIn(source), code };
}

/** Finds tests and groups that are calls, such as `test('name', …)`, `t.Run("name", …)` or `it "name" do`. */
function calledBlocks(source: SourceText): Block[] {
  const { code, bare } = source;
  return [...bare.matchAll(TEST_CALL)].flatMap(({ 0: head, 1: isTest, 2: modifiers = '', index }) => {
    let open = index + head.length;
    if (/each|for|If/.test(modifiers))
      open = bare[open] === '(' ? bracketEnd(bare, open) : bare.indexOf('"', open + 1) + 1;
    const title = /^[( ]\s*("[^"]*"|[\w.]+(?=,))/.exec(bare.slice(open, open + 400));
    if (!title?.[1] || /step|extend|use|before|after/.test(modifiers)) return [];
    const bodyAt = open + title[0].length;
    const name = code.slice(bodyAt - title[1].length, bodyAt).replace(/^['"`]|['"`]$/g, '');
    const end = bare[open] === '(' && !source.indented ? bracketEnd(bare, open) : blockEnd(source, index);
    const only = /^f|\.only/.test(head) || /^,\s*\{[^}]*\bonly: true/.test(bare.slice(bodyAt, bodyAt + 80));
    // A title that is a variable belongs to a loop, whose assertions count for the test around it.
    return isTest && !title[1].startsWith('"')
      ? []
      : [{ name: isTest ? name : null, span: [index, end] as Span, bodyAt, only }];
  });
}

/** Finds test functions and the classes or modules around them, each with the decorators above it. */
function declaredBlocks(source: SourceText): Block[] {
  const { bare } = source;
  const decorators = new Map<number, number>();
  for (const at of positionsOf(bare, /(?<=^[ \t]{0,40})(@\w|#\[|\[[A-Z])/gm)) {
    const head = /^@[\w.]+|^#?/.exec(bare.slice(at, at + 200))?.[0].length ?? 0;
    const end = /[([]/.test(bare.charAt(at + head)) ? bracketEnd(bare, at + head) : at + head;
    decorators.set(lineStart(bare, end + bare.slice(end, end + 400).search(/\S|$/)), lineStart(bare, at));
  }
  return [...bare.matchAll(TEST_DECLARATION)].flatMap((match) => {
    const name = match.slice(1).find(Boolean) ?? null;
    const bodyAt = match.index + match[0].length;
    let start = lineStart(bare, match.index);
    while ((decorators.get(start) ?? start) < start) start = decorators.get(start) ?? 0;
    const end = blockEnd(source, source.indented ? match.index : bodyAt);
    return name === 'TestMain' ? [] : [{ name, span: [start, end] as Span, bodyAt, only: false }];
  });
}
