// Finds the check commands in a stretch of Markdown: in sentences, code fences and indented blocks.
import { contentOf, endOf, type Fence, indentOf, type Line, LIST_MARKER } from '../markdown/lines';
import { type Claim, claimsIn, introducesNonChecks, saysItFails } from './must-pass-phrases';
import { type Command, commandsIn } from './split-script';

export interface Check extends Claim {
  line: number;
  /** The lines of the code block that holds the check, fences included. Empty for a check in a sentence. */
  block: Line[];
}

/** The info string of a code fence that holds one check, to be taken exactly as it is written. */
export const VERBATIM = 'sh verbatim';
const SHELL = /^(?:sh|bash|zsh|fish|shell|powershell|pwsh|ps1?|bat|batch|cmd)(?:\s|$)/;
const UNMARKED = /^(?:|text|txt|plain|plaintext|console|terminal|shell-?session|sh-session)$/;

interface Block {
  kind: 'prose' | 'fence' | 'indented';
  lines: Line[];
}

/** The commands that `lines` say must pass, in order. Doubtful ones are included with the kind `unclear`. */
export function checksIn(source: string, lines: Line[]): Check[] {
  const blocks = blocksOf(lines);
  const checks: Check[] = [];
  /** The line that introduces what follows, as in "These must fail:". */
  let intro: { indent: number; listed: boolean; heading: boolean; disowns: boolean } | null = null;
  blocks.forEach(({ kind, lines: own }, index) => {
    const first = own[0] as Line;
    if (kind !== 'prose') {
      const exact = first.fence?.info === VERBATIM;
      if (exact || !(intro?.disowns || saysBlockAboveFails(blocks[index + 1]))) {
        for (const check of blockChecks(own, first.fence)) checks.push(check);
      }
      if (!intro?.heading) intro = null;
      return;
    }
    const marker = LIST_MARKER.exec(first.text)?.[0] ?? '';
    const beneath = intro?.heading
      ? !first.level
      : marker && (!intro?.listed || indentOf(first) > intro.indent);
    if (!beneath) intro = null;
    if (intro?.disowns) return;
    const start = first.start + marker.length;
    const text = source.slice(start, endOf(own.at(-1) as Line));
    let at = 0;
    for (const claim of claimsIn(text.trimEnd())) {
      while ((own[at + 1]?.start ?? Infinity) <= start + claim.start) at++;
      const line = own[at]?.number ?? first.number;
      checks.push({ ...claim, start: start + claim.start, end: start + claim.end, line, block: [] });
    }
    if (first.level || /:[*\s]{0,9}$/.test(text.slice(-10))) {
      intro = {
        indent: indentOf(first),
        listed: marker !== '',
        heading: first.level > 0,
        disowns: introducesNonChecks(text),
      };
    }
  });
  return checks;
}

/** Whether the text under a code block says that the block fails, as in "This must exit with 2." */
function saysBlockAboveFails(next: Block | undefined): boolean {
  const text = next?.kind === 'prose' ? (next.lines[0]?.text.trim().slice(0, 300) ?? '') : '';
  return /^(?:this|that|it|which|must|should|fails|exits)\b[^:]*$/i.test(text) && saysItFails(text);
}

function blockChecks(block: Line[], fence: Fence | null): Check[] {
  const told = ({ command, start, end }: Command): Check => ({
    kind: 'told',
    line: block[0]?.number ?? 1,
    block,
    command,
    start,
    end,
  });
  if (fence?.info === VERBATIM) {
    const [first, last, command] = [fence.body[0], fence.body.at(-1), contentOf(fence).trim()];
    return first && last && command ? [told({ command, start: first.start, end: endOf(last) })] : [];
  }
  const trusted = SHELL.test(fence?.info ?? '');
  if (!trusted && !UNMARKED.test(fence?.info ?? '')) return [];
  return commandsIn(fence?.body ?? block, trusted).map(told);
}

function blocksOf(lines: Line[]): Block[] {
  const blocks: Block[] = [];
  let gap = true;
  for (const line of lines) {
    const open = gap ? undefined : blocks.at(-1);
    gap = line.kind === 'hidden' || (!line.fence && line.text.trim() === '');
    if (gap) continue;
    const kind = line.fence
      ? 'fence'
      : line !== lines[0] && isIndentedCode(line, open)
        ? 'indented'
        : 'prose';
    const first = open?.lines[0];
    const joins = open?.kind === kind && first?.fence === line.fence;
    if (joins && !(kind === 'prose' && (isItem(line) || first.level || startsUnmarkedItem(open, line))))
      open.lines.push(line);
    else blocks.push({ kind, lines: [line] });
  }
  return blocks;
}

function isItem(line: Line): boolean {
  return LIST_MARKER.test(line.text) || line.level > 0 || /^\s*\|/.test(line.text);
}

/** Whether a line is indented code, and not an indented or wrapped sentence. */
function isIndentedCode(line: Line, open: Block | undefined): boolean {
  const introduced = open?.kind !== 'prose' || open.lines.at(-1)?.text.trimEnd().endsWith(':') === true;
  return (
    introduced && !isItem(line) && indentOf(line) >= 2 && !/`| pass(?:es)?\b| succeeds\b/.test(line.text)
  );
}

/** Whether a line starts a new item in a list of commands without bullets, and is no wrapped sentence. */
function startsUnmarkedItem({ lines }: Block, line: Line): boolean {
  const above = lines.at(-1)?.text.trimEnd() ?? '';
  if (above.split('`').length % 2 === 0) return false;
  return /^\s*\$ /.test(line.text) || (/^\s*`/.test(line.text) && /(?:`|passes|succeeds|[.:])$/.test(above));
}
