// Decides from a request alone whether the model knows a file, and so need not read it.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const stringsIn = (value) =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/**
 * A text's lines, less its headings. Lines are compared one by one, since Read numbers them, and since a model
 * knows a file that it has read and then added to.
 */
export function linesOf(text) {
  const lines = text
    .split('\n')
    .map((line) => line.replace(/^>/, '').trim())
    .filter(Boolean);
  const body = lines.filter((line) => !line.startsWith('#'));
  return body.length > 0 ? body : lines;
}

/** The paths to read. A need is a path, or `{ path, text }` where only that text of the file is wanted. */
export function unknownFiles({ body, cwd }, needs) {
  const held = stringsIn([body.system, body.messages]).join('\n');
  return needs.flatMap((need) => {
    const path = need.path ?? need;
    const file = resolve(cwd, path);
    if (!existsSync(file)) throw new Error(`The session needs ${path}, which does not exist.`);
    const text = readFileSync(file, 'utf8');
    if (need.text && !linesOf(need.text).every((line) => text.includes(line)))
      throw new Error(`${path} lacks the text that the session needs from it.`);
    return linesOf(need.text ?? text).every((line) => held.includes(line)) ? [] : [path];
  });
}
