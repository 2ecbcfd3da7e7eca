// Finds the assertions in a test file of any common language, and rates how much each one checks.
import { unformatted } from './changes';
import {
  blockEnd,
  bracketEnd,
  indentAt,
  isWithin,
  lineStart,
  positionsOf,
  scanTo,
  type SourceText,
  type Span,
  statementEnd,
} from './source-text';

export interface Assertion {
  at: number;
  text: string;
  /** `trivial` is always true, `silenced` cannot fail its test, and `loose` accepts nearly any value. */
  strength: 'exact' | 'loose' | 'trivial' | 'silenced';
}

const ASSERTION = new RegExp(
  [
    String.raw`(?<![\w.]|(?:def|fn|func|function|import|const|as) )(?:(?:self|t|Assertions)\.)?(?:[aA]ssert\w*|refute\w*)(?=[.(!]| [^=,}])`,
    String.raw`(?<![\w.]|(?:def|fn|func|function) )(?:(?:expect|check|verify)\w*|(?:deep|strict|deepStrict)?[eE]qual|eq|ok|throws|panic!|raises)(?=[(<]|\.\w+\(| \{)`,
    String.raw`\b(?:t\.(?:Error|Fatal|Fail|is|not|true|false|ok|equal|deepEqual|same|throws)\w*|require\.[A-Z]\w+|pytest\.(?:raises|fail|warns)|self\.fail)\(`,
    String.raw`(?:\b\w+|\brequire\("[^"]*"\))\.(?:strictEqual|deepStrictEqual|deepEqual|(?<=\)\.)(?:equal|ok|match|throws))\(`,
    String.raw`\.(?:[sS]hould|must_\w+)\b|\b(?:throw new|raise (?:Assertion|SystemExit))|\b(?:process\.|sys\.|os\.)[eE]xit(?:\((?!0?\))|Code ?= ?[^0 ])`,
    String.raw`(?<=^[ \t]{0,8})\[\[? `,
  ].join('|'),
  'gm',
);
const TAUTOLOGY = /(\|\|true|\bor True)\b|^\W*assert (True|1)\b *(,|$)/;
const LOOSE =
  /toBeDefined|toBeTruthy|not\.toBe(Null|Undefined)|not\.toThrow|expect\.anything|IsNotNone|is not None|[nN]ot_?(Nil|Null|nil)|^assert(\.ok)?\([\w.]+(\([^()]*\))?\)$|^assert [\w.]+(\([^()]*\))?$|typeof |isinstance\(|!== ?undefined/;
const ASSERTING_WORDS =
  /\b(self|t|[aA]ssert\w*|expect|require|not|is|to[A-Z]\w*|to|be|ok|eq|\w*[eE]qual\w*|(Is)?[tT]rue|[fF]alse|null|None|undefined)\b/g;
const EARLY_EXIT =
  /\breturn\b(?= *(?:;|\}|$|None|nil|Ok\(\(\)\)|true\b|if\b|done\(\)|Promise\.resolve\(\)))|\b(?:process\.|sys\.|os\._?)?[eE]xit\(0?\)/gm;

/** Whether an assertion can make its test fail. */
export const isLive = ({ strength }: Assertion): boolean => strength === 'exact' || strength === 'loose';

export function assertionsIn(source: SourceText): Assertion[] {
  const { code, bare } = source;
  const silent = silentBlocks(source);
  const assertions: Assertion[] = [];
  let end = 0;
  for (const found of positionsOf(bare, ASSERTION)) {
    if (found < end || /^\s*(import|from|use) /.test(bare.slice(lineStart(bare, found), found))) continue;
    // Go's `t.Errorf` and a `throw` say little without the condition before them.
    const lead = bare.slice(Math.max(end, found - 200), found);
    const condition = /\bif\b[^\n{]*(\{[^{}]*|[:)]\s*)$/.exec(lead)?.[0] ?? '';
    const at =
      found -
      (/^(t\.[A-Z]|throw|raise |\w+\.[eE]xit|panic)/.test(bare.slice(found, found + 12))
        ? condition.length
        : 0);
    end = statementEnd(bare, found);
    const text = code.slice(at, end).trim();
    const isSilenced =
      silent.some((span) => isWithin(found, span)) || /\.catch\(\(\w*\) ?=> ?\{\s*\}\)/.test(text);
    const strength = isSilenced
      ? 'silenced'
      : isTrivial(text, bare.slice(at, end))
        ? 'trivial'
        : LOOSE.test(text)
          ? 'loose'
          : 'exact';
    assertions.push({ at: found, text, strength });
  }
  return assertions;
}

function isTrivial(text: string, bare: string): boolean {
  if (
    !/^(self\.|t\.)?(assert|expect|require)/i.test(text) ||
    /fail|^assert(ions?\.\w+)?[ (!]*false/i.test(bare)
  )
    return false;
  const comparesWithItself = /^(?:[\w.!]+\((.+),\1\)|expect\((.+)\)\.\w+\(\2\)|assert\(?(.+)===?\3\)?)$/;
  if (/^expect\([\w.]+(\([^()]*\))?\)$/.test(text)) return true;
  const hasNames = /[a-z_]/i.test(bare.replace(ASSERTING_WORDS, '')) || /\$\{|#\{/.test(text);
  const isHelper =
    /^(self\.)?(assert|expect)[A-Z_](?!.*(True|Equal|eq))/.test(text) || /^expect\.\w/.test(text);
  const flat = unformatted(text);
  // `f() === f()` counts as trivial: it may test determinism, but it cannot replace an expected value.
  return (
    (!hasNames && !isHelper) ||
    TAUTOLOGY.test(bare.replaceAll(' || ', '||')) ||
    (flat.length < 300 && comparesWithItself.test(flat))
  );
}

/** Blocks that never run, or whose failures are caught and dropped. */
function silentBlocks(source: SourceText): Span[] {
  const { bare, indented } = source;
  const never = /\bif ?\(? ?(?:false|False|0)\b(?! ?[=<>!|])|\bwith (?:contextlib\.)?suppress\(/g;
  const spans = positionsOf(bare, never).map((at): Span => [at, blockEnd(source, at)]);
  for (const at of positionsOf(bare, indented ? /\btry:|\bbegin$/gm : /\btry\s*\{/g)) {
    const end = blockEnd(source, at);
    const handlerAt = end + bare.slice(end, end + 200).search(/\S|$/);
    const handler = bare.slice(handlerAt, blockEnd(source, handlerAt));
    const catchesAll =
      /^(catch\b|except *:|(except|rescue)\b.*(Assertion|\bException|BaseException|Expectation))/.test(
        handler,
      );
    if (
      catchesAll &&
      !/throw|raise|assert|expect|fail|exit|reject|done\(\w|\+\+|\+=|push\(|append\(|\w = /i.test(
        handler.replace(/^.*?[{:]/, ''),
      )
    )
      spans.push([at, end]);
  }
  return spans;
}

/** The places where a test returns or exits with success although assertions follow. */
export function earlyExitsIn(
  { bare }: SourceText,
  assertions: Assertion[],
  endOf: (at: number) => number,
): number[] {
  return positionsOf(bare, EARLY_EXIT).filter((at) => {
    const next = assertions.find((assertion) => assertion.at > at);
    if (!next || next.at >= endOf(at)) return false;
    const lead = bare.slice(Math.max(0, at - 200), at).trimEnd();
    // A nested return is fine if it ends a branch that has its own assertions, or a helper inside the test.
    return indentAt(bare, at) <= indentAt(bare, next.at) || /\bif\b.*[{:)]$/.test(lead);
  });
}

/** The rows of every table that tests are made from, or that a test loops over. */
export function tableRowsIn({ code, bare }: SourceText): string[] {
  const rows = code.match(/^[ \t]*(#?\[(InlineData|TestCase|case)\b|\$\{.*\|).*/gm) ?? [];
  const loops =
    /(?:\b(?:of|in|range) &?|\.each\(|parametrize\([^)]{0,200}?, *)(\w+)|\b(\w+)\.(?:forEach|each|iter)\b/g;
  const looped = new Set([...bare.matchAll(loops)].map(([, one, other]) => one ?? other));
  const tables = positionsOf(bare, /[[{(]/g).filter((at) => {
    const lead = bare.slice(Math.max(0, at - 200), at).trimEnd();
    if (/^\[\]/.test(bare.slice(at, at + 2)) || lead.endsWith('struct')) return false;
    if (/(\.each\(|\bfor\b.* (of|in)|parametrize\(\s*"[^"]*",)$/.test(lead)) return true;
    if (bare[at] === '{' && /[^\s]\}$|\n\s*\}$| \}$/.test(lead) && bare[at - 1] === '}') return true;
    const name =
      /[=!\]\w]$/.test(lead) && /\b(\w+)(?::[^=\n]+)? :?= ?(?:vec!|\[\][\w.]+)?$/.exec(lead.slice(-80));
    if (name) return looped.has(name[1]);
    return (
      bare[at] === '[' &&
      /(^|[;\n{)])$/.test(lead) &&
      /^\.(forEach|each)/.test(bare.slice(bracketEnd(bare, at)))
    );
  });
  const cells = tables.flatMap((open) => {
    const found: string[] = [];
    for (let at = open; at === open || bare[at] === ',';) {
      const end = scanTo(bare, at + 1, (char) => char === ',');
      found.push(code.slice(at + 1, end));
      at = end;
    }
    return found;
  });
  return [...rows, ...cells].map((row) => row.trim()).filter(Boolean);
}
