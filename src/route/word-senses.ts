// Tells a signal's words from the same words in another sense, such as an auth token from a lexer's token.
import type { Clause } from './clauses';
import { covered, type Finder, inSentence, phrases, type Span } from './phrases';

export interface Sense {
  /** The phrases to find, in the notation of phrases.ts. */
  words: string;
  /** A match counts only if its sentence also has one of these phrases. */
  beside?: string;
  /** A match does not count if its sentence has one of these phrases. */
  notBeside?: string;
  /** A match does not count if its own clause has one of these phrases. */
  notWith?: string;
}

/** Returns a finder for any of the senses. It skips matches that start or end inside one of the `idioms`. */
export function senseFinder(senses: Sense[], idioms: string): Finder {
  const findIdioms = phrases(idioms);
  const rules = senses.map(({ words, beside, notBeside, notWith }) => ({
    find: phrases(words),
    isBacked: beside ? inSentence(beside) : (): boolean => true,
    isBarred: notBeside ? inSentence(notBeside) : (): boolean => false,
    findRivals: notWith ? phrases(notWith) : (): Span[] => [],
  }));
  return (clause: Clause) => {
    const spans = rules.flatMap(({ find, isBacked, isBarred, findRivals }) => {
      const found = find(clause);
      if (found.length === 0 || findRivals(clause).length > 0) return [];
      return isBacked(clause) && !isBarred(clause) ? found : [];
    });
    if (spans.length === 0) return spans;
    const isIdiom = covered(clause, findIdioms(clause));
    return spans
      .filter(({ first, last }) => !isIdiom[first] && !isIdiom[last])
      .sort((a, b) => a.first - b.first || b.last - a.last);
  };
}
