// Matches paths against the patterns that a piece owns. Glob libraries are not used: they read `(auth)` and
// `[id]` as syntax, and their regexes can backtrack for ever.

/** A pattern that stands for more paths than this, or is longer than this, is not expanded. */
export const MAX_EXPANSIONS = 256;
const MAX_PATTERN_LENGTH = 4096;

/** One owned path or pattern, with its braces expanded. */
export interface Rule {
  exception: boolean;
  /** Without a trailing slash: `dir/` is `dir`, or `dir/**` where `dir` holds a star. */
  glob: string;
}

export function isPattern(text: string): boolean {
  return text.includes('*') || text.endsWith('/') || text.startsWith('!') || firstChoice(text) !== null;
}

/** `a/{b,c}.ts` gives `a/b.ts` and `a/c.ts`. Null if the pattern is too long or expands too far. */
export function expandBraces(pattern: string): string[] | null {
  if (!pattern.includes('{')) return [pattern];
  if (pattern.length > MAX_PATTERN_LENGTH) return null;
  const expanded: string[] = [];
  const pending = [pattern];
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    const choice = firstChoice(text);
    if (choice) pending.push(...choice.reverse());
    else expanded.push(text);
    if (expanded.length + pending.length > MAX_EXPANSIONS) return null;
  }
  return expanded;
}

/** Expands the first closed `{a,b}` only. Null if there is none: braces with no comma are part of a name. */
function firstChoice(text: string): string[] | null {
  const open: number[][] = [];
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '{') open.push([at]);
    else if (text[at] === ',') open.at(-1)?.push(at);
    else if (text[at] === '}') {
      const cuts = open.pop() ?? [];
      if (cuts.length < 2) continue;
      const [before, after] = [text.slice(0, cuts[0]), text.slice(at + 1)];
      return cuts.map((cut, index) => before + text.slice(cut + 1, cuts[index + 1] ?? at) + after);
    }
  }
  return null;
}

function rulesOf(patterns: string[]): Rule[] {
  return patterns.flatMap((pattern) => {
    const exception = pattern.startsWith('!');
    const text = tidy(exception ? pattern.slice(1) : pattern);
    return (expandBraces(text) ?? [text]).map((glob) => {
      if (!glob.endsWith('/')) return { exception, glob };
      return { exception, glob: glob.includes('*') ? `${glob}**` : glob.slice(0, -1) };
    });
  });
}

/** Whether a workspace path is among `patterns`. The last match decides; `!pattern` is an exception. */
export function matcher(patterns: string[]): (path: string) => boolean {
  // Parsed on first use, since most matchers of a large plan are never called.
  let rules: Rule[] | undefined;
  return (given) => {
    rules ??= rulesOf(patterns);
    const path = tidy(given);
    if (path === '' || isOutside(path)) return false;
    return rules.findLast((rule) => covers(rule.glob, path))?.exception === false;
  };
}

/** The ids of the pieces that own `path`, each once, in the plan's order. */
export function ownersOf<Id>(pieces: { id: Id; owns: string[] }[], path: string): Id[] {
  return [...new Set(pieces.filter((piece) => matcher(piece.owns)(path)).map((piece) => piece.id))];
}

/** Whether the path is absolute, or has a `..` that could lead out of the workspace. */
export function isOutside(path: string): boolean {
  return /^(\/|~\/|[a-z]:\/)|(^|\/)\.\.(\/|$)/i.test(path);
}

/**
 * Splits a glob at its slashes. A final `**` gets a `*` after it, so that it must match at least one segment.
 * Otherwise a pattern for subfolders would also cover the files beside them.
 */
export function segmentsOf(glob: string): string[] {
  const segments = glob.split('/');
  return segments.at(-1) === '**' ? [...segments, '*'] : segments;
}

function tidy(path: string): string {
  return (path.startsWith('./') ? path.slice(2) : path).normalize('NFC');
}

function covers(glob: string, path: string): boolean {
  if (!glob.includes('*')) return path.startsWith(glob) && (path[glob.length] ?? '/') === '/';
  return fits(segmentsOf(glob), path.split('/'), '**', (part, name) =>
    fits(part, name, '*', (a, b) => a === b),
  );
}

/** Wildcard matching that only ever returns to the last wildcard, so it is at worst quadratic. */
function fits(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  wildcard: string,
  same: (part: string, item: string) => boolean,
): boolean {
  let [at, item, lastWildcard, resume] = [0, 0, -1, 0];
  while (item < items.length) {
    const part = pattern[at];
    if (part === wildcard) [lastWildcard, resume] = [at++, item];
    else if (part !== undefined && same(part, items[item] ?? '')) [at, item] = [at + 1, item + 1];
    else if (lastWildcard >= 0) [at, item] = [lastWildcard + 1, ++resume];
    else return false;
  }
  while (pattern[at] === wildcard) at++;
  return at === pattern.length;
}

/** The folders that hold a path, from the top down. `a/b/c` gives the top as '', then `a` and `a/b`. */
export function foldersAbove(path: string): string[] {
  return path.split('/').map((_, depth, names) => names.slice(0, depth).join('/'));
}
