// A line scanner, not a Markdown parser: edits need offsets, and plans break the rules of Markdown
// (blank lines inside a table, a stray pipe) in ways that a parser would settle silently.

export interface Line {
  text: string;
  number: number;
  /** Where `text` begins in the file. */
  start: number;
  /** `fence` opens or closes a block of `code`. `hidden` is an HTML comment or a horizontal rule. */
  kind: 'text' | 'blank' | 'fence' | 'code' | 'hidden';
  /** A heading's level, else 0. */
  level: number;
  /** Shared by all the lines of one fenced block. */
  fence: Fence | null;
  /**
   * How many further blank lines follow this blank one. They get no `Line`, as millions would fill memory.
   */
  folded?: number;
}

export interface Fence {
  marker: string;
  indent: number;
  /** What follows the opening marker, in lower case. */
  info: string;
  body: Line[];
}

export interface Scan {
  lines: Line[];
  /** A fence or comment that the text ends inside, and the lines that would close it. */
  unclosed: { line: number; closers: string[] } | null;
}

/** A stretch of a file's text. */
export interface Range {
  start: number;
  end: number;
}

export const LIST_MARKER = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const FENCE = /^(\s*(?:(?:[-*+]|\d{1,3}[.)])\s+)?)(`{3,}(?!`)(?=[^`]*$)|~{3,}(?!~))(.*)$/s;
const FENCE_AFTER_LABEL = /(?<=:\*{0,2} ?)(```)(\w{0,12})$/;
/** How a heading, a comment, a rule or a fence may begin. Most lines are plain text. */
const MAY_BE_MARKUP = /^[\s\d.)*+-]*(?:#|<!--|[-=*_~]{3})/;

export function scan(source: string): Scan {
  const lines = splitLines(source);
  let fence: Fence | null = null;
  let depth = 0;
  let openedAt = 0;
  let inComment = false;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const hasMarkup = line.kind === 'text' && (MAY_BE_MARKUP.test(line.text) || line.text.includes('```'));
    if (!hasMarkup && !fence && !inComment) continue;
    const found = hasMarkup ? FENCE.exec(line.text) : null;
    const lead = found?.[1] ?? '';
    const marker = found?.[2] ?? '';
    const info = found?.[3] ?? '';
    if (fence) {
      const alike = marker.startsWith(fence.marker) && !lead.trim() && lead.length < fence.indent + 4;
      // Models nest fences of equal length, which Markdown forbids. One that names a language opens a level.
      if (alike) depth += info.trim() ? 1 : -1;
      line.fence = fence;
      line.kind = depth > 0 ? 'code' : 'fence';
      if (depth > 0) fence.body.push(line);
      else fence = null;
    } else if (inComment || /^\s*<!--/.test(line.text)) {
      if (!inComment) openedAt = line.number;
      inComment = !line.text.includes('-->');
      line.kind = 'hidden';
    } else if (marker) {
      fence = { marker, indent: lead.length, info: info.trim().toLowerCase(), body: [] };
      depth = 1;
      openedAt = line.number;
      line.kind = 'fence';
      line.fence = fence;
    } else {
      classify(line, lines[index - 1], lines[index - 2]);
      const late = line.text.includes('```') ? FENCE_AFTER_LABEL.exec(line.text) : null;
      if (!late) continue;
      fence = { marker: '```', indent: indentOf(line), info: (late[2] ?? '').toLowerCase(), body: [] };
      [depth, openedAt, line.text] = [1, line.number, line.text.slice(0, late.index)];
    }
  }
  if (!fence) return { lines, unclosed: inComment ? { line: openedAt, closers: ['-->'] } : null };
  const closers = Array<string>(depth).fill(' '.repeat(fence.indent) + fence.marker);
  return { lines, unclosed: { line: openedAt, closers } };
}

/** Splits the text into lines of the kinds `text` and `blank`. Of a run of blank ones only two are kept. */
function splitLines(source: string): Line[] {
  const lines: Line[] = [];
  // A lone CR ends a line too. Replacing it keeps the offsets.
  const text = source.includes('\r') ? source.replace(/\r(?!\n)/g, '\n') : source;
  let start = text.startsWith('\uFEFF') ? 1 : 0;
  let blanks = 0;
  for (let number = 1; start <= text.length; number++) {
    const found = text.indexOf('\n', start);
    const end = found < 0 ? text.length : found;
    const own = text.slice(start, text[end - 1] === '\r' ? end - 1 : end);
    blanks = own.trim() === '' ? blanks + 1 : 0;
    if (blanks > 2) (lines.at(-1) as Line).folded = blanks - 2;
    else lines.push({ text: own, number, start, kind: blanks ? 'blank' : 'text', level: 0, fence: null });
    start = end + 1;
  }
  return lines;
}

function classify(line: Line, title: Line | undefined, above: Line | undefined): void {
  const text = line.text.trim();
  if (text.startsWith('#')) line.level = /^ {0,3}(#{1,6})\s/.exec(line.text)?.[1]?.length ?? 0;
  else if (/^(?:-{3,}|={3,}|\*{3,}|_{3,})$/.test(text)) {
    line.kind = 'hidden';
    const alone = title?.kind === 'text' && !title.level && (above?.kind ?? 'blank') === 'blank';
    if (alone && /^[-=]/.test(text) && /^\p{L}[^`|]{0,99}$/u.test(title.text)) {
      title.level = text.startsWith('=') ? 1 : 2;
    }
  }
}

export function indentOf(line: Line): number {
  const lead = line.text.slice(0, line.text.length - line.text.trimStart().length);
  return lead.includes('\t') ? lead.replaceAll('\t', '    ').length : lead.length;
}

export function endOf(line: Line): number {
  return line.start + line.text.length;
}

const foldedBreaks = ({ folded = 0 }: Line): string => '\n'.repeat(folded);

/** The lines as written, without blank ones around them. */
export function textOf(lines: Line[]): string {
  return lines
    .map((line) => line.text + foldedBreaks(line))
    .join('\n')
    .trim();
}

/** A fenced block's content, without the indent that it shares with its fence. */
export function contentOf(fence: Fence): string {
  const spaces = (line: Line): number => line.text.length - line.text.trimStart().length;
  return fence.body
    .map((line) => line.text.slice(Math.min(fence.indent, spaces(line))) + foldedBreaks(line))
    .join('\n');
}

export function lineEnding(source: string): string {
  return /\r\n|\n|\r/.exec(source)?.[0] ?? '\n';
}
