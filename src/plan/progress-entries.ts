import { taskSubject } from '../model/display/format';
import { type Entry, type Problem, PROGRESS, type WorkerStatus } from '../model/job';
import { parseTaskId, type TaskId } from '../model/task-id';
import { isTemplate, leadingId, splitMark, statusNamed } from './cell-values';
import { asCodeSpan, plain } from './markdown/inline';
import { indentOf, type Line, lineEnding, LIST_MARKER, scan, textOf } from './markdown/lines';
import { warning } from './problem';
import { readOwns } from './read-owned-paths';
import { limitBrokenBy } from './record-limits';

const field = (name: string): RegExp =>
  new RegExp(
    String.raw`^\s*(?:#{1,6} |[-*+•] +|\d+[.)] )?[*_]{0,2}(?:${name})(?:[*_]{0,2} ?(?:[:=–—]|- )(?:\*\*|__)?(?!\*?/)|[*_]{0,2}:|[*_]{0,2}\s*$)(.*)$`,
    'is',
  );
const STATUS = field('status');
const STAMP = field('brigade stamp');
const OUTCOME = field('outcome');
/** The outcome that marks a piece as undone, also in a teammate's clone, which has no journal. */
export const UNDONE = 'undone';
/** The same for a piece that is to be worked on again, with its work left in place. */
export const REOPENED = 'reopened';
const FILES = field('files(?: changed| touched| modified)?|changed files');

const COMMIT = field('commit(?: message| subject)?');

/** The subject that a "Commit:" line of a prompt or an entry proposes. A hash or a placeholder is none. */
export function commitSubjectIn(text: string): string | null {
  const subject = valueOf(scan(text).lines, COMMIT)?.replace(/^([`"'])(.*)\1\.?$/, '$2') ?? '';
  const isSubject =
    /\S\s+\S/.test(subject) && !/^[<#]|^(none|not?|do not|n\/a|[0-9a-f]{7,64})\b/i.test(subject);
  return isSubject ? subject : null;
}

/** The entries of a progress.md. None if the file is over a limit. */
export function readProgress(text: string): Entry[] {
  return limitBrokenBy(text, PROGRESS) ? [] : readProgressFile(text).entries;
}

export function readProgressFile(text: string): { entries: Entry[]; problems: Problem[] } {
  const { lines, unclosed } = scan(text);
  const entries: Entry[] = [];
  const problems: Problem[] = [];
  for (const { task, heading, body } of sectionsOf(lines)) {
    const said = valueOf(body, STATUS);
    const status = said === null ? splitMark(plain(heading.text)).mark : statusNamed(said);
    if (status) {
      const stamp = /^[0-9a-f]+$/i.exec(plain(valueOf(body, STAMP) ?? ''))?.[0] ?? null;
      entries.push({
        task,
        status,
        stamp,
        undone: stamp !== null && [UNDONE, REOPENED].some((word) => valueOf(body, OUTCOME)?.startsWith(word)),
        files: filesIn(body),
        text: textOf([heading, ...body]),
        line: heading.number,
      });
    } else if (said === null || !isTemplate(plain(said))) {
      const message =
        'This entry has no status that Brigade can read. Give it "- Status:" and done, partial or blocked.';
      problems.push(warning('unknown-status', { file: PROGRESS, line: heading.number }, message));
    }
  }
  if (unclosed) {
    const message =
      'A code fence or comment opens here and never closes, which hides any entry below. Close it.';
    problems.push(warning('unclosed-fence', { file: PROGRESS, line: unclosed.line }, message));
  }
  return { entries, problems };
}

interface Section {
  task: TaskId;
  heading: Line;
  body: Line[];
}

function sectionsOf(lines: Line[]): Section[] {
  const sections: Section[] = [];
  let open: Section | null = null;
  for (const line of lines) {
    const titled = line.level > 0 || (line.kind === 'text' && /^\*\*[^*]+\*\*\s*$/.test(line.text));
    const task = titled ? taskOf(plain(line.text)) : null;
    if (task) sections.push((open = { task, heading: line, body: [] }));
    else if (open && line.level && (line.level <= (open.heading.level || 6) || /review/i.test(line.text)))
      open = null;
    else open?.body.push(line);
  }
  return sections;
}

function taskOf(heading: string): TaskId | null {
  const text = splitMark(heading).text.replace(/^(?:wave \d+|\d{4}-\d\d-\d\d)[ ,:/·–—-]+/i, '');
  const fix = /^fix[ :-]+(?:final|proof|w\d+|wave[ -]\d+)\b/i.exec(text)?.[0];
  if (fix) return parseTaskId(fix.replace(/[ :-]+/g, '-'));
  return /^(?:piece|0\d)/i.test(text) ? (leadingId(text)?.id ?? null) : null;
}

/** The value of a field. The first match counts, since pasted output below may have a "Status:" too. */
function valueOf(body: Line[], name: RegExp): string | null {
  const at = body.findIndex((line) => line.kind === 'text' && name.test(line.text));
  if (at < 0) return null;
  const below = body.slice(at + 1).find((line) => line.kind === 'text');
  return name.exec(body[at]?.text ?? '')?.[1]?.trim() || (below?.text.trim() ?? '');
}

function filesIn(body: Line[]): string[] {
  const at = body.findIndex((line) => line.kind === 'text' && FILES.test(line.text));
  const label = body[at];
  if (!label) return [];
  const parts = [FILES.exec(label.text)?.[1] ?? ''];
  for (const line of body.slice(at + 1)) {
    if (line.kind === 'blank') continue;
    const listed = LIST_MARKER.test(line.text) && !LIST_MARKER.test(label.text);
    if (line.level || !(listed || indentOf(line) > indentOf(label) || parts.at(-1)?.endsWith(','))) break;
    if (line.kind !== 'fence') parts.push(line.text.replace(LIST_MARKER, ''));
  }
  return readOwns(parts.join('\n').trim()).owns.filter((path) => !path.startsWith('!'));
}

/** Brigade's own entry. Nothing in `lines` can pass for a heading, a status or a stamp. */
export function stampedEntry(entry: {
  task: TaskId;
  status: WorkerStatus;
  stamp: string;
  lines: string[];
}): string {
  const { task, status, stamp, lines } = entry;
  const bullets = [`Status: ${status}`, ...lines.map(flatten).filter(Boolean), `Brigade stamp: ${stamp}`];
  return `## ${taskSubject(task)}: checked by Brigade\n${bullets.map((bullet) => `- ${bullet}\n`).join('')}`;
}

function flatten(line: string): string {
  const text = line
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .replace(/`{3,}|~{3,}/g, "'''");
  return /^(?:#|<!--)/.test(text) || STATUS.test(`- ${text}`) || STAMP.test(`- ${text}`)
    ? `Note: ${text}`
    : text;
}

export function appendEntry(text: string, entry: string): string {
  const eol = lineEnding(text);
  const start = text === '' ? '# Progress' : text;
  const ended = /[\r\n]$/.test(start) ? start : start + eol;
  const closers = scan(text).unclosed?.closers ?? [];
  const gap = closers.length === 0 && ended.endsWith(eol + eol) ? [] : [''];
  return ended + [...closers, ...gap, ...entry.trimEnd().split(/\r\n|\n|\r/), ''].join(eol);
}

/** The entry's text with new notes. Its heading, status and files stay, so that it reports the same. */
export function withNotes(entry: Entry, notes: string): string {
  const [heading = ''] = entry.text.split(/\r\n|\n|\r/, 1);
  const files = entry.files.length > 0 ? [`- Files changed: ${entry.files.map(asCodeSpan).join(', ')}`] : [];
  const own = (line: string): boolean => !/^\s*#/.test(line) && !STATUS.test(line) && !FILES.test(line);
  const lines = notes
    .split('\n')
    .filter(own)
    .map((line) => flatten(line.replace(LIST_MARKER, '')))
    .filter(Boolean);
  return [heading, `- Status: ${entry.status}`, ...files, ...lines.map((line) => `- ${line}`)].join('\n');
}

/** The file with one entry's lines replaced. */
export function replaceEntry(text: string, entry: Entry, replacement: string): string {
  const lines = text.split(/\r\n|\n|\r/);
  const length = entry.text.trimEnd().split(/\r\n|\n|\r/).length;
  return lines
    .toSpliced(entry.line - 1, length, ...replacement.trimEnd().split(/\r\n|\n|\r/))
    .join(lineEnding(text));
}
