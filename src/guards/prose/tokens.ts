import { mask } from './mask';

export interface Token {
  /** A lower-case word, one of `, . ! ? :`, or empty for code, a quotation or an identifier. */
  key: string;
  start: number;
  end: number;
  /** First in its sentence, line or table cell. */
  opens: boolean;
  /** Capitalised in mid-sentence, as a product's name is. */
  isName: boolean;
}

/** A run keeps its inner dots and colons, so `a.b` and `a::b` stay whole. */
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
    // Only a capital tells a new line of thought from a sentence that was wrapped or has a colon in it.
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
