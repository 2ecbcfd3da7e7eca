/** Indentation, then any bullets, numbers, tick boxes and heading marks. */
const MARKERS = /^[ \t]*(?:(?:[-*+•]|\d{1,9}[.)]|\[[ xX]\]|#{1,6})[ \t]+){0,6}/;
const FENCE = /^(?:`{3,}|~{3,})/;
const CODE_INDENT = 4;

/**
 * The writer's own paragraphs, list items and headings, without their markers. Code blocks and block
 * quotes are left out. Looser than CommonMark, because notes often skip the blank line before a block.
 */
export function paragraphsOf(text: string): string[] {
  const paragraphs: string[][] = [];
  let open: string[] | null = null;
  let fence: Fence | null = null;
  // Where the text of the current list item starts: code inside an item is indented from there.
  let margin = 0;

  for (const line of text.split(/\r\n?|\n/)) {
    if (fence) {
      if (closes(fence, line)) fence = null;
      continue;
    }
    const markers = MARKERS.exec(line)?.[0] ?? '';
    const body = line.slice(markers.length).trim();
    const marker = markers.trim();
    if (!body) {
      open = null;
      continue;
    }

    const indent = indentOf(line);
    fence = fenceOpenedBy(body, widthOf(markers));
    const continues = open !== null && (marker !== '' || !open.at(-1)?.endsWith(':'));
    const isCode = indent >= margin + CODE_INDENT && !continues;
    if (fence || isCode || body.startsWith('>')) {
      open = null;
      continue;
    }

    const isHeading = marker.endsWith('#');
    if (marker || !open) {
      margin = marker && !isHeading ? widthOf(markers) : Math.min(margin, indent);
      open = [];
      paragraphs.push(open);
    }
    open.push(body);
    if (isHeading) open = null;
  }
  return paragraphs.map((lines) => lines.join('\n'));
}

interface Fence {
  marks: string;
  indent: number;
}

function fenceOpenedBy(body: string, indent: number): Fence | null {
  const marks = FENCE.exec(body)?.[0];
  if (!marks) return null;
  const isSpan = marks.startsWith('`') && body.includes('`', marks.length);
  return isSpan ? null : { marks, indent };
}

function closes(fence: Fence, line: string): boolean {
  const body = line.trim();
  return (
    body.startsWith(fence.marks) &&
    FENCE.exec(body)?.[0] === body &&
    indentOf(line) < fence.indent + CODE_INDENT
  );
}

const widthOf = (text: string): number => text.replaceAll('\t', '    ').length;
const indentOf = (line: string): number => widthOf(line.slice(0, line.length - line.trimStart().length));
