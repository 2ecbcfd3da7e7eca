// Cuts what a person has typed or pasted into paths. Unlike a plan's cell it has no notes, so every word counts.
import { isCompletePath } from './read-owned-paths';

type IsKnown = (path: string) => boolean;

/** A name in backticks or quotes, or else a word. Commas and spaces inside braces do not end a word. */
const PART =
  /`([^`\n]*)`|"([^"\n]*)"|'([^'\n]*)'(?![^\s,;])|(?:\{[^{}\n]*(?:\{[^{}\n]*\}[^{}\n]*)*\}|[^\s,;`])+/g;
const MOST_WORDS_IN_NAME = 12;

/** Commas, spaces and new lines separate the paths, except inside a name that is quoted or known. */
export function typedPaths(text: string, isKnown: IsKnown): string[] {
  const parts = [...text.matchAll(PART)];
  const paths: string[] = [];
  let isException = false;
  for (let at = 0; at < parts.length; at++) {
    const [first, ...following] = parts.slice(at, at + MOST_WORDS_IN_NAME);
    if (!first) break;
    const quoted = first[1] ?? first[2] ?? first[3];
    const longer = following.map((last) => text.slice(first.index, last.index + last[0].length));
    const extra = quoted === undefined ? longer.findLastIndex((name) => isWhole(name, isKnown)) : -1;
    const path = (quoted ?? longer[extra] ?? first[0]).trim();
    at += extra + 1;
    const isWord = quoted === undefined && /^(?:except|and|[-•])$/.test(path) && !isKnown(path);
    if (isWord) isException ||= path === 'except';
    else if (path) paths.push(isException ? path.replace(/^!?/, '!') : path);
  }
  return [...new Set(paths)];
}

/** Whether all of a name's spaces and commas lie in a known part of it, as in a new file of `My Notes/`. */
function isWhole(name: string, isKnown: IsKnown): boolean {
  const path = name.replace(/^!/, '');
  const slash = path.indexOf('/', path.search(/[\s,;][^\s,;]*$/));
  return isKnown(path) || (slash > 0 && isKnown(path.slice(0, slash)));
}

/** The same for a command's argument. The shell's quotes may have held one new name, as "docs/New Guide.md". */
export function pathsInArgument(argument: string, isKnown: IsKnown): string[] {
  const paths = typedPaths(argument, isKnown);
  const isOneName =
    !/[,;\n`"]/.test(argument) && paths.slice(0, -1).some((path) => !isCompletePath(path) && !isKnown(path));
  return isOneName ? [argument] : paths;
}
