import { jsonIn } from './json';

/** Parses the start of a JSON text by closing what is open. A string that was cut keeps its first part. */
export function cutJsonIn<T>(start: string): T | null {
  let closers = '';
  let inString = false;
  /** The last place at which no value was half-written, and what would close the text there. */
  let whole = { end: 0, closers };
  for (let at = 0; at < start.length; at++) {
    const letter = start[at];
    if (inString) {
      if (letter === '\\') at++;
      else inString = letter !== '"';
    } else if (letter === '"') inString = true;
    else if (letter === ',') whole = { end: at, closers };
    else if (letter === '{' || letter === '[') {
      closers = (letter === '{' ? '}' : ']') + closers;
      whole = { end: at + 1, closers };
    } else if (letter === '}' || letter === ']') closers = closers.slice(1);
  }
  // The cut may have fallen inside an escape, which has up to six letters.
  for (let back = 0; inString && back < 6; back++) {
    const value = jsonIn<T>(`${start.slice(0, start.length - back)}…"${closers}`);
    if (value) return value;
  }
  return jsonIn<T>(start.slice(0, whole.end) + whole.closers);
}
