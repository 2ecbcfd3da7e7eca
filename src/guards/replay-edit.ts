// Applies an edit to a file that somebody else has changed too, and tells whether a file holds an edit.
// Unlike git's merge it takes changes on neighbouring lines, and it keeps each line's own ending.
import { diffArrays } from 'diff';
import { type FileVersion, isFileMode, LARGE_FILE_BYTES } from '../model/file-version';

type Version = FileVersion | null;

/** A file before and after an edit. Null where there is none. */
export interface Edit {
  from: Version;
  to: Version;
}

export interface Replayed {
  file: Version;
  /** The target has changed lines that the edit changes too, whether alike or not. */
  overlaps: boolean;
  /** It has changed them differently. */
  conflicts: boolean;
}

export interface ReplayRules {
  /**
   * Whose lines stay in a conflict. The default is the target's. With `half-way` the edit's do, where the
   * target has only lines from the edit's two sides.
   */
  prefer?: 'target' | 'edit' | 'half-way';
  /** Lines that only the target has never conflict. They are those that a clean filter hides from git. */
  keepsExtraLines?: boolean;
}

/** Replaces the lines from `start` up to `end` of the edit's `from`. */
interface Hunk {
  start: number;
  end: number;
  lines: string[];
  side: 'target' | 'edit';
}

/** With more changed lines than this, all between the first and the last count as one change. */
const MOST_CHANGED_LINES = 4000;

export function replayEdit(target: Version, { from, to }: Edit, rules: ReplayRules = {}): Replayed {
  const content = replayContent(target, from, to, rules);
  const bothChangeMode =
    Boolean(from && to && target) && !isExecutableAlike(from, to) && !isExecutableAlike(from, target);
  return {
    file: content.bytes && { mode: replayMode(target, from, to), bytes: content.bytes },
    overlaps: content.overlaps || bothChangeMode,
    conflicts: content.conflicts,
  };
}

const isExecutableAlike = (a: Version, b: Version): boolean =>
  (((a?.mode ?? 0) ^ (b?.mode ?? 0)) & 0o100) === 0;

/** The target keeps a mode of its own, such as 600, and takes only a change of the executable bit. */
function replayMode(target: Version, from: Version, to: Version): number {
  if (!target || !to) return (target ?? to ?? from)?.mode ?? 0;
  if (target.mode === from?.mode || isFileMode(target.mode) !== isFileMode(to.mode)) return to.mode;
  if (!from || isExecutableAlike(from, to)) return target.mode;
  return to.mode & 0o100 ? target.mode | ((target.mode & 0o444) >> 2) : target.mode & ~0o111;
}

const sameBytes = (a: Version, b: Version): boolean =>
  a && b ? isFileMode(a.mode) === isFileMode(b.mode) && a.bytes.equals(b.bytes) : a === b;

const isText = (file: Version): boolean =>
  !file || (isFileMode(file.mode) && file.bytes.length <= LARGE_FILE_BYTES && !file.bytes.includes(0));

function replayContent(
  target: Version,
  from: Version,
  to: Version,
  rules: ReplayRules,
): Omit<Replayed, 'file'> & { bytes: Buffer | null } {
  const whole = (file: Version, overlaps: boolean, conflicts = false): ReturnType<typeof replayContent> => ({
    bytes: file?.bytes ?? null,
    overlaps,
    conflicts,
  });
  if (sameBytes(from, to)) return whole(target, false);
  if (sameBytes(from, target)) return whole(to, false);
  if (sameBytes(to, target)) return whole(target, true);
  if (![target, from, to].every(isText)) return whole(rules.prefer === 'edit' ? to : target, true, true);

  // latin1 maps each byte to one character, so text in any encoding comes back unchanged.
  const [ours = [], base = [], theirs = []] = [target, from, to].map(
    (file) => file?.bytes.toString('latin1').match(/[^\n]*\n|[^\n]+/g) ?? [],
  );
  const [ourEnding, baseEnding, theirEnding] = [ours, base, theirs].map(lineEndingOf);
  const ending = (ourEnding === baseEnding ? theirEnding : ourEnding) ?? ourEnding ?? theirEnding ?? '\n';
  const inEnding = (lines: string[], own: string | undefined): string[] =>
    own === ending ? lines : lines.map((line) => line.replace(/\r?\n$/, ending));
  const { lines, ...found } = mergeLines(
    inEnding(ours, ourEnding),
    base,
    inEnding(theirs, theirEnding),
    rules,
  );
  const text = lines.map((line, at) =>
    at < lines.length - 1 && !line.endsWith('\n') ? line + ending : line,
  );
  // Lines are compared without their endings, so a change of the file's last newline is carried over here.
  const [last = '', theirLast = ''] = [text.at(-1), theirs.at(-1)];
  const [ourFinal, baseFinal, theirFinal] = [ours, base, theirs].map((all) => all.at(-1)?.endsWith('\n'));
  if (
    last &&
    ourFinal === baseFinal &&
    theirFinal !== baseFinal &&
    withoutEnding(last) === withoutEnding(theirLast)
  )
    text[text.length - 1] = withoutEnding(last) + (theirFinal ? ending : '');
  const isGone = lines.length === 0 && (!to || !target);
  return { ...found, bytes: isGone ? null : Buffer.from(text.join(''), 'latin1') };
}

/** The ending that most lines have. */
function lineEndingOf(lines: string[]): string | undefined {
  const ended = lines.filter((line) => line.endsWith('\n'));
  if (ended.length === 0) return undefined;
  return ended.filter((line) => line.endsWith('\r\n')).length * 2 > ended.length ? '\r\n' : '\n';
}

const withoutEnding = (line: string): string => line.replace(/\r?\n$/, '');

function hunksBetween(base: string[], lines: string[], side: Hunk['side']): Hunk[] {
  const [old, now] = [base.map(withoutEnding), lines.map(withoutEnding)];
  const parts = diffArrays(old, now, { maxEditLength: MOST_CHANGED_LINES });
  if (!parts) return [{ start: 0, end: base.length, lines, side }];
  const hunks: Hunk[] = [];
  let [start, at, isOpen] = [0, 0, false];
  for (const { added, removed, count } of parts) {
    if ((added || removed) && !isOpen) hunks.push({ start, end: start, lines: [], side });
    isOpen = added || removed;
    const hunk = hunks.at(-1);
    if (hunk && added) hunk.lines = hunk.lines.concat(lines.slice(at, at + count));
    if (hunk && removed) hunk.end += count;
    if (!added) start += count;
    if (!removed) at += count;
  }
  return hunks;
}

function mergeLines(
  ours: string[],
  base: string[],
  theirs: string[],
  { prefer = 'target', keepsExtraLines }: ReplayRules,
): Omit<Replayed, 'file'> & { lines: string[] } {
  const ourHunks = hunksBetween(base, ours, 'target');
  const hunks = [...hunksBetween(base, theirs, 'edit'), ...ourHunks].sort(
    (a, b) => a.start - b.start || a.end - b.end,
  );
  // Unchanged lines are taken from the target, which may end them differently.
  const kept = [...base];
  let [place, at] = [0, 0];
  for (const hunk of [...ourHunks, { start: base.length, end: 0, lines: [] }]) {
    while (place < hunk.start) kept[place++] = ours[at++] ?? '';
    [place, at] = [hunk.end, at + hunk.lines.length];
  }

  const parts: string[][] = [];
  let [done, overlaps, conflicts] = [0, false, false];
  for (const { start, end, members } of touchingGroups(hunks)) {
    const of = (side: Hunk['side']): Hunk[] => members.filter((hunk) => hunk.side === side);
    const linesOf = (side: Hunk['side']): string[] => applyHunks(kept, start, end, of(side));
    parts.push(kept.slice(done, start));
    done = end;
    if (members.length === 1) parts.push(members[0]?.lines ?? []);
    else if (keepsExtraLines && of('target').every((hunk) => hunk.start === hunk.end))
      parts.push(linesOf('edit'), ...of('target').map(({ lines }) => lines));
    else {
      const [mine, yours] = [linesOf('target'), linesOf('edit')];
      const isAlike = mine.map(withoutEnding).join('\n') === yours.map(withoutEnding).join('\n');
      if (isAlike || prefer === 'target') parts.push(mine);
      else parts.push(prefer === 'edit' ? yours : finishHalfDone(mine, base.slice(start, end), yours));
      overlaps = true;
      conflicts ||= !isAlike || mine.length !== yours.length;
    }
  }
  return { lines: [...parts.flat(), ...kept.slice(done)], overlaps, conflicts };
}

/** Takes an edit's old lines out of a target that has only some of them. Any other target stays as it is. */
function finishHalfDone(target: string[], from: string[], to: string[]): string[] {
  const [has, had, gets] = [target, from, to].map((lines) => new Set(lines.map(withoutEnding))) as [
    Set<string>,
    Set<string>,
    Set<string>,
  ];
  const isHalfDone =
    [...has].every((line) => had.has(line) || gets.has(line)) && [...has].some((line) => !gets.has(line));
  return isHalfDone
    ? to.filter((line) => has.has(withoutEnding(line)) || !had.has(withoutEnding(line)))
    : target;
}

/** Groups sorted hunks that share a line, or that insert at one place. */
function touchingGroups(hunks: Hunk[]): { start: number; end: number; members: Hunk[] }[] {
  const groups: ReturnType<typeof touchingGroups> = [];
  for (const hunk of hunks) {
    const last = groups.at(-1);
    if (last && (hunk.start < last.end || (hunk.start === last.start && hunk.end === last.end))) {
      last.members.push(hunk);
      last.end = Math.max(last.end, hunk.end);
    } else groups.push({ start: hunk.start, end: hunk.end, members: [hunk] });
  }
  return groups;
}

function applyHunks(lines: string[], start: number, end: number, hunks: Hunk[]): string[] {
  const before = hunks.flatMap((hunk, at) => [
    ...lines.slice(hunks[at - 1]?.end ?? start, hunk.start),
    ...hunk.lines,
  ]);
  return [...before, ...lines.slice(hunks.at(-1)?.end ?? start, end)];
}

/** `altered`: the file has neither the edit's lines nor those that the edit replaced. */
export type Standing = 'holds' | 'lacks' | 'altered';

/** How an edit stands in a file. Changes to other lines do not matter. */
export function standingOf({ from, to }: Edit, file: Version): Standing {
  if (from && to && !file) return 'lacks';
  if (
    from &&
    to &&
    file &&
    [from, to, file].every(isText) &&
    !sameBytes(from, to) &&
    bareText(from) === bareText(to)
  ) {
    // An edit of line endings alone changes no line, so the endings themselves are compared.
    const [was, is, now] = [from, to, file].map(endingsIn);
    return was?.every((had, at) => had === is?.[at] || had !== now?.[at]) ? 'holds' : 'lacks';
  }
  if (!replayEdit(from, { from: to, to: file }).overlaps) return 'holds';
  return replayEdit(to, { from, to: file }).overlaps ? 'altered' : 'lacks';
}

export function differsOnlyInLineEndings(a: Version, b: Version): boolean {
  const text = (file: FileVersion): string => file.bytes.toString('latin1').replaceAll('\r\n', '\n');
  return Boolean(a && b && a.mode === b.mode && isText(a) && text(a) === text(b));
}

const bareText = ({ bytes }: FileVersion): string =>
  bytes.toString('latin1').replaceAll('\r\n', '\n').replace(/\n$/, '');

/** Whether a file has CRLF, whether it has a bare LF, and whether it ends in a newline. */
function endingsIn({ bytes }: FileVersion): boolean[] {
  const text = bytes.toString('latin1');
  return [text.includes('\r\n'), /(?<!\r)\n/.test(text), text.endsWith('\n')];
}
