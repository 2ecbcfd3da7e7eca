import type { Range } from './lines';

/** A code span; the range includes its backticks. */
export interface Span extends Range {
  code: string;
}

export function codeSpans(text: string): Span[] {
  if (!text.includes('`')) return [];
  const runs: (Range & { closer?: Range })[] = [];
  const lastOfLength = new Map<number, (typeof runs)[number]>();
  for (const { index, 0: ticks } of text.matchAll(/`+/g)) {
    const run = { start: index, end: index + ticks.length };
    const opener = lastOfLength.get(ticks.length);
    if (opener) opener.closer = run;
    lastOfLength.set(ticks.length, run);
    runs.push(run);
  }
  const spans: Span[] = [];
  for (const { start, end, closer } of runs) {
    if (!closer || start < (spans.at(-1)?.end ?? 0)) continue;
    const wrapped = text.slice(end, closer.start).split(/[\r\n]+/);
    spans.push({ start, end: closer.end, code: wrapped.map((part) => part.trim()).join(' ') });
  }
  return spans;
}

export function asCodeSpan(code: string): string {
  const ticks = ticksAround(code, 1);
  return ticks.length > 1 ? `${ticks} ${code} ${ticks}` : ticks + code + ticks;
}

/** A run of backticks that nothing in `code` can close. */
export function ticksAround(code: string, atLeast: number): string {
  const runs: string[] = code.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), atLeast));
}

/** The words of a heading, label or cell without their markup. Not for paths: stars go too. */
export function plain(text: string): string {
  if (!/[#*`_<[\\]|\s\s|[^\S ]/.test(text)) return text.trim();
  return text
    .replace(/^\s*#{1,6}\s/, '')
    .replace(/<!--[^<>]{0,500}-->|<\/?(?:br|b|i|em|strong|code) ?\/?>/gi, ' ')
    .replace(/\[([^[\]]{1,300})\]\([^()\s]{0,300}\)/g, '$1')
    .replace(/\\(?=[|_*[\]])|[*`]/g, '')
    .replace(/(?<!\S)(_{1,2})([^_]{1,200})\1(?![\w.])/g, '$2')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

/** `text` with each range replaced. The ranges must not overlap. */
export function splice(text: string, edits: (Range & { text: string })[]): string {
  let [result, at] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += text.slice(at, edit.start) + edit.text;
    at = Math.max(at, edit.end);
  }
  return result + text.slice(at);
}

/** Puts text in double quotes for a message, cut to 80 characters. */
export function quoted(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 79)}…` : text}"`;
}
