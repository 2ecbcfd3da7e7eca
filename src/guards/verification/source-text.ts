// Finds brackets, statements and blocks in source code of any common language, without parsing it.

/** Two versions of a file's text with parts replaced by spaces. Offsets are the same as in the file. */
export interface SourceText {
  /** The text with its comments blanked. */
  code: string;
  /** The text with the insides of strings blanked too, so that every bracket left is a real one. */
  bare: string;
  /** True if indentation marks the blocks, as in Python and well-formatted Ruby. */
  indented: boolean;
}

export type Span = [start: number, end: number];

const DOUBLE_QUOTED = String.raw`"""[^]*?"""|"(?:\\.|[^"\\\n])*"`;
const SINGLE_QUOTED = String.raw`'''[^]*?'''|'(?:\\.|[^'\\\n])*'`;
const SLASH_COMMENT = String.raw`(\/\/.*|\/\*[^]*?(?:\*\/|$))`;
const REGEX_LITERAL = String.raw`(?<=[(,=:] ?)\/(?:\\.|[^/\\\n])+\/`;
const HASH_TOKENS = new RegExp(`(#.*)|${DOUBLE_QUOTED}|${SINGLE_QUOTED}`, 'g');
const RUST_TOKENS = new RegExp(
  String.raw`${SLASH_COMMENT}|r#"[^]*?"#|"(?:\\[^]|[^"\\])*"|'(?:\\.|[^'\\])'`,
  'g',
);
const C_TOKENS = new RegExp(
  `${SLASH_COMMENT}|${DOUBLE_QUOTED}|${SINGLE_QUOTED}|\`(?:\\\\.|[^\`])*\`|${REGEX_LITERAL}`,
  'g',
);

const blank = (text: string): string => text.replace(/[^\n]/g, ' ');

export function sourceText(path: string, text: string): SourceText {
  const indented = /\.(py|rb|exs)$/.test(path);
  const tokens =
    indented || path.endsWith('.bats') ? HASH_TOKENS : path.endsWith('.rs') ? RUST_TOKENS : C_TOKENS;
  return {
    code: text.replace(tokens, (all, comment?: string) => (comment ? blank(all) : all)),
    bare: text.replace(tokens, (all, comment?: string) =>
      comment ? blank(all) : `"${blank(all.slice(2))}"`,
    ),
    indented,
  };
}

/** The first offset from `start`, outside nested brackets, where `stops` holds or an outer bracket closes. */
export function scanTo(bare: string, start: number, stops: (char: string, at: number) => boolean): number {
  for (let [at, depth] = [start, 0]; at < bare.length; at++) {
    const char = bare.charAt(at);
    if (depth === 0 && (')]}'.includes(char) || stops(char, at))) return at;
    if ('([{'.includes(char)) depth++;
    else if (')]}'.includes(char)) depth--;
  }
  return bare.length;
}

/** The offset just after the bracket that closes the one at `open`. */
export const bracketEnd = (bare: string, open: number): number => scanTo(bare, open + 1, () => false) + 1;

/** The offset at which a statement ends. A next line that starts with `.method()` continues it. */
export const statementEnd = (bare: string, start: number): number =>
  scanTo(
    bare,
    start,
    (char, at) => char === ';' || (char === '\n' && !/^\s*\./.test(bare.slice(at, at + 80))),
  );

export const lineStart = (bare: string, at: number): number =>
  at > 0 ? bare.lastIndexOf('\n', at - 1) + 1 : 0;
export const indentAt = (bare: string, at: number): number =>
  bare.slice(lineStart(bare, at), at + 200).search(/\S/);

/** The end of the block whose heading starts at `start`. */
export function blockEnd({ bare, indented }: SourceText, start: number): number {
  if (!indented) {
    const open = scanTo(bare, start, (char) => char === '{' || char === ';');
    return bare[open] === '{' ? bracketEnd(bare, open) : open;
  }
  const indent = indentAt(bare, start);
  return scanTo(bare, start, (char, at) => {
    const next = char === '\n' ? /^[ \t]*(?=[^\s"])/.exec(bare.slice(at + 1, at + 200)) : null;
    return next !== null && next[0].length <= indent;
  });
}

export const isWithin = (at: number, [start, end]: Span): boolean => at >= start && at < end;

export const positionsOf = (bare: string, pattern: RegExp): number[] =>
  [...bare.matchAll(pattern)].map(({ index }) => index);
