import { codeSpans, plain, type Span } from './inline';
import type { Line, Range } from './lines';

/** A table cell. Its range covers the text in the file, without the padding. */
export interface Cell extends Range {
  text: string;
}

export type Column =
  'id' | 'piece' | 'wave' | 'owns' | 'model' | 'effort' | 'reason' | 'status' | 'covers' | 'needs' | 'adds';

export interface Table {
  header: Line;
  width: number;
  columns: Partial<Record<Column, number>>;
  rows: Line[];
}

/** The header patterns of each column. The first match wins, so "Why this model" is `reason`, not `model`. */
const HEADERS: [Column | null, RegExp][] = [
  ['reason', /^why\b|\b(?:reason(?:s|ing)?|rationale|justification)$|^reason\b/],
  ['covers', /^(?:covers?|coverage|stages)\b/],
  ['needs', /^needs(?: pieces?)?$/],
  ['adds', /^(?:adds|appends)(?: lines)? to\b|^adds lines$/],
  [null, /depend|\b(?:reads?|after|needs|not|prompt|when|owner|by)\b/],
  ['id', /^(?:piece )?(?:#|id|no\.?|nr\.?|nn|num(?:ber)?)$/],
  ['owns', /\b(?:owns?|owned|ownership|files?|paths?)\b/],
  ['model', /\bmodels?\b/],
  ['effort', /\beffort\b|^thinking$/],
  ['wave', /^(?:waves?|phase)\b/],
  ['status', /^(?:status|state|done|progress)\b/],
  ['piece', /^(?:pieces?|task|title|name|slug)\b/],
];

/** Splits a row into cells. With `spareCode`, a pipe in a code span does not split, unlike in Markdown. */
export function cellsOf(line: Line, spareCode = false): Cell[] {
  const { text } = line;
  const spans = spareCode ? codeSpans(text) : [];
  const cells: Cell[] = [];
  let from = /^\s*\|/.test(text) ? text.indexOf('|') + 1 : 0;
  let span = 0;
  for (let at = text.indexOf('|', from); at >= 0; at = text.indexOf('|', at + 1)) {
    while (span < spans.length && (spans[span] as Span).end <= at) span++;
    if (text[at - 1] === '\\' || (span < spans.length && (spans[span] as Span).start <= at)) continue;
    cells.push(cellAt(line, from, at));
    from = at + 1;
  }
  if (!/^\s*(?:<!--.*-->\s*)?$/.test(text.slice(from))) cells.push(cellAt(line, from, text.length));
  return cells;
}

function cellAt(line: Line, from: number, to: number): Cell {
  const padded = line.text.slice(from, to);
  const text = padded.trim();
  const start = line.start + from + (text ? padded.indexOf(text) : Math.min(1, padded.length));
  return { text, start, end: start + text.length };
}

export function isDivider(line: Line | undefined): boolean {
  return !!line && /^[\s|:–—=+-]+$/.test(line.text) && line.text.includes('|') && /[-–—=]/.test(line.text);
}

/** Finds all tables. Each lasts until the next header, so a blank line or a note does not hide later rows. */
export function tablesIn(lines: Line[]): Table[] {
  const tables: Table[] = [];
  const filled = lines.filter((line) => line.kind === 'text');
  filled.forEach((line, index) => {
    if (!line.text.includes('|') || line.level || isDivider(line)) return;
    const table = tables.at(-1);
    const numbered = /(?:^|\|)[ *`]{0,9}\d/.test(line.text);
    const columns = numbered ? {} : columnsOf(line);
    const named = columns.model !== undefined && Object.keys(columns).length > 2;
    if (named || (!numbered && isDivider(filled[index + 1]) && filled[index - 1] !== lastRow(line, table))) {
      tables.push({ header: line, width: cellsOf(line).length, columns, rows: [] });
    } else if (table && (/^\s*\|/.test(line.text) || cellsOf(line).length >= Math.max(3, table.width - 1))) {
      table.rows.push(line);
    }
  });
  return tables;
}

/** The table's last row if it lies directly above `line`, which then cannot be a header. */
function lastRow(line: Line, table: Table | undefined): Line | null {
  const row = table?.rows.at(-1);
  return row?.number === line.number - 1 ? row : null;
}

function columnsOf(header: Line): Table['columns'] {
  const columns: Table['columns'] = {};
  const names = cellsOf(header).map((cell) => plain(cell.text).toLowerCase());
  names.forEach((name, index) => {
    const column = HEADERS.find(([, pattern]) => pattern.test(name))?.[0];
    // With both a "Piece" and a "Title" column, the first holds the piece's number.
    if (column === 'piece' && columns.piece !== undefined && columns.id === undefined) {
      [columns.id, columns.piece] = [columns.piece, index];
    } else if (column) columns[column] ??= index;
  });
  const notes = names.findIndex((name) => /^(?:notes?|risk)$/.test(name));
  if (notes >= 0) columns.reason ??= notes;
  return columns;
}
