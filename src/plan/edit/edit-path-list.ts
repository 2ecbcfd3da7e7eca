// Adds and removes single paths in a list as its author wrote it, and leaves its notes and layout alone.
// Each step tries a few small edits, and keeps the first that reads back as intended.
import { expandBraces } from '../../model/path-patterns';
import { asCodeSpan, splice } from '../markdown/inline';
import { endOf, indentOf, type Line, lineEnding, LIST_MARKER, type Range } from '../markdown/lines';
import { differences } from '../overlap';
import { EXCEPT, readOwns } from '../read-owned-paths';
import { readPrompt } from '../read-prompt';
import { entriesOf, type Entry, mentions, nameIn } from './list-entries';

/** A list of paths within `source`. A table's cell has no `lines`. */
export interface PathList {
  source: string;
  owns: string[];
  entries: Entry[];
  lines: Line[];
}

type Read = (source: string) => PathList;
type Edit = Range & { text: string };

/** Each step reads the list again, so a change of more paths than this is not made path by path. */
const MOST_STEPS = 200;
/** How many entries from the end of a list are tried as the place for a new path. */
const MOST_PLACES = 10;

export function listInCell(source: string): PathList {
  return { source, owns: readOwns(source).owns, entries: entriesOf(source, 0), lines: [] };
}

export function listInPrompt(source: string): PathList {
  const { owns = [], lines = [] } = readPrompt(source).owned ?? {};
  const start = lines[0]?.start ?? 0;
  // Blank out the list markers and whatever lies between the lines, so that the offsets stay true.
  const text = lines.reduce(
    (above, line) =>
      `${above.padEnd(line.start - start)}${line.text.replace(LIST_MARKER, (marker) => ' '.repeat(marker.length))}\n`,
    '',
  );
  return { source, owns, entries: entriesOf(text, start), lines };
}

/** `source` with `paths` at the end of its list. Null if they cannot be written there. */
export function withPathsAdded(source: string, read: Read, paths: string[]): string | null {
  let list: PathList | null = read(source);
  if (paths.length > MOST_STEPS) return null;
  for (const path of paths) list &&= added(list, read, list.owns.length, path);
  return list?.source ?? null;
}

/** `source` with a list that means `wanted`. Null if adding and removing paths does not lead there. */
export function withPathsSet(source: string, read: Read, wanted: string[]): string | null {
  let list: PathList | null = read(source);
  const wantedKeys = new Set(wanted.flatMap(keysOf));
  const isKept = (path: string): boolean => keysOf(path).every((key) => wantedKeys.has(key));
  const keptKeys = new Set(list.owns.filter(isKept).flatMap(keysOf));
  const isNew = (path: string): boolean => keysOf(path).some((key) => !keptKeys.has(key));
  const unwanted = list.owns.filter((path) => !isKept(path));
  if (unwanted.length + wanted.filter(isNew).length > MOST_STEPS) return null;

  // Add first, so that the list is never empty and the new paths can take after the old ones.
  for (const [at, path] of wanted.entries()) {
    if (!list || !isNew(path)) continue;
    const before = keysOf(wanted[at - 1] ?? '');
    const place: number =
      list.owns.findLastIndex((own) => keysOf(own).some((key) => before.includes(key))) + 1;
    list = added(list, read, place, path) ?? added(list, read, list.owns.length, path);
  }
  // Remove from the end, so that an exception goes before the path that it belongs to.
  for (const path of unwanted.toReversed()) list &&= removed(list, read, path);
  if (!list) return null;
  const { onlyA, onlyB } = differences(list.owns, wanted);
  return onlyA.length + onlyB.length === 0 ? list.source : null;
}

/** What a path stands for, however it is spelt: a plan and its prompt may differ in braces, or in `/**`. */
function keysOf(path: string): string[] {
  return (expandBraces(path) ?? [path]).map((each) => each.replace(/\/\*\*$/, '/'));
}

function firstThatGives({ source }: PathList, read: Read, edits: Edit[], owns: string[]): PathList | null {
  for (const edit of edits) {
    const list = read(splice(source, [edit]));
    if (list.owns.join('\n') === owns.join('\n')) return list;
  }
  return null;
}

function added(list: PathList, read: Read, place: number, path: string): PathList | null {
  const { source, owns, entries } = list;
  if (owns.length === 0) return null;
  const neighbour = owns[Math.max(0, place - 1)] ?? '';
  const beside = entries.filter(({ start, end }) => mentions(source.slice(start, end), neighbour));
  const edits = [...beside, ...entries.slice(-MOST_PLACES).reverse()].flatMap((entry) =>
    insertions(list, entry, path, place === 0),
  );
  return firstThatGives(list, read, edits, owns.toSpliced(place, 0, path));
}

/** The ways to write `path` after an entry, or else `before` it. */
function insertions(list: PathList, entry: Entry, path: string, before: boolean): Edit[] {
  const insert = ({ start, end }: Range, joint: string, text: string): Edit =>
    before ? { start, end: start, text: text + joint } : { start: end, end, text: joint + text };
  const line = lineOf(list, entry);
  // After "except …" or a remark, a comma would go on with it; a semicolon ends it.
  const inline = [separatorOf(list), '; '].map((joint) => insert(entry, joint, asCodeSpan(path)));
  const marker = line && LIST_MARKER.exec(line.text)?.[0];
  if (!line || !(marker || line.kind === 'code')) return inline;
  const lead = marker?.replace(/\d+/, (number) => String(Number(number) + (before ? 0 : 1)));
  const item = lead
    ? lead + asCodeSpan(path)
    : line.text.slice(0, entry.start - line.start).replace(/\S.*/, '') + path;
  const asItems = itemRanges(list, line).map((range) => insert(range, lineEnding(list.source), item));
  return [...asItems, ...inline];
}

function separatorOf({ source, entries }: PathList): string {
  const gaps = entries.slice(1).map(({ start }, at) => source.slice(entries[at]?.end, start));
  const usual = gaps.find((gap) => /^(?:[,;] |,? ?<br ?\/?> ?|<\/li> ?<li>)$/i.test(gap));
  return usual ?? (/<li>/i.test(source.slice(0, entries[0]?.start).slice(-4)) ? '</li><li>' : ', ');
}

/** The line that an entry begins on. The rest of a label's line, after "You own:", does not count as one. */
function lineOf({ source, lines }: PathList, entry: Range): Line | undefined {
  const line = lines.findLast(({ start }) => start <= entry.start);
  return line && /[\r\n]/.test(source[line.start - 1] ?? '') ? line : undefined;
}

/** A line with the indented lines that continue it, and then the line alone. */
function itemRanges({ lines }: PathList, line: Line): Range[] {
  const below = lines.slice(lines.indexOf(line) + 1);
  const next = below.findIndex((other) => indentOf(other) <= indentOf(line));
  const last = below.slice(0, next < 0 ? undefined : next).at(-1) ?? line;
  return [last, line].map((each) => ({ start: line.start, end: endOf(each) }));
}

function removed(list: PathList, read: Read, path: string): PathList | null {
  const edits = cuts(list, list.entries, path).map((range) => ({ ...range, text: '' }));
  return firstThatGives(list, read, edits, list.owns.toSpliced(list.owns.lastIndexOf(path), 1));
}

/** The stretches whose removal may take out `path`: first with all that belongs to it, then with less. */
function cuts(list: PathList, entries: Entry[], path: string): Range[] {
  const { source } = list;
  return entries.flatMap((entry, at): Range[] => {
    const name = nameIn(entry, path);
    if (!name && !mentions(source.slice(entry.start, entry.end), path)) return [];
    const [previous, next] = [entries[at - 1], entries[at + 1]];
    const withLeading = previous ? [{ start: previous.end, end: entry.end }] : [];
    const withTrailing = next ? [{ start: entry.start, end: next.start }] : [];
    // Keep a line break, and the full stop before a sentence, in preference to a comma.
    const isFirstOnLine = /[\r\n]/.test(source.slice(previous?.end ?? entry.start, entry.start));
    const isListGoingOn = next && !/[\r\n.]/.test(source.slice(entry.end, next.start));
    const whole =
      isFirstOnLine && isListGoingOn ? [...withTrailing, ...withLeading] : [...withLeading, ...withTrailing];
    // A label or an "except" before the path also stands for the paths after it.
    const isLed =
      name &&
      name.start > entry.start &&
      /^,? (?:and )?$/.test(source.slice(entry.end, next?.start ?? entry.end));
    const keepingLead =
      isLed && next && isLead(source.slice(entry.start, name.start))
        ? [{ start: name.start, end: next.start }]
        : [];
    // The path may be in a note, as in "(except a.ts, b.ts)", or share its backticks with others.
    const within = entry.tokens
      .filter(({ kind, text }) => !name && kind !== 'word' && mentions(text, path))
      .flatMap((token) => [
        withSpace(source, token),
        ...cuts(list, entriesOf(source.slice(token.start + 1, token.end - 1), token.start + 1), path),
      ]);
    return [
      ...lineCuts(list, entry),
      ...keepingLead,
      ...whole,
      ...(name ? [withSpace(source, name)] : []),
      ...within,
    ];
  });
}

const isLead = (words: string): boolean => EXCEPT.test(words.trim()) || /:\** $/.test(words);

/** The range with the space before it, or failing that with the one after it. */
function withSpace(source: string, { start, end }: Range): Range {
  if (/[^\s,;:*-] $/.test(source.slice(Math.max(0, start - 2), start))) return { start: start - 1, end };
  return { start, end: source[end] === ' ' ? end + 1 : end };
}

/** If an entry has a list item or a line of code to itself, that goes too. */
function lineCuts(list: PathList, entry: Entry): Range[] {
  const line = lineOf(list, entry);
  if (!line || !(LIST_MARKER.test(line.text) || line.kind === 'code')) return [];
  const lineBreak = list.source.endsWith('\r\n', line.start) ? 2 : 1;
  return itemRanges(list, line).map(({ start, end }) => ({ start: start - lineBreak, end }));
}
