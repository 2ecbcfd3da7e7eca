import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasOnlyGained, mergeAdditions } from '../../src/guards/added-lines';

const bytes = (text) => (text === null ? null : Buffer.from(text));
const gained = (before, after) => hasOnlyGained(bytes(before), bytes(after));
const merged = (base, ours, theirs) =>
  mergeAdditions({ base: bytes(base), ours: bytes(ours), theirs: bytes(theirs) })?.toString();

test('only whole new lines are additions', () => {
  expect([gained('a\nb', 'a\nx\nb\ny\n'), gained(null, 'a\n'), gained('a\r\n', 'a\r\nb\n')]).toEqual([
    true,
    true,
    true,
  ]);
  for (const after of ['a\n', 'b\na\n', 'a,\nb\n', '  a\nb\n', 'a\nb\n\0', null])
    expect(gained('a\nb\n', after)).toBe(false);
});

test('blocks that end alike are kept whole, wherever they are put', () => {
  const route = (name) => `get('${name}', () => {\n  ${name}();\n});\n`;
  const file = (...names) =>
    `${names.map((name) => `import ${name};\n`).join('')}\n${names.map(route).join('')}export default app;\n`;
  expect(merged(file('a'), file('a', 'b'), file('a', 'c'))).toBe(file('a', 'b', 'c'));
  expect(merged(file('a'), file('b', 'a'), file('c', 'a'))).toBe(file('b', 'c', 'a'));
  const object = (...names) => `x = {\n${names.map((name) => `${name}: {\n1\n}\n`).join('')}}\nend\n`;
  expect(merged(object(), object('b'), object('c'))).toBe(object('b', 'c'));
});

test("the file keeps its endings and the user's edits, and a line that both add is there once", () => {
  expect(merged('a\r\nb', 'a\r\nb\r\nc', 'a\nb\nd\n')).toBe('a\r\nb\r\nc\r\nd\r\n');
  expect(merged('a\nb\nc\n', 'A\nb\nc\nx\n', 'a\nb\nc\ny\n')).toBe('A\nb\nc\nx\ny\n');
  expect(merged('a\n', 'i\na\nx\n', 'i\na\ny\n')).toBe('i\na\nx\ny\n');
  expect([merged(null, 'x\n', 'y\n'), merged('a\n', null, 'a\ny\n')]).toEqual(['x\ny\n', undefined]);
});

test("a merge holds each side's lines in their order", () => {
  const line = fc.constantFrom('a\n', 'b\n', '}\n', '\n');
  const places = fc.array(fc.tuple(fc.array(line, { maxLength: 3 }), fc.array(line, { maxLength: 3 }), line));
  fc.assert(
    fc.property(places, (all) => {
      const base = all.map(([, , kept]) => kept).join('');
      const [ours, theirs] = [0, 1].map((side) => all.map((each) => each[side].join('') + each[2]).join(''));
      const result = merged(base, ours, theirs);
      return gained(ours, result) && gained(theirs, result);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a line for one block does not end up in another piece's block", () => {
  const setup = (...names) => `function setup() {\n${names.map((name) => `  use(${name});\n`).join('')}}\n`;
  const helper = 'function b() {\n  return 1;\n}\n';
  expect(merged(setup('a'), setup('a', 'b') + helper, setup('a', 'c'))).toBe(setup('a', 'b', 'c') + helper);
  expect(merged('import a\n\nx\n', 'import a\nimport b\n\ny\n\nx\n', 'import a\nimport c\n\nx\n')).toBe(
    'import a\nimport b\nimport c\n\ny\n\nx\n',
  );
});

test('an import or a heading that both bring is kept once', () => {
  const imports = (...names) => names.map((name) => `import { ${name} } from './${name}';\n`).join('');
  expect(merged('x\n', `${imports('z', 'b')}x\n`, `${imports('z', 'c')}x\n`)).toBe(
    `${imports('z', 'b', 'c')}x\n`,
  );
  expect(merged(null, '# Changes\n- b\n', '# Changes\n- c\n')).toBe('# Changes\n- b\n- c\n');
  expect(merged(null, 'import {\nb\n}\n', 'import {\nc\n}\n')).toBe('import {\nb\n}\nimport {\nc\n}\n');
});
