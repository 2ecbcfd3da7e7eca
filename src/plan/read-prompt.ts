import { onlyShows } from './checks/command-shape';
import { type Check, checksIn } from './checks/find-checks';
import { listItems } from './markdown/heading-section';
import { indentOf, type Line, LIST_MARKER, scan, textOf } from './markdown/lines';
import { type Section, sectionsOf } from './markdown/sections';
import { goalIn } from './read-goal';
import { continuesList, readOwns } from './read-owned-paths';
import { requirementsSection } from './read-requirements';

/** What a piece's prompt says, and where. */
export interface Prompt {
  /** Null when the prompt does not list its files. */
  owned: { owns: string[]; opener: Line; lines: Line[] } | null;
  done: Section[];
  doneWhen: string;
  checks: Check[];
  /** Commands that the prompt mentions without saying whether they must pass. */
  unclear: Check[];
}

export function readPrompt(source: string): Prompt {
  const sections = sectionsOf(scan(source).lines);
  const read = sections
    .filter(({ name }) => name !== 'owns')
    .map((section) => ({ section, found: checksIn(source, section.lines) }));
  const stated = read.some(({ section, found }) => section.name === 'done' && found.some(isCheck));
  const prompt: Prompt = { owned: ownedIn(sections), done: [], doneWhen: '', checks: [], unclear: [] };
  for (const { section, found } of read) {
    // "Check:" may be a step of the work, so it counts only as a heading or when nothing else gives a check.
    if (section.name === 'checks' && (!found.some(isCheck) || (stated && !section.opener.level))) continue;
    prompt.doneWhen += (prompt.done.length > 0 ? '\n\n' : '') + textOf(section.lines);
    prompt.done.push(section);
    for (const check of found) (isCheck(check) ? prompt.checks : prompt.unclear).push(check);
  }
  return prompt;
}

function isCheck(check: Check): boolean {
  return check.kind !== 'unclear';
}

export function commandsOf(checks: Check[]): string[] {
  return [...new Set(checks.map((check) => check.command))];
}

/** The commands that a review's prompt says to run, except those that only display, such as `git diff`. */
export function reviewChecks(source: string): string[] {
  const { lines } = scan(source);
  // Hide the quoted goal: commands in it are not instructions to the reviewer.
  const goal = new Set(
    goalIn(lines)
      .split('\n')
      .map((text) => text.trim()),
  );
  // A requirement's command is for the reviewer to judge, and may be meant to fail.
  const required = new Set(listItems(requirementsSection(lines)).flat());
  const own = lines.map((line): Line =>
    line.text.startsWith('>') || required.has(line) || (line.kind === 'text' && goal.has(line.text.trim()))
      ? { ...line, kind: 'hidden' }
      : line,
  );
  const listed = new Set(readPrompt(source).checks.map((check) => check.start));
  const told = checksIn(source, own).filter(({ kind, start }) => kind === 'told' || listed.has(start));
  return commandsOf(told).filter((command) => !onlyShows(command) && !command.startsWith('claude '));
}

function ownedIn(sections: Section[]): Prompt['owned'] {
  for (const { name, opener, lines: all } of sections) {
    if (name !== 'owns') continue;
    const { lines, text } = listIn(all);
    const { owns } = readOwns(text);
    if (owns.length > 0) return { owns, opener, lines };
  }
  return null;
}

/** The lines that list paths, up to the first sentence after them, and their text with wraps rejoined. */
function listIn(section: Line[]): { lines: Line[]; text: string } {
  const lines: Line[] = [];
  const parts: string[] = [];
  let above: Line | undefined;
  let brackets = 0;
  for (const line of section) {
    const marker = LIST_MARKER.exec(line.text)?.[0] ?? '';
    const text = line.text.slice(marker.length).trim();
    if (text === '' || line.kind === 'fence' || line.kind === 'hidden') continue;
    const item = marker !== '' || line.kind === 'code';
    const last = parts.at(-1) ?? '';
    const wrapped =
      !item &&
      above?.number === line.number - 1 &&
      (brackets > 0 ||
        /(?:,|\b(?:and|except|under|in))$/.test(last) ||
        /^(?:and|except|\()/.test(text) ||
        (LIST_MARKER.test(above.text) && indentOf(line) > indentOf(above)));
    if (!item && !wrapped && line !== section[0] && !continuesList(text)) {
      if (lines.length > 0 && !last.endsWith(':')) break;
      if (text.endsWith(':') || !/[`/]/.test(text)) continue;
    }
    parts.push(wrapped ? ' ' : '\n', text);
    if (/[()]/.test(text)) brackets += text.split('(').length - text.split(')').length;
    lines.push(line);
    above = line;
  }
  return { lines, text: parts.join('').trim() };
}
