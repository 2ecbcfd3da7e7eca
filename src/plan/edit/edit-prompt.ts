// Edits a prompt's owned files or checks. Each function returns candidate texts, the least intrusive first,
// and the caller takes the first that parses back to the intended values.
import { type Check, VERBATIM } from '../checks/find-checks';
import { asCodeSpan, splice, ticksAround } from '../markdown/inline';
import { endOf, type Line, lineEnding, LIST_MARKER, type Range, scan } from '../markdown/lines';
import type { Prompt } from '../read-prompt';

type Edit = Range & { text: string };

/** Formats paths as more items of the list or code block that `line` is in. Null if `line` is a sentence. */
function itemsLike(line: Line, paths: string[], eol: string): string | null {
  const marker = LIST_MARKER.exec(line.text)?.[0];
  if (marker) return paths.map((path) => marker + asCodeSpan(path)).join(eol);
  return line.kind === 'code' ? paths.join(eol) : null;
}

/** Writes the whole list afresh, which is the last resort: `edit-path-list.ts` changes single paths. */
export function promptsWithOwns(source: string, list: Line[], owns: string[]): string[] {
  const [first, last] = [list[0], list.at(-1)];
  if (!first || !last) return [];
  const sentence = (/^\s*/.exec(first.text)?.[0] ?? '') + owns.map(asCodeSpan).join(', ');
  const texts = [itemsLike(first, owns, lineEnding(source)) ?? sentence, sentence];
  return texts.map((text) => splice(source, [{ start: first.start, end: endOf(last), text }]));
}

export function promptsWithChecks(source: string, prompt: Prompt, checks: string[]): string[] {
  const eol = lineEnding(source);
  const swapped = prompt.checks.map((old, index): Edit => {
    const command = checks[index] ?? '';
    const written = source.slice(old.start, old.end);
    if (command === old.command) return { ...old, text: written };
    return {
      ...old,
      text: old.block.length > 0 ? (/^\s*(?:\$ )?/.exec(written)?.[0] ?? '') + command : asCodeSpan(command),
    };
  });
  const inPlace =
    swapped.length === checks.length && !checks.join('').includes('\n') ? [splice(source, swapped)] : [];

  const fenced = (info: string, body: string): string => {
    const ticks = ticksAround(body, 3);
    return `\n${ticks}${info}\n${body}\n${ticks}`;
  };
  const blocks = [fenced('sh', checks.join('\n')), checks.map((check) => fenced(VERBATIM, check)).join('')];
  const last = prompt.done.at(-1)?.lines.at(-1);
  const at = last ? endOf(last) : placeForSection(source);
  const removals = removalsOf(source, prompt.checks);
  const appended = blocks.map((block) => {
    const text = (last ? block : `\n\nDone when:${block}`).replaceAll('\n', eol);
    return splice(source, [...removals, { start: at, end: at, text }]);
  });
  return [...inPlace, ...appended];
}

/**
 * The edits that remove the old checks. In a sentence only the command is replaced. A code block is removed
 * whole, since its `cd` lines belong to its checks.
 */
function removalsOf(source: string, checks: Check[]): Edit[] {
  const blocks = new Set(checks.map((check) => check.block).filter((block) => block.length > 0));
  const wholeBlocks = [...blocks].map((block): Edit => {
    const [first, last] = [block[0] as Line, block.at(-1) as Line];
    const lineBreak = source.endsWith('\r\n', first.start) ? 2 : 1;
    return { start: Math.max(0, first.start - lineBreak), end: endOf(last), text: '' };
  });
  const inSentences = checks.filter((check) => check.block.length === 0);
  return [...wholeBlocks, ...inSentences.map((check) => ({ ...check, text: 'the check below' }))];
}

/** The offset for a new "Done when" section: before the closing instructions, or else at the end. */
function placeForSection(source: string): number {
  const { lines } = scan(source);
  const closing = lines.find(
    (line) => line.kind === 'text' && /^\W*(?:stop and|when finished)\b/i.test(line.text),
  );
  return source.slice(0, closing?.start).trimEnd().length;
}
