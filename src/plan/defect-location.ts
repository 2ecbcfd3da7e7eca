// Extracts the file and line from the text of a defect in a review.
import type { Defect } from '../model/job';
import { tidyPath } from './read-owned-paths';

const LINES = String.raw`~?L?(\d{1,7})(?:(?:[-–:]|, ?)L?\d{1,7}){0,20}`;
const SUFFIX = String.raw`(?::|#(?=L)|\((?=\d+[,)])|,? (?:at |on |around |near )?\(?(?:lines? |L(?=\d)))${LINES}\)?`;
const BARE = String.raw`(?<![^\s*([,"'])[\p{L}\d_./\\@~$+-][\p{L}\d_./\\@~$+()[\]-]{0,300}?`;
/** A path in backticks with its line inside or after them, or a bare one. */
const LOCATED = new RegExp(
  [
    `\`([^\`\\n]{1,300}?)${SUFFIX}\``,
    `\`([^\`\\n]{1,300})\`\\*{0,2}${SUFFIX}`,
    `(${BARE})\\*{0,2}${SUFFIX}`,
  ].join('|'),
  'giu',
);
const LINE_FIRST = /\blines? (\d{1,7})(?:[-–]\d{1,7})? (?:of|in) (?:`([^`\n]{1,300})`|([^\s,;:`]{1,300}\w))/i;
const FILE_ONLY = /^[*[]{0,3}(?:`([^`\n]{1,300})`|([^\s:`*]{1,300}\w))/;
const EXTENSION =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|cs|c|h|cpp|php|swift|exs?|sh|ps1|sql|mdx?|json|ya?ml|toml|html|s?css|vue|svelte|tf|txt|xml|lock)$/i;
/** How many characters of a defect are searched. A file that is named later is not the defect's location. */
const SEARCH_LENGTH = 1500;

/** Finds the first file and line that a defect names. A location that only prefixes the text is cut off. */
export function locate(text: string): Defect {
  const head = text.slice(0, SEARCH_LENGTH);
  for (const found of head.matchAll(LOCATED)) {
    const [path = '', line] = found.slice(1).filter((group) => group !== undefined);
    if (!isFile(path)) continue;
    return {
      file: tidyPath(path),
      line: Number(line) || null,
      text: withoutLeadingLocation(text, found.index, found[0].length),
    };
  }
  const [, line, ...names] = LINE_FIRST.exec(head) ?? [];
  if (line && isFile(names.join('')))
    return { file: tidyPath(names.join('')), line: Number(line) || null, text };
  const lead = FILE_ONLY.exec(head);
  const path = lead?.slice(1).join('') ?? '';
  if (!lead || !isFile(path) || !(EXTENSION.test(path) || /\/.*\.\w+$/.test(path)))
    return { file: null, line: null, text };
  return { file: tidyPath(path), line: null, text: withoutLeadingLocation(text, 0, lead[0].length) };
}

/** Whether the text is a file's path, and not a time, a host name or a function call. */
function isFile(path: string): boolean {
  if (/^\/\/|:\/\/|\.(?:com|org|net|io|local)$/.test(path) || / -|\(\)/.test(path)) return false;
  return /\.[a-z]\w{0,11}$|[/\\][\w.-]*[a-z][\w.-]*$|^(?:[A-Z]\w*file|LICENSE|README)$/i.test(path);
}

/** Cuts a leading location from "`a.py:3` — leaks". In "a.py line 3 leaks" it is the subject, and stays. */
function withoutLeadingLocation(text: string, start: number, length: number): string {
  const before = text.slice(0, start);
  if (!/^[*[]*$/.test(before)) return text;
  const after = text.slice(start + length).replace(/^\]\([^()]*\)/, '');
  const rest = /^(\*{0,2}) ?(\([^()]{1,40}\))? ?(?:[:–—]|-\s|\n| (?=[A-Z][a-z]))(\*\*(?=\s))?\s*(.+)$/s.exec(
    after,
  );
  if (!rest) return text;
  const [, closed, note, closedLate, words] = rest;
  const stillBold = before.includes('**') && !closed && !closedLate;
  return `${stillBold ? '**' : ''}${note ? `${note} ` : ''}${words}`;
}
