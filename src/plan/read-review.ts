import type { Answer, Verdict } from '../model/job';
import { type Model, modelNamed } from '../model/models';
import { plain } from './markdown/inline';
import { contentOf, indentOf, type Line, scan, textOf } from './markdown/lines';
import { defectsIn } from './read-defects';

/** Parses a reviewer's answer: its verdict, its defects, and the prompt and model for the fix. */
export function readAnswer(file: string, text: string): Answer {
  const { lines } = scan(text);
  const filled = lines.filter((line) => line.kind !== 'blank');
  const verdicts = filled.map((line, index) => verdictOn(line, filled[index - 1]));
  const at = verdicts.findLastIndex((verdict) => verdict !== null);
  const verdict = verdicts[at] ?? null;
  if (verdict !== 'DEFECTS') {
    return { file, text, verdict, defects: verdict ? [] : defectsIn(lines), fixPrompt: null, fixModel: null };
  }
  const fixPrompt = fixPromptIn(lines, filled[at]?.number ?? 0);
  return { file, text, verdict, defects: defectsIn(lines), fixPrompt, fixModel: fixModelIn(lines) };
}

/** The verdict on a line that holds nothing else, or null. "Verdict" may be a heading on the line `above`. */
function verdictOn(line: Line, above: Line | undefined): Verdict | null {
  if (line.kind !== 'text' || line.text.length > 80 || indentOf(line) > 3) return null;
  const words = (text: string): string =>
    text
      .replace(/[*_#✅❌⚠]|\uFE0F/gu, '')
      .replace(/\s+/g, ' ')
      .trim();
  const title =
    above?.kind === 'text' && /^(?:final )?verdict:?$/i.test(words(above.text)) ? 'verdict: ' : '';
  const own = words(line.text);
  const word = /^(?:final )?verdict ?[:–—-] ?(clean|defects)[.!]?$/i.exec(
    /^verdict/i.test(own) ? own : title + own,
  )?.[1];
  if (!word || /^\s*\* /.test(line.text)) return null;
  return word.toUpperCase() === 'CLEAN' ? 'CLEAN' : 'DEFECTS';
}

function fixPromptIn(lines: Line[], verdictLine: number): string | null {
  const title = lines.findLast(
    (line) =>
      line.kind === 'text' && /^(?:[\w-]+ ){0,3}fix prompt(?: \([^()]*\))?:?$/i.test(plain(line.text)),
  );
  const below = lines.filter(({ number }) => number > (title?.number ?? verdictLine));
  const fence = below.find(
    (line) => line.fence && !/^\s*(?:fix with|claude )/i.test(line.fence.body[0]?.text ?? ''),
  )?.fence;
  if (fence)
    return (
      contentOf(fence)
        .replace(/\nFix with:[^\n]*$/i, '')
        .trim() || null
    );
  if (!title) return null;
  const end = below.findIndex((line) => line.level > 0 || /^\W*(?:fix with|verdict)/i.test(line.text));
  return textOf(end < 0 ? below : below.slice(0, end)).replace(/^> ?/gm, '') || null;
}

function fixModelIn(lines: Line[]): Model | null {
  const at = lines.findLastIndex((line) => /\bfix with\b/i.test(line.text) && !/^\s*>/.test(line.text));
  if (at < 0) return null;
  const text = plain(textOf(lines.slice(at, at + 4)));
  const flag = /--model[ =](<[^<>]*>|\S+)/.exec(text)?.[1];
  return modelNamed(flag ?? lines[at]?.text ?? '');
}
