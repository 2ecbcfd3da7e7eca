import { compute } from './compute.mjs';
import { parseExpression, placeOf } from './parse.mjs';

const constant = (value) => ({ tree: { value }, mentions: [] });
const isBetween = (value, a, b) => value >= Math.min(a, b) && value <= Math.max(a, b);

function parseCell(typed) {
  if (/^\s*-?\d+(\.\d+)?\s*$/.test(typed)) return constant(Number(typed));
  if (!typed.startsWith('=')) return constant(typed || null);
  try {
    return parseExpression(typed.slice(1));
  } catch {
    return constant({ error: '#SYNTAX!' });
  }
}

export function evaluateSheet(typedCells) {
  const cells = Object.entries(typedCells)
    .map(([address, typed]) => ({ address, typed, ...placeOf(address), ...parseCell(typed), readers: [] }))
    .sort((a, b) => a.row - b.row || a.column - b.column);
  const byAddress = new Map(cells.map((cell) => [cell.address, cell]));

  function cellsOf({ address, corners }) {
    if (address) return byAddress.has(address) ? [byAddress.get(address)] : [];
    const [a, b] = corners;
    return cells.filter(
      ({ row, column }) => isBetween(row, a.row, b.row) && isBetween(column, a.column, b.column),
    );
  }

  for (const cell of cells) {
    const needed = cell.mentions.flatMap(cellsOf);
    cell.waitsFor = needed.length;
    for (const other of needed) other.readers.push(cell);
  }

  // A cell is computed after all that it mentions. One whose turn never comes is in a cycle, or behind one.
  const values = Object.fromEntries(cells.map(({ address }) => [address, { error: '#CYCLE!' }]));
  const valuesOf = (mention) => cellsOf(mention).map(({ address }) => values[address]);
  const ready = cells.filter(({ waitsFor }) => waitsFor === 0);
  for (const { address, typed, tree, readers } of ready) {
    values[address] = typed === '' ? null : (compute(tree, valuesOf) ?? 0);
    for (const reader of readers) if (--reader.waitsFor === 0) ready.push(reader);
  }
  return values;
}
