// Finds filler words, phrases and sentence patterns in a text.
import { FILLER_WORDS, TECHNICAL_USES } from './filler-words';
import { paragraphsOf } from './paragraphs';
import { OPENERS, PHRASES } from './phrases';
import { SENTENCE_PATTERNS } from './sentence-patterns';
import { endsSentence, isMark, type Token, tokensOf } from './tokens';
import { entriesAt, type Lookup, lookupOf } from './word-tree';

/** The list that a hit comes from: filler words, phrases, sentence openers or sentence patterns. */
export type Pass = 'crutch' | 'phrase' | 'opener' | 'structure';

interface Rule {
  pass: Pass | 'ordinary';
  opens?: boolean;
  turn?: Lookup<true>;
}

/** One use of filler. Uses that share a `rule` are repeats of each other. */
export interface Use {
  rule: object;
  pass: Pass;
  text: string;
  /** The position in the text, as the number of words of prose before it. */
  word: number;
}

/** How many tokens may stand between the two halves (`lead` and `turn`) of a sentence pattern. */
const MAX_PATTERN_GAP = 14;
const LONGEST_TEXT = 60;

/** Built on first use: most processes that load this module never judge any prose. */
let rules: Lookup<Rule> | undefined;

function buildRules(): Lookup<Rule> {
  const listed = (patterns: readonly string[], rule: Rule): [string, Rule][] =>
    patterns.map((pattern) => [pattern, { ...rule }]);
  return lookupOf([
    ...listed(TECHNICAL_USES, { pass: 'ordinary' }),
    ...listed(OPENERS, { pass: 'opener', opens: true }),
    ...listed(PHRASES, { pass: 'phrase' }),
    ...listed(FILLER_WORDS, { pass: 'crutch' }),
    ...SENTENCE_PATTERNS.map(({ lead, turn, opens }): [string, Rule] => [
      lead,
      { pass: 'structure', opens, turn: turn ? lookupOf<true>([[turn, true]]) : undefined },
    ]),
  ]);
}

/** Every use of filler, in reading order. The longest match wins, and no word is part of two uses. */
export function findFiller(text: string): Use[] {
  const uses: Use[] = [];
  let word = 0;
  for (const paragraph of paragraphsOf(text)) {
    const tokens = tokensOf(paragraph);
    let taken = 0;
    tokens.forEach((token, at) => {
      const match = at < taken ? null : longestAt(tokens, at);
      if (match) {
        const { rule, end } = match;
        taken = end;
        if (rule.pass !== 'ordinary') {
          uses.push({ rule, pass: rule.pass, text: asWritten(paragraph, tokens.slice(at, end)), word });
        }
      }
      if (!isMark(token.key)) word++;
    });
  }
  return uses;
}

function longestAt(tokens: Token[], at: number): { rule: Rule; end: number } | null {
  rules ??= buildRules();
  let longest: { rule: Rule; end: number } | null = null;
  for (const { value: rule, end: leadEnd } of entriesAt(rules, tokens, at)) {
    if (rule.opens && !tokens[at]?.opens) continue;
    if (rule.pass === 'crutch' && tokens[at]?.isName) continue;
    const end = rule.turn ? endOfTurn(rule.turn, tokens, leadEnd) : leadEnd;
    if (end !== null && end > (longest?.end ?? at)) longest = { rule, end };
  }
  return longest;
}

/**
 * Where the second half of a sentence pattern ends, or null if it does not follow. It must start in the same
 * sentence as the first half, at the latest with that sentence's full stop.
 */
function endOfTurn(turn: Lookup<true>, tokens: Token[], from: number): number | null {
  for (let at = from; at <= from + MAX_PATTERN_GAP && at < tokens.length; at++) {
    const found = entriesAt(turn, tokens, at).at(-1);
    if (found) return found.end;
    if (endsSentence(tokens[at]?.key ?? '')) break;
  }
  return null;
}

function asWritten(paragraph: string, tokens: Token[]): string {
  const words = tokens.filter((token) => !isMark(token.key));
  const text = paragraph.slice(words[0]?.start, words.at(-1)?.end).replace(/\s+/g, ' ');
  if (text.length <= LONGEST_TEXT) return text;
  return `${text.slice(0, LONGEST_TEXT - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}
