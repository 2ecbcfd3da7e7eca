// How a signal's words are told from the same words in another sense.
import type { Clause } from './clauses';
import { covered, type Finder, inSentence, phrases, type Span } from './phrases';

export interface Sense {
  /** Phrases that mean it, in the notation of phrases.ts. */
  words: string;
  /** They count only if the sentence has one of these. */
  beside?: string;
  /** They do not count if the sentence has one of these. */
  notBeside?: string;
  /** They do not count if their own clause has one of these. */
  notWith?: string;
}

/** Finds any of the senses, but no phrase that starts or ends inside one of the `idioms`. */
export function meaning(senses: Sense[], idioms: string): Finder {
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
