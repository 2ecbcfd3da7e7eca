// Parses a free-form list of owned files, such as "src/api/** except a.ts", into path patterns.
import { expandBraces, matcher } from '../model/path-patterns';
import { isNothing } from './cell-values';
import { type Token, tokensOf } from './markdown/tokens';

export interface Owns {
  /** The owned path patterns. One that starts with `!` is an exception. */
  owns: string[];
  /** Parts of the list that may mean files, but do not say which. */
  unclear: string[];
}

export const EXCEPT =
  /^(?:except|excepting|excluding|excl|exclude[sd]?|but|not|minus|without|save|apart|other|besides):?$/i;
export const JOINER = /^(?:and|or|plus|also|&|\+|→|->|=>)$/i;
const FORBIDDING = /^(?:do|don['’]t|never|leave|nothing|no|read|read-only|readonly|see|must|cannot):?$/i;
/** Words beside a path that do not change its meaning, as in "all files under src/". */
const FILLER =
  /^(?:everything|anything|all|any|every|each|files?|under|in|inside|within|below|of|for|from|than|the|a|an|its|their|this|these|only|just|new|stubs?|whole|entire|folder|director(?:y|ies)|dir|create[sd]?|edit(?:s|ed)?|add(?:s|ed)?|modif(?:y|ies|ied)|update[sd]?|delete[sd]?|remove[sd]?|rename[sd]?|moved?|existing|root|tests?|you|may|own|etc|is|to|with)$/i;
const MAX_NOTE_DEPTH = 2;
/** A fast path for the usual list, which is only simple paths in backticks and needs no tokenising. */
const PLAIN_LIST =
  /^(?:`(?=[\w-]*[./])(?!n\/a`)\w[\w.-]*(?:\/\w[\w.-]*)*(?:\/(?:\*\*)?)?`(?:, |\n|$)){1,100}(?<=`)$/i;

/** Reads a plan's cell or a prompt's list of owned files. */
export function readOwns(text: string, depth = 0, before: string[] = []): Owns {
  if (PLAIN_LIST.test(text))
    return { owns: before.concat(text.slice(1, -1).split(/`[, \n]+`/)), unclear: [] };
  const result: Owns = { owns: [...before], unclear: [] };
  if (isNothing(text.replaceAll(/[*_]/g, '')) && !/^[*.]+$/.test(text)) return result;
  // "src/: a.ts, b.ts" may mean the folder or only those two.
  if (/\/`?: `?[\w-]{1,99}\.\w/.test(text)) result.unclear.push(text);
  // `next`: the next path is an exception. `maybe`: the last one was, and the owned paths may have resumed.
  let except: 'no' | 'next' | 'maybe' = 'no';
  let relative = false;
  for (const { tokens, after } of itemsOf(tokensOf(text))) {
    if (except === 'maybe' && (after === ';' || after === '.')) except = 'no';
    const opensExceptions = tokens[0]?.kind === 'word' && EXCEPT.test(tokens[0].text);
    if (opensExceptions) except = 'next';
    const notes = tokens.filter((token) => token.kind === 'note').map((token) => token.text);
    if (notes.some((note) => /^\W*(?:read[ -]?only|do not (?:edit|touch|change))\b/i.test(note))) continue;

    const words = tokens.slice(opensExceptions ? 1 : 0).filter((token) => token.kind !== 'note');
    const mayBeBare = after !== 'and' || except === 'next';
    for (const path of pathsIn(words, mayBeBare, result.unclear).flatMap(tidyPaths)) {
      const certain = except === 'next' || (except === 'maybe' && depth > 0);
      if (path.startsWith('!') || except === 'no') result.owns.push(path);
      else if (certain || isWithin(path, result.owns) || (after === 'and' && !path.includes('/'))) {
        const exception = resolveException(path, result.owns);
        relative = exception !== path;
        result.owns.push(`!${exception}`);
        except = 'maybe';
      } else {
        // After "src/** except a.ts", a bare "b.ts" could lie in src/ or at the root.
        if (relative && !path.includes('/')) result.unclear.push(path);
        result.owns.push(path);
        except = 'no';
      }
    }
    for (const note of depth < MAX_NOTE_DEPTH ? notes : []) {
      const start =
        /(?:^|[,;] |^(?:all|everything) )((?:\+|(?:plus|except|excl(?:uding)?|but|not|minus|without|other than|apart from)\b).*)/is.exec(
          note,
        )?.[1];
      // "(not the CLI part)" is a remark; "(except tests)" names a folder.
      if (!start || (/^(?:but|not|without)/i.test(start) && !/[`/]|\.\w/.test(start))) continue;
      const inner = readOwns(start, depth + 1, result.owns.slice(-MAX_LOOKAROUND));
      result.owns.push(...inner.owns.slice(Math.min(MAX_LOOKAROUND, result.owns.length)));
      result.unclear.push(...inner.unclear);
    }
  }
  return result;
}

/** How many earlier paths an exception is compared with, which keeps a huge list linear. */
const MAX_LOOKAROUND = 20;

interface Item {
  tokens: Token[];
  /** The separator that comes before the item. */
  after: string;
}

/** Groups the tokens into list items. Drops remarks, and sentences such as "do not edit x". */
function itemsOf(tokens: Token[]): Item[] {
  const items: Item[] = [];
  let item: Item = { tokens: [], after: '' };
  let skipping = false;
  const begin = (after: string, first: Token[] = []): void => {
    if (item.tokens.length > 0) items.push(item);
    item = { tokens: first, after };
  };
  tokens.forEach((token, index) => {
    const { kind, text } = token;
    const [next, then] = [tokens[index + 1], tokens[index + 2]];
    if (kind === 'break') {
      const remarked = text === ',' && next !== undefined && isPathLike(next.text) && then?.text === '-';
      if (text === '\n' || text === ';' || remarked) skipping = false;
      else if (text === '.') skipping = !(next?.kind === 'word' && /^(?:also|plus|except)$/i.test(next.text));
      else if (text === '-' && item.tokens.some((own) => own.kind === 'quoted' || isPathLike(own.text))) {
        skipping ||= !/^(?:except|excluding)$/i.test(next?.text ?? '');
      }
      begin(text);
    } else if (skipping) return;
    else if (kind !== 'word') item.tokens.push(token);
    else if (JOINER.test(text)) begin(item.after === ',' && item.tokens.length === 0 ? ',' : 'and');
    else if (FORBIDDING.test(text) && item.tokens.length === 0) skipping = true;
    else if (EXCEPT.test(text) && isExceptWord(text, next)) begin('', [token]);
    else if (text.endsWith(':') && isPathLike(text.slice(0, -1))) {
      item.tokens.push({ ...token, text: text.slice(0, -1) });
      skipping = true;
    } else if (/:\**$/.test(text)) item.tokens = item.tokens.filter((own) => EXCEPT.test(own.text));
    else item.tokens.push(token);
  });
  begin('');
  return items;
}

function isExceptWord(word: string, next: Token | undefined): boolean {
  return !/^(?:other|apart|save)$/i.test(word) || /^(?:than|from|for)$/i.test(next?.text ?? '');
}

function isPathLike(text: string): boolean {
  return /[/\\*]|\.[a-z{]|\.\d+[a-z]/i.test(text) && !/^(?:n\/a|e\.g|i\.e|and\/or|\*\*\w+\*\*)$/i.test(text);
}

/** Whether a name ends like a complete path, so that the next word cannot be part of it. */
export function isCompletePath(text: string): boolean {
  return /(?:[/\\*}]|\.\w{1,12})$/.test(text);
}

function pathsIn(tokens: Token[], mayBeBare: boolean, unclear: string[]): string[] {
  const [only] = tokens;
  if (!only) return [];
  if (tokens.length === 1) {
    if (only.kind === 'quoted' || isPathLike(only.text)) return [only.text];
    if (isNothing(only.text) || !/[\p{L}\d]/u.test(only.text) || /^etc$/i.test(only.text)) return [];
    if (mayBeBare || /^\p{Lu}/u.test(only.text)) return [only.text];
  }
  const anyPath = tokens.some((token) => isPathLike(token.text));
  const anyQuoted = tokens.some((token) => token.kind === 'quoted');
  const paths: string[] = [];
  let [prose, doubt] = [false, false];
  for (let at = 0; at < tokens.length; at++) {
    const { kind, text } = tokens[at] ?? only;
    const named = /^(?:[A-Z]\w*file|LICEN[CS]E|README)$/.test(text);
    if (!isPathLike(text) && !named && (kind === 'word' || (anyPath && prose))) {
      prose = true;
      // It may be the first word of a name with spaces.
      doubt ||= paths.length === 0 && !anyQuoted && !FILLER.test(text) && /\p{L}/u.test(text);
    } else if (prose && paths.length > 0) {
      doubt ||= kind === 'word' || /[/\\]/.test(text);
    } else {
      const name = kind === 'word' && !named ? nameWithSpaces(tokens.slice(at, at + MAX_LOOKAROUND)) : [text];
      doubt ||= name.length === 2 && /[/\\]./.test(name[1] ?? '');
      paths.push(name.join(' '));
      at += name.length - 1;
      prose = false;
    }
  }
  if (doubt || paths.length === 0) unclear.push(tokens.map((token) => token.text).join(' '));
  return paths;
}

/** The words of an unquoted name such as `docs/Style Guide.md`. */
function nameWithSpaces(tokens: Token[]): string[] {
  const last = tokens.findIndex((token) => token.kind !== 'word' || isCompletePath(token.text));
  return tokens.slice(0, tokens[last]?.kind === 'word' ? last + 1 : 1).map((token) => token.text);
}

function tidyPaths(raw: string): string[] {
  if (raw.includes('{') || !raw.includes(' ')) return [tidyPath(raw)].filter(Boolean);
  const parts = raw.split(/[,;] /);
  return (parts.every(isCompletePath) ? parts : [raw]).map(tidyPath).filter(Boolean);
}

export function tidyPath(raw: string): string {
  if (/^\w[\w.-]*(?:\/\w[\w.-]*)*(?:\/\*{0,2})?$/.test(raw)) return raw;
  // A backslash is Markdown's in `src/\_app.tsx`, and Windows' in `src\_app.tsx`.
  const escapes = raw.includes('/') || raw.includes('\\_\\_');
  const path = (escapes ? raw.replace(/\\(?=[_*[\]()])/g, '') : raw)
    .trim()
    // Formatters take `__init__` for bold text and respell it.
    .replace(/\*\*(\w+)\*\*(?=\.py|\/)/g, '__$1__')
    .replace(/^\*\*([^*/].*[^*/])\*\*$/, '$1')
    .replaceAll('\\', '/')
    .replace(/(?<=.)\/{2,}/g, '/')
    .replace(/(?<=^!?|\/)\.\/(?=.)/g, '')
    .replace(/\/\.\.\.$/, '/')
    .normalize('NFC');
  if (/^\.\/?$/.test(path)) return '**';
  return path.includes('{') ? path.replace(/\{[^{}]*\}/g, (choice) => choice.replaceAll(', ', ',')) : path;
}

function isWithin(path: string, owns: string[]): boolean {
  const covers = matcher(owns.slice(-MAX_LOOKAROUND).filter((own) => !own.startsWith('!')));
  const sample = (expandBraces(path)?.[0] ?? path).replace(/\/$/, '/x');
  return covers(sample);
}

/** Makes an exception's path complete: in "config/*.py except local.py" it is `config/local.py`. */
function resolveException(path: string, owns: string[]): string {
  const owner = owns.slice(-MAX_LOOKAROUND).findLast((own) => !own.startsWith('!'));
  if (!owner || path.startsWith('**/') || isWithin(path, owns)) return path;
  const star = owner.search(/[*{]/);
  if (star < 0 && /\.\w+$/.test(owner)) return path;
  const folder = star < 0 ? owner.replace(/\/?$/, '/') : owner.slice(0, owner.lastIndexOf('/', star) + 1);
  if (path.startsWith(folder.slice(0, folder.indexOf('/') + 1))) return path;
  const anyDepth = /^[^/]*\*[^/]*$/.test(path) && (star < 0 || owner.includes('**'));
  return `${folder}${anyDepth ? '**/' : ''}${path}`;
}

/** Whether a line continues a list of paths, rather than starting a sentence. */
export function continuesList(text: string): boolean {
  const first = tokensOf(text.slice(0, 300)).find(
    (token) => token.kind !== 'word' || !(FILLER.test(token.text) || JOINER.test(token.text)),
  );
  if (!first || first.kind !== 'word') return first?.kind !== 'break';
  return isPathLike(first.text) || /^(?:except|excluding|but|[A-Z]\w*file|LICEN[CS]E)\b/.test(first.text);
}
