import { expandBraces } from '../../model/path-patterns';
import type { Token } from './tokens';

/** A trie keyed by words, so that a look-up does not get slower as the lists grow. */
export interface Lookup<T> {
  values: T[];
  next: Map<string, Lookup<T>>;
}

export function lookupOf<T>(entries: [pattern: string, value: T][]): Lookup<T> {
  const root: Lookup<T> = { values: [], next: new Map() };
  for (const [pattern, value] of entries) {
    for (const spelling of expandBraces(pattern) ?? []) {
      let node = root;
      for (const key of spelling.replaceAll(';', ',').split(' ')) {
        const child: Lookup<T> = node.next.get(key) ?? { values: [], next: new Map() };
        node.next.set(key, child);
        node = child;
      }
      node.values.push(value);
    }
  }
  return root;
}

/** Every entry that matches the tokens at `from`, shortest first. `end` is the index after its last token. */
export function entriesAt<T>(lookup: Lookup<T>, tokens: Token[], from: number): { value: T; end: number }[] {
  const found: { value: T; end: number }[] = [];
  let node: Lookup<T> | undefined = lookup;
  for (let at = from; node && at <= tokens.length; at++) {
    // The end of a paragraph reads as a full stop, which list items often leave out.
    node = node.next.get(tokens[at]?.key ?? '.');
    for (const value of node?.values ?? []) found.push({ value, end: Math.min(at + 1, tokens.length) });
  }
  return found;
}
