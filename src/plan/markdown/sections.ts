// Splits a prompt into sections, which begin with a label ("Done when: …") or a heading ("## Done when").
import { indentOf, type Line, LIST_MARKER } from './lines';

type Name = 'owns' | 'done' | 'checks' | 'other';

export interface Section {
  name: Name;
  /** The line that holds the label. */
  opener: Line;
  /** What follows the label on its line, then the lines below. */
  lines: Line[];
}

const NAMES: [Name, RegExp][] = [
  [
    'owns',
    /^(?:(?:files|paths|what) (?:that )?)?you (?:own|may (?:create|edit|change|touch)(?: or \w+)?)(?: (?:only|these|the following))?(?: files| paths)?$|^(?:owns|owned|your|allowed)(?: files| paths)$|^(?:owns|owned|(?:file )?ownership|(?:files|paths) owned)$/,
  ],
  [
    'done',
    /^(?:(?:you are|you['’]re|it is|(?:this|the|your) piece is) )?(?:done|finished|complete)[ -](?:when|once|means|if)\b|^(?:done(?:[ -](?:checks?|criteria))?|definition of done|(?:acceptance|success|exit|completion)(?: criteria| checks?| tests?)?)$/,
  ],
  ['checks', /^(?:checks?(?: commands?)?|(?:how to )?verify(?: with)?|verification|validation|must pass)$/],
  [
    'other',
    /^(?:read\b|your (?:piece|task)|must (?:keep|provide|not)|keep\b|stop\b|(?:when|once|after) (?:you(?: are|['’]re)? )?(?:finish|done)|not yours|(?:you )?(?:do not|don['’]t)|out of scope|off limits|interfaces?|notes?$|hints?$|tips?$|context$|background$|constraints$|report\b|failure output|manual|optional)/,
  ],
];
/** How the labels above begin, but for the `other` ones. Outside a section, no other line is worth reading. */
const MAY_OPEN =
  /^[^a-z]*(?:file|path|what|you|own|allowed|it|th[ie]|done|finished|complet|definition|acceptance|success|exit|check|how|verif|validation|must)/i;
/** Labels that open a section even with no colon after them. */
const WITHOUT_COLON =
  /^(?:You own(?: \([^()]*\))?|(?:You are done|You['’]re done|Done) when|Stop and (?:report|ask)|When (?:you(?: are|['’]re) )?finished)(?=[\s,])/;
/** Outside a heading, a label has a mark after it, or is one of those. */
const MAY_BE_LABEL = /[:：*_–—]|You|Done when|Stop and|When /;
/** The markup before a label. */
const LEAD =
  /^\s*(?:#{1,6}\s+)?(?:(?:[-*+]|\d{1,3}[.)])\s+)?(?:\p{Extended_Pictographic}\uFE0F? )?[*_]{0,2}/u;
const LABEL =
  /^(\p{L}(?:[\p{L}'’ ,/-]|\([^()]{0,120}\)){1,70}?)(?:[*_]{0,2} ?(?::|：)[*_]{0,2}|(?:\*\*|__)(?: [-–—](?= ))?| [–—](?= )|[ #]*$)/u;
/** The start of a line that continues the section above it, such as "Also …" or "Lint: …". */
const CONTINUES_SECTION =
  /^[\s*]*(?:also|and|then|plus|both|all|each|these|finally|in addition|run|expect\w*|(?:\w+ )?(?:tests?|lint|build|types?|typecheck|format|commands?|output))\b/i;

export function sectionsOf(lines: Line[]): Section[] {
  const sections: Section[] = [];
  let open: Section | null = null;
  for (const line of lines) {
    if (!open && (line.kind !== 'text' || !MAY_OPEN.test(line.text))) continue;
    const label = labelOf(line);
    if (
      label?.name &&
      !(label.name === 'other' && open && isNested(line, open)) &&
      !(label.name === 'checks' && isInside(line, open))
    ) {
      const { number, kind, fence } = line;
      const rest = {
        text: line.text.slice(label.end),
        number,
        start: line.start + label.end,
        kind,
        level: 0,
        fence,
      };
      open = label.name === 'other' ? null : { name: label.name, opener: line, lines: [rest] };
      if (open) sections.push(open);
    } else if (open && (isNested(line, open) || !ends(open, line, label !== null))) open.lines.push(line);
    else open = null;
  }
  for (const { lines: own } of sections) {
    own.length = Math.max(
      1,
      own.findLastIndex((line) => line.kind !== 'blank' && line.kind !== 'hidden') + 1,
    );
  }
  return sections;
}

type Label = { name: Name | null; end: number } | null;

/** A cache of parsed headings, since a job's prompts share most of theirs. */
const headings = new Map<string, Label>();
const MOST_HEADINGS = 200;

function labelOf(line: Line): Label {
  if (line.kind !== 'text') return null;
  if (!line.level) return MAY_BE_LABEL.test(line.text) ? readLabel(line) : null;
  let label = headings.get(line.text);
  if (label === undefined) {
    if (headings.size > MOST_HEADINGS) headings.clear();
    headings.set(line.text, (label = readLabel(line)));
  }
  return label;
}

function readLabel(line: Line): Label {
  const lead = LEAD.exec(line.text)?.[0] ?? '';
  const text = line.text.slice(lead.length, lead.length + 300);
  const found = LABEL.exec(text);
  const loose = WITHOUT_COLON.exec(text)?.[0];
  if (!found && !loose) return null;
  const words = (found?.[1] ?? '')
    .replace(/\([^()]*\)/g, '')
    .replace(/ +/g, ' ')
    .trim()
    .toLowerCase();
  const marked = line.level > 0 || /[:：*_–—]/.test(found?.[0] ?? '');
  const name = NAMES.find((each) => each[1].test(words))?.[0] ?? null;
  if (loose && !(found && name && (marked || words === loose.toLowerCase()))) {
    return {
      name: loose.includes('own') ? 'owns' : /done when/i.test(loose) ? 'done' : 'other',
      end: lead.length + loose.length,
    };
  }
  if (!found || !(marked || loose)) return null;
  // A wrapped line may begin with any word, so an unknown label counts only if it is capitalised.
  if (!line.level && /^\p{Ll}/u.test(text) && name === null) return null;
  return { name, end: lead.length + found[0].length };
}

/** Whether a line is a list item or an indented line that belongs to the section's label. */
function isNested(line: Line, { opener }: Section): boolean {
  if (line.level || line.kind !== 'text') return false;
  return indentOf(line) > indentOf(opener) || (LIST_MARKER.test(line.text) && !LIST_MARKER.test(opener.text));
}

function isInside(line: Line, open: Section | null): boolean {
  return open?.name === 'done' && (!line.level || (open.opener.level > 0 && line.level > open.opener.level));
}

function ends({ opener, lines }: Section, line: Line, labelled: boolean): boolean {
  if (line.level) return !opener.level || line.level <= opener.level;
  if (opener.level || line.kind !== 'text') return false;
  if (LIST_MARKER.test(line.text)) return true;
  if (CONTINUES_SECTION.test(line.text)) return false;
  const previous = lines.findLast((own) => own.text.trim() !== '');
  if (!previous) return false;
  if (labelled && /^[\s*_]*\p{Lu}/u.test(line.text)) return true;
  return lines.at(-1)?.kind === 'blank' && !previous.text.trimEnd().endsWith(':');
}
