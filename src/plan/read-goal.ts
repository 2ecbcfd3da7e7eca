// Finds the goal, in the user's own words, in a plan or in the review prompt of an unsplit job.
import { plain } from './markdown/inline';
import { contentOf, type Line, textOf } from './markdown/lines';
import { tablesIn } from './markdown/table';

const GOAL =
  /^(?:(?:the|user(?:['’]s)?|original|verbatim|full) ){0,3}(?:goal|spec|specification|request|task)(?: ?\/ ?spec)?(?: was| is)?(?:,? verbatim|,? word for word| from the user)?(?: ?\([^()]*\))?(?: ?:| [-–—] |$)/i;
const VERBATIM = /verbatim|word for word/i;

/** Separates the goal from the rest of the plan, so that tables and headings in the goal are not parsed. */
export function splitSpec(lines: Line[]): { spec: string; rest: Line[] } {
  const title = lines.find((line) => line.kind === 'text');
  const labels = lines.filter(isGoalLabel);
  const opener =
    labels.find((line) => VERBATIM.test(labelOf(line))) ??
    labels.find((line) => line !== title && line.level > 0 && line.level <= 2);
  if (!opener) return { spec: goalIn(lines.filter((line) => line !== title || !line.level)), rest: lines };

  const at = lines.indexOf(opener);
  const [before, after] = [lines.slice(0, at), lines.slice(at + 1)];
  const peers = after.filter((line) => line.level > 0 && line.level <= Math.max(opener.level, 2));
  const named = (name: RegExp): Line | undefined => peers.findLast((line) => name.test(plain(line.text)));
  const tableIsAbove = firstPieceTable(before) !== undefined;
  const end = tableIsAbove
    ? named(/^how to run$/i)
    : (named(/^(?:waves|pieces)\b/i) ?? startOfWaves(after, VERBATIM.test(opener.text)));
  const body = end ? after.slice(0, after.indexOf(end)) : after;
  const rest = tableIsAbove ? before : [...before, ...after.slice(body.length)];
  return { spec: `${afterLabel(opener)}\n${unwrapped(body) ?? textOf(body)}`.trim(), rest };
}

function firstPieceTable(lines: Line[]): Line | undefined {
  const found = tablesIn(lines).find(({ columns }) => 'piece' in columns || 'id' in columns);
  return found?.header;
}

/** Where the plan resumes after a goal that comes first, when no heading says "Waves". */
function startOfWaves(lines: Line[], verbatim: boolean): Line | undefined {
  const table = tablesIn(lines).find(({ columns }) => 'owns' in columns && 'model' in columns)?.header;
  const header = table ?? (verbatim ? undefined : firstPieceTable(lines));
  return header && (lines.findLast((line) => line.level && line.number < header.number) ?? header);
}

/** The text under the first label such as "The goal was:", or nothing. */
export function goalIn(lines: Line[]): string {
  const at = lines.findIndex(isGoalLabel);
  const opener = lines[at];
  if (!opener) return '';
  const after = lines.slice(at + 1);
  const inline = afterLabel(opener);
  const wrapped = inline ? null : unwrapped(after, true);
  if (wrapped !== null) return wrapped;
  const first = inline ? 0 : after.findIndex((line) => line.kind !== 'blank');
  const end = after.findIndex(
    (line, index) =>
      line.level > 0 ||
      (index >= first && !opener.level && (line.kind === 'blank' || /^(?:\||[\w* ]{1,30}:)/.test(line.text))),
  );
  return `${inline}\n${textOf(end < 0 ? after : after.slice(0, end))}`.trim();
}

function labelOf(line: Line): string {
  if (line.kind !== 'text' || !/goal|spec|request|task/i.test(line.text) || /^\s*[>|]/.test(line.text))
    return '';
  return GOAL.exec(plain(line.text.slice(0, 200)))?.[0] ?? '';
}

function isGoalLabel(line: Line): boolean {
  return labelOf(line) !== '';
}

function afterLabel(line: Line): string {
  return /^(?:[^:(]|\([^()]*\)){0,80}:\**(.*)$/s.exec(line.text)?.[1]?.trim() ?? '';
}

/** The content of the quote or fence that makes up `lines`, or null. With `more`, text may follow it. */
function unwrapped(lines: Line[], more = false): string | null {
  const from = lines.findIndex((line) => line.kind !== 'blank');
  const first = lines[from];
  if (!first || !(first.fence || first.text.startsWith('>'))) return null;
  const inside = (line: Line): boolean =>
    first.fence ? line.fence === first.fence : line.text.startsWith('>');
  const outside = lines.findIndex((line, index) => index > from && !inside(line));
  const end = outside < 0 ? lines.length : outside;
  if (!more && textOf(lines.slice(end)) !== '') return null;
  if (first.fence) return contentOf(first.fence).trim();
  return textOf(lines.slice(from, end)).replace(/^> ?/gm, '').trim();
}

export function baseCommitIn(lines: Line[]): string | null {
  const text = plain(textOf(lines.filter((line) => !line.text.includes('|') || /base/i.test(line.text))));
  const stated = /\bbase(?: commit)? ?[:=]? ?([0-9a-f]{7,64})\b/i.exec(text);
  return (stated ?? /\b(?:against|since|git diff)(?: commit)? ([0-9a-f]{7,64})\b/i.exec(text))?.[1] ?? null;
}
