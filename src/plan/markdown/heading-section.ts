// Finds the part of a text that stands under a heading, and the items of its list.
import { plain } from './inline';
import { indentOf, type Line, LIST_MARKER } from './lines';

const LONE_LABEL = /^(?:\*\*[^*]{1,60}\*\*:?|\p{Lu}[\p{L} ]{1,40}:)\s*$/u;

/** A heading, or a line that holds only a label, such as "**Summary**" or "Requirements:". */
function isTitle({ kind, level, text }: Line): boolean {
  if (kind !== 'text') return false;
  const last = text.trimEnd().at(-1);
  return level > 0 || ((last === ':' || last === '*') && LONE_LABEL.test(text));
}

/** Each section whose title has this name, as its title and the lines up to the next one of its rank. */
export function sectionsNamed(lines: Line[], name: RegExp): Line[][] {
  const sections: Line[][] = [];
  let open: Line[] | null = null;
  for (const line of lines) {
    if (isTitle(line)) {
      const rank: number = open?.[0]?.level ?? 0;
      if (!rank || (line.level > 0 && line.level <= rank)) open = null;
      if (!open && name.test(plain(line.text).replace(/:$/, ''))) sections.push((open = []));
    }
    open?.push(line);
  }
  return sections;
}

/** The items of a list, each with the wrapped lines, nested items and code that belong to it. */
export function listItems(lines: Line[]): Line[][] {
  const items: Line[][] = [];
  let open: Line[] | null = null;
  for (const line of lines.filter(({ kind }) => kind !== 'blank' && kind !== 'hidden')) {
    const [first, last]: (Line | undefined)[] = [open?.[0], open?.at(-1)];
    const isNested = first !== undefined && indentOf(line) > indentOf(first);
    const startsItem = !line.fence && LIST_MARKER.test(line.text);
    const wraps = last?.number === line.number - 1 && !line.level && !/^\W*(?:\||verdict\b)/i.test(line.text);
    if (startsItem && !isNested) items.push((open = []));
    else if (!isNested && !wraps) open = null;
    open?.push(line);
  }
  return items;
}

/** An item's text on one line, without list markers. */
export const itemText = (item: Line[]): string =>
  item.flatMap(({ kind, text }) => (kind === 'fence' ? [] : text.replace(LIST_MARKER, '').trim())).join(' ');
