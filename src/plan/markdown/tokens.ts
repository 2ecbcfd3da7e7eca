// Cuts a list of paths, as a person would write it, into paths, words, notes and separators.
import { codeSpans } from './inline';
import type { Range } from './lines';

/** A token's range includes its backticks, quotes or brackets. */
export interface Token extends Range {
  /** `quoted` is in backticks, quotes or a link; `note` is in round brackets; `break` is a separator. */
  kind: 'quoted' | 'word' | 'note' | 'break';
  /** For a break: `,`, `;`, `.`, a new line, or `-` before a remark. */
  text: string;
}

const QUOTED =
  /"([^"\n]{1,500})"|“([^”\n]{1,500})”|['‘]([^\n'’]{1,500})['’](?![\p{L}\d])|<code>([^<]{1,500})<\/code>/uy;
const LINK = /\[`?([^[\]`\n]{1,500})`?\]\([^()\s]{0,500}\)(?![\w/])/y;
const BREAK = /<br ?\/?>|<\/?(?:ul|li)>|\n|[,;，、]|(?:[-–—:]|--|#|\/\/)(?=\s)|[–—]|\.(?=\s|$)/iy;
const SKIPPED = /[^\S\n]+|<!--[^<>]{0,500}-->|\*{1,2}(?=[`([])|(?<=[`)])\*{1,2}|[•·]/y;
const MAX_BRACKET_LENGTH = 500;

export function tokensOf(text: string): Token[] {
  const spans = new Map(codeSpans(text).map((span) => [span.start, span]));
  const tokens: Token[] = [];
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  while (at < text.length) {
    const start = at;
    const span = spans.get(at);
    if (span) {
      tokens.push({ kind: 'quoted', text: span.code, start, end: span.end });
      at = span.end;
      continue;
    }
    if (take(SKIPPED)) continue;
    const separator = take(BREAK)?.[0];
    if (separator) {
      tokens.push({ kind: 'break', text: breakFor(separator), start, end: at });
      continue;
    }
    const quote = take(QUOTED) ?? take(LINK);
    if (quote) {
      tokens.push({ kind: 'quoted', text: quote.slice(1).join(''), start, end: at });
      continue;
    }
    const close = text[at] === '(' ? closerOf(text, at, ')') : -1;
    // In `(auth)/page.tsx` and `FAQ (old).md` the brackets are part of a name.
    if (close > 0 && !/^(?:[/\\\w]|\.\w)/.test(text.slice(close + 1, close + 3))) {
      tokens.push({ kind: 'note', text: text.slice(at + 1, close), start, end: close + 1 });
      at = close + 1;
      continue;
    }
    const end = wordEnd(text, at);
    tokens.push({ kind: 'word', text: text.slice(at, end), start, end });
    at = end;
  }
  return tokens;
}

function breakFor(separator: string): string {
  if (separator.startsWith('<')) return '\n';
  if ('，、'.includes(separator)) return ',';
  return ',;.\n'.includes(separator) ? separator : '-';
}

function wordEnd(text: string, start: number): number {
  let at = start;
  do {
    const close = text[at] === '{' ? closerOf(text, at, '}') : -1;
    at = Math.max(at, close) + 1;
  } while (at < text.length && !/[\s,;，、`—]/.test(text[at] ?? '') && !isTag(text, at));
  const fullStop = at - start > 1 && text[at - 1] === '.' && text[at - 2] !== '.';
  return fullStop ? at - 1 : at;
}

function isTag(text: string, at: number): boolean {
  return text[at] === '<' && /^<\/?(?:br|li|ul)\b/i.test(text.slice(at, at + 5));
}

function closerOf(text: string, start: number, closer: string): number {
  const stretch = text.slice(start, start + MAX_BRACKET_LENGTH);
  if (!stretch.includes(closer)) return -1;
  let depth = 0;
  for (let at = 0; at < stretch.length; at++) {
    if (stretch[at] === stretch[0]) depth++;
    else if (stretch[at] === closer && --depth === 0) return start + at;
  }
  return -1;
}
