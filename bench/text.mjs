// Meaningless text and code of a given size. The same seed gives the same text, and no two lines are alike.
import { createHash } from 'node:crypto';

// None of these words means anything to Brigade's routes or guards.
const WORDS = `amber apple birch brook cedar cloud coral daisy dune elm fern finch grove hazel heron ivy
  lake lark lemon maple meadow moss oak olive otter pearl pine plum reed robin stone willow`.split(/\s+/);

const wordsFor = (seed, count) =>
  [...createHash('sha256').update(seed).digest().subarray(0, count)]
    .map((byte) => WORDS[byte % WORDS.length])
    .join(' ');

/** `start`, and then as many lines from `lineAt` as bring it to about `size` characters. */
function fill(start, size, lineAt) {
  let text = start;
  for (let index = 0; text.length < size - 30; index++) text += `${lineAt(index)}\n`;
  return text;
}

export const prose = (seed, size) => fill('', size, (index) => `${wordsFor(`${seed} ${index}`, 12)}.`);

/** A document of about `size` characters: `template` is given the prose that makes up the rest. */
export const padded = (seed, size, template) => template(prose(seed, size - template('').length));

export const moduleText = (name, size) =>
  fill('', size, (index) => `export const ${name}${index} = () => '${wordsFor(`${name} ${index}`, 5)}';`);

/** Assertions on the first functions of `moduleText(name)`. */
export function testText(name, size) {
  const imports = `import assert from 'node:assert';\nimport * as ${name} from '../src/${name}.mjs';\n`;
  return fill(imports, size, (index) => {
    const [at, words] = [index % 10, wordsFor(`${name} ${index % 10}`, 5)];
    return `assert.equal(${name}.${name}${at}(), '${words}', '${wordsFor(`${name} case ${index}`, 4)}');`;
  });
}
