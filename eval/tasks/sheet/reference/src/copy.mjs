import { columnLetters, columnNumber } from './address.mjs';

const REFERENCE = /(\$?)([a-z]+)(\$?)([1-9]\d*)/gi;
const TEXT_OR_RANGE = new RegExp(`"[^"]*"|${REFERENCE.source}(\\s*:\\s*${REFERENCE.source})?`, 'gi');

export function copyCell(typed, columns, rows) {
  if (!typed.startsWith('=')) return typed;
  function move(_, fixedColumn, letters, fixedRow, digits) {
    const column = columnNumber(letters) + (fixedColumn ? 0 : columns);
    const row = Number(digits) + (fixedRow ? 0 : rows);
    return column < 1 || row < 1 ? '#REF!' : `${fixedColumn}${columnLetters(column)}${fixedRow}${row}`;
  }
  return typed.replace(TEXT_OR_RANGE, (part) => {
    if (part.startsWith('"')) return part;
    const moved = part.replace(REFERENCE, move);
    return moved.includes('#REF!') ? '#REF!' : moved;
  });
}
