// Extracts the list of defects from a reviewer's free-form Markdown answer.
import type { Defect } from '../model/job';
import { locate } from './defect-location';
import { plain } from './markdown/inline';
import { indentOf, type Line, LIST_MARKER } from './markdown/lines';
import { cellsOf, isDivider } from './markdown/table';

/** What the heading above an item says that it is: a defect, something else, or unknown. */
type Topic = 'defects' | 'other' | 'unknown';

interface Item {
  topic: Topic;
  form: 'titled' | 'numbered' | 'bullet' | 'paragraph';
  indent: number;
  lines: string[];
}

const OTHER =
  /\b(?:holds?|good|fine|ok|correct|works?|well|strengths?|checked|verified|confirmed|pass(?:es|ed)?|ran|commands|summary of changes|scope|fix prompt|suggestions?|observations?|notes?|non-blocking|(?:no|not(?: an?)?|non)[ -](?:defect|issue|problem|bug)s?)\b/i;
const DEFECTS =
  /\b(?:defects?|findings?|issues?|problems?|bugs?|blockers?|blocking|critical|major|minor|must fix|wrong)\b/i;
const NUMBERED_TITLE =
  /^(?:#{1,6} +\**|\*\*|(?=defect|finding|issue))(?:(?:defect|finding|issue) #?\d{1,3}\b[.):]?|D?\d{1,3}[.):])[ –—-]*/i;

export function defectsIn(lines: Line[]): Defect[] {
  const items = itemsIn(lines).filter((item) => item.topic !== 'other');
  const defectOf = (item: Item): Defect => locate(item.lines.join('\n').trim());
  const listed = items.filter((item) => item.form !== 'paragraph');
  const choices = [
    listed.filter((item) => item.topic === 'defects'),
    listed.filter((item) => item.form !== 'bullet'),
    listed,
    items.filter((item) => defectOf(item).line !== null),
    items.filter((item) => item.topic === 'defects'),
  ];
  return (choices.find((choice) => choice.length > 0) ?? []).map(defectOf);
}

function itemsIn(lines: Line[]): Item[] {
  const items: Item[] = [];
  let section: { topic: Topic; level: number } = { topic: 'unknown', level: 0 };
  let open: Item | null = null;
  let gap = true;
  const add = (form: Item['form'], line: Line, text: string): Item => {
    const item = { topic: section.topic, form, indent: indentOf(line), lines: [text] };
    items.push(item);
    return item;
  };
  for (const [index, line] of lines.entries()) {
    const afterGap: boolean = gap;
    gap = line.kind === 'blank' || line.kind === 'hidden';
    if (gap) continue;
    const text = line.text.trim();
    const marker = LIST_MARKER.exec(line.text)?.[0];
    const numbered = line.fence ? undefined : NUMBERED_TITLE.exec(line.text)?.[0];
    if (line.fence || (open && indentOf(line) > open.indent + 1)) {
      if (open && (open.form === 'titled' || indentOf(line) > open.indent || !afterGap))
        open.lines.push(line.text);
      else open = null;
    } else if (/^[\W_]*(?:(?:final )?verdict|fix with)\b/i.test(text) || text.startsWith('>')) {
      open = null;
      if (/verdict/i.test(text)) section = { topic: 'unknown', level: 0 };
    } else if (numbered) {
      const rest = line.text.slice(numbered.length);
      open = add('titled', line, numbered.includes('**') ? rest.replace('**', '') : rest);
    } else if (
      !marker &&
      isTitle(line, text) &&
      !(open?.form === 'titled' && !line.level && topicOf(text) === 'unknown')
    ) {
      const within = section.topic === 'defects' && (line.level || 7) > section.level;
      const topic = topicOf(text);
      if (within && topic === 'unknown' && line.level && locate(text).file) {
        open = add('titled', line, text.replace(/^#+ /, ''));
        continue;
      }
      open = null;
      if (!within || topic === 'other')
        section = { topic: line.level === 1 ? 'unknown' : topic, level: line.level || 7 };
    } else if (open?.form === 'titled' || (open && !marker && !afterGap && !text.startsWith('|')))
      open.lines.push(line.text);
    else if (marker) {
      const aside =
        !/\d/.test(marker) &&
        afterGap &&
        open?.form === 'paragraph' &&
        topicOf(open.lines.join(' ')) === 'other';
      if (aside && section.topic !== 'defects') section = { topic: 'other', level: 7 };
      open = add(/\d/.test(marker) ? 'numbered' : 'bullet', line, line.text.slice(marker.length));
    } else if (text.startsWith('|')) {
      if (!isDivider(line) && !isDivider(lines[index + 1])) add('bullet', line, rowText(line));
      open = null;
    } else open = add('paragraph', line, text);
  }
  return items;
}

function isTitle(line: Line, text: string): boolean {
  return (
    line.level > 0 ||
    /^\*\*[^*]{1,80}\*\*:?$|^(?:defects|findings)$/i.test(text) ||
    /:\*{0,2}$/.test(text.slice(-3))
  );
}

/** What a heading or introduction announces. Only its last sentence counts, as that introduces the list. */
function topicOf(title: string): Topic {
  const text = plain(title).split('. ').at(-1) ?? '';
  const [other, defects] = [OTHER.exec(text), DEFECTS.exec(text)];
  if (defects && !(other && /^(?:no|non|not)\b/i.test(other[0]))) return 'defects';
  return other ? 'other' : 'unknown';
}

function rowText(line: Line): string {
  const cells = cellsOf(line, true).map((cell) => cell.text);
  const joined = cells.filter((cell, index) => cell && !(index === 0 && /^\d+$/.test(cell))).join(' — ');
  return joined.replace(/(\.\w+`?) — (\d+(?:-\d+)?) — /, '$1 line $2 — ');
}
