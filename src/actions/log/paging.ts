// Reads a log a part at a time. A log is a list of sources, such as each session's heading and transcript.
import { type FileLine, linesAfter, linesBefore } from '../../io/file-lines';
import { cutJsonIn } from '../../model/cut-json';
import { jsonIn } from '../../model/json';
import { lengthOf, type LogEntry, type LogPart, type LogPlace } from '../../model/log';

/** `size` counts a file's bytes, or the entries of a list. */
export type Source = { key: string; size: number } & (
  { file: string; parse: (line: unknown) => LogEntry[] } | { entries: LogEntry[] }
);

/** A part, and the place where the next one begins. */
export interface ReadPart extends LogPart {
  end: LogPlace | null;
}

/** A part ends at the first of these limits. The last is for a long stretch of lines that give no entry. */
const PART = { entries: 100, characters: 200_000, bytesRead: 8 * 1024 ** 2 };
/** More than is shown of a text, so that a secret which lies across the cut is still recognised. */
const MOST_CHARACTERS = 12_000;
const MOST_ENTRIES_OF_A_LINE = 50;

interface Row {
  start: number;
  end: number;
  entries: LogEntry[];
}

function* rowsOf(source: Source, offset: number, way: 'before' | 'after'): Generator<Row> {
  if ('entries' in source) {
    const rows = source.entries.map((entry, start) => ({ start, end: start + 1, entries: [entry] }));
    yield* way === 'after' ? rows.slice(offset) : rows.slice(0, offset).reverse();
    return;
  }
  const { file, size, parse } = source;
  for (const line of way === 'after'
    ? linesAfter(file, offset, size)
    : linesBefore(file, Math.min(offset, size)))
    yield { start: line.start, end: line.end, entries: entriesOf(line, parse) };
}

const bounded = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

function entriesOf({ text, isCut }: FileLine, parse: (line: unknown) => LogEntry[]): LogEntry[] {
  return parse(isCut ? cutJsonIn(text) : jsonIn(text))
    .slice(0, MOST_ENTRIES_OF_A_LINE)
    .map((entry) => ({
      ...entry,
      text: bounded(entry.text),
      input: entry.input && bounded(entry.input),
    }));
}

/** Returns a function that counts a row in, and says whether the part is then full. */
function newBudget(): (row: Row) => boolean {
  const left = { ...PART };
  return ({ start, end, entries }) => {
    left.entries -= entries.length;
    left.characters -= lengthOf(entries);
    left.bytesRead -= end - start;
    return Math.min(...Object.values(left)) <= 0;
  };
}

export const hasPlace = (sources: Source[], { source }: LogPlace): boolean =>
  sources.some(({ key }) => key === source);

/** The part that ends at `place`. With null, the newest part. */
export function partBefore(sources: Source[], place: LogPlace | null): ReadPart {
  const last = place ? sources.findIndex(({ key }) => key === place.source) : sources.length - 1;
  const isFull = newBudget();
  const entries: LogEntry[] = [];
  let end = place;
  for (const source of sources.slice(0, last + 1).reverse()) {
    const offset = source.key === place?.source ? place.offset : source.size;
    for (const row of rowsOf(source, offset, 'before')) {
      end ??= { source: source.key, offset: row.end };
      entries.unshift(...row.entries);
      if (isFull(row) && (row.start > 0 || source !== sources[0]))
        return { entries, earlier: { source: source.key, offset: row.start }, end };
    }
  }
  return { entries, earlier: null, end };
}

/** The part that begins at `place`. With null, the first part. `end` is `place` itself if nothing is new. */
export function partAfter(sources: Source[], place: LogPlace | null): ReadPart {
  const first = place ? sources.findIndex(({ key }) => key === place.source) : 0;
  const isFull = newBudget();
  const part: ReadPart = { entries: [], earlier: place, end: place };
  for (const source of first < 0 ? [] : sources.slice(first)) {
    for (const row of rowsOf(source, source.key === place?.source ? place.offset : 0, 'after')) {
      part.entries.push(...row.entries);
      part.end = { source: source.key, offset: row.end };
      if (isFull(row)) return part;
    }
  }
  return part;
}
