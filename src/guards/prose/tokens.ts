import { mask } from './mask';

export interface Token {
  /** A lower-case word, one of `, . ! ? :`, or empty for code, a quotation or an identifier. */
  key: string;
  start: number;
  end: number;
  /** True for the first token of a sentence, line or table cell. */
  opens: boolean;
  /** True if the word is capitalised in mid-sentence, as a product's name is. */
  isName: boolean;
}

/** Matches a word or a punctuation mark. Inner dots and colons stay, so `a.b` and `a::b` are one token. */
const TOKEN = /[^\s,;!?|—–…()[\]*]+|[,;!?|—–…]/g;
const WORD = /^[A-Za-z][a-z'-]*$|^[A-Z][A-Z'-]*$|^[A-Z][a-z]*-[A-Za-z-]+$/;
const MARKS: Record<string, string> = {
  ',': ',',
  ';': ',',
  '—': ',',
  '–': ',',
  '-': ',',
  '--': ',',
  '!': '!',
  '?': '?',
  '…': '.',
  '|': '.',
};

export const endsSentence = (key: string): boolean => key === '.' || key === '!' || key === '?';
export const isMark = (key: string): boolean => key === ',' || key === ':' || endsSentence(key);

export function tokensOf(paragraph: string): Token[] {
  const text = mask(paragraph);
  const tokens: Token[] = [];

  const add = (key: string, start: number, end: number, isCapitalised = false): void => {
    const before = tokens.at(-1);
    // After a line break, a colon or code, a word starts a new sentence only if it is capitalised.
    const opens =
      !before ||
      endsSentence(before.key) ||
      (isCapitalised &&
        (before.key === ':' || before.key === '' || text.slice(before.end, start).includes('\n')));
    tokens.push({ key, start, end, opens, isName: isCapitalised && !opens });
  };

  for (const { 0: run, index: start } of text.matchAll(TOKEN)) {
    const end = start + run.length;
    if (Object.hasOwn(MARKS, run)) {
      add(MARKS[run] ?? '', start, end);
      continue;
    }
    let stop = end;
    while (stop > start && '.:'.includes(text.charAt(stop - 1))) stop--;
    if (stop > start) {
      const word = withoutEmphasis(text.slice(start, stop));
      const isCalled = stop === end && (text[end] === '(' || text[end] === '[');
      const isWord = !isCalled && WORD.test(word);
      add(isWord ? word.toLowerCase() : '', start, stop, isWord && /^[A-Z][a-z]/.test(word));
    }
    if (stop < end) add(text.charAt(stop), stop, end);
  }
  return tokens;
}

/** `_word_` is emphasis; `_word` and `__word__` are identifiers. */
const withoutEmphasis = (run: string): string =>
  run.startsWith('_') && run.endsWith('_') ? run.slice(1, -1) : run;
