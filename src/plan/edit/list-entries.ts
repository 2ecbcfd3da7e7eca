// Finds where each path of a written list stands, and what belongs to it.
import type { Range } from '../markdown/lines';
import { type Token, tokensOf } from '../markdown/tokens';
import { EXCEPT, JOINER, readOwns, tidyPath } from '../read-owned-paths';

/** What stands between two separators: usually one path, with its note or remark. */
export interface Entry extends Range {
  tokens: Token[];
}

/** The entries of `text`, which begins at `offset` in its file. */
export function entriesOf(text: string, offset: number): Entry[] {
  const tokens = tokensOf(text);
  const entries: Entry[] = [];
  let open: Entry | null = null;
  let inRemark = false;
  for (const [at, token] of tokens.entries()) {
    const { kind, text: words } = token;
    // A remark has commas of its own. One ends it only before the next "path - remark".
    const isSeparator: boolean = inRemark
      ? kind === 'break' && (/[\n;]/.test(words) || (words === ',' && tokens[at + 2]?.text === '-'))
      : kind === 'break'
        ? words !== '-'
        : kind === 'word' && JOINER.test(words);
    if (isSeparator) {
      [open, inRemark] = [null, false];
      continue;
    }
    if (!inRemark && kind === 'word' && EXCEPT.test(words)) open = null;
    inRemark ||= kind === 'break' || (kind === 'word' && /[./].*:$/.test(words));
    // The stars of bold text are no tokens, but go with the path that they enclose.
    const bold = text.endsWith('**', token.start) && text.startsWith('**', token.end) ? 2 : 0;
    const placed = { ...token, start: offset + token.start - bold, end: offset + token.end + bold };
    if (!open) entries.push((open = { start: placed.start, end: placed.end, tokens: [] }));
    open.tokens.push(placed);
    open.end = placed.end;
  }
  return entries;
}

/** Whether `written` spells `path`. An exception may be written without its folder. */
function spells(written: string, path: string): boolean {
  const [given, whole] = [written.replace(/^!/, ''), path.replace(/^!/, '')];
  return given === whole || (path.startsWith('!') && whole.endsWith(`/${given}`));
}

export function mentions(text: string, path: string): boolean {
  return readOwns(text).owns.some((written) => spells(written, path));
}

/** The place of just the path's name in an entry. Without backticks, a name with spaces is several tokens. */
export function nameIn({ tokens }: Entry, path: string): Range | null {
  for (const [at, { start }] of tokens.entries()) {
    for (const length of [1, path.split(' ').length]) {
      const run = tokens.slice(at, at + length);
      const written = tidyPath(run.map(({ text }) => text).join(' '));
      if (spells(written, path)) return { start, end: run.at(-1)?.end ?? start };
    }
  }
  return null;
}
