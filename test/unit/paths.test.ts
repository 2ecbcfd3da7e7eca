import fc from 'fast-check';
import picomatch from 'picomatch';
import { expect, test } from 'vitest';
import { expandBraces, isPattern, matcher, ownersOf } from '../../src/model/path-patterns';

test.each([
  ['app/(auth)/[id]/page.tsx', 'app/(auth)/[id]/page.tsx', 'app/auth/i/page.tsx'],
  ['app/[id]/**', 'app/[id]/a/b.ts', 'app/i/a/b.ts'],
  ['routes/+page?.$id@.ts', 'routes/+page?.$id@.ts', 'routes/+pages.$id@.ts'],
  ['src/*.ts', 'src/.hidden.ts', 'src/a/b.ts'],
  ['src/*', 'src/a', 'src/a/b'],
  ['src/**/*.ts', 'src/a.ts', 'lib/a.ts'],
  ['src/{a,b/{c,d}}.ts', 'src/b/d.ts', 'src/b.ts'],
  ['{{name}}/setup.py', '{{name}}/setup.py', 'name/setup.py'],
  ['src/sign/', 'src/sign/a/b', 'src/signal/a'],
  ['src/sign', 'src/sign/a/b', 'src/signal'],
  ['crates/*/', 'crates/a/src/lib.rs', 'crates/README.md'],
  ['**', '.github/ci.yml', '../outside'],
  ['**', '..a', '/etc/hosts'],
  ['caf\u00e9/*', 'cafe\u0301/a', 'cafe/a'],
  ['cafe\u0301', 'caf\u00e9', 'Caf\u00e9'],
])('%s covers %s but not %s', (pattern, inside, outside) => {
  expect([inside, outside].map(matcher([pattern]))).toEqual([true, false]);
});

test('the last match decides', () => {
  const owns = matcher(['src/', '!src/gen/', 'src/gen/keep.ts']);
  expect(['src/a.ts', 'src/gen/a.ts', 'src/gen/keep.ts'].map(owns)).toEqual([true, false, true]);
});

test('only stars, choices and a trailing slash make a pattern', () => {
  expect(['a/*', 'a/', '{a,b}'].every(isPattern)).toBe(true);
  expect(['a/[id]/(b)?.ts', '{a}', 'a,b'].some(isPattern)).toBe(false);
});

test('owners come once each, in the order of the plan', () => {
  const pieces = ['02', '01', '02'].map((id) => ({ id, owns: ['src/'] }));
  expect(ownersOf(pieces, 'src/a')).toEqual(['02', '01']);
});

test('patterns made to explode or backtrack are answered', () => {
  expect(expandBraces('{a,b}'.repeat(40))).toBeNull();
  expect(matcher(['{a,b}'.repeat(40)])('a'.repeat(40))).toBe(false);
  expect(matcher([`${'*a'.repeat(60)}b`])('a'.repeat(250))).toBe(false);
  expect(matcher([`${'**/a/'.repeat(60)}b`])(`${'a/'.repeat(250)}a`)).toBe(false);
});

test('stars mean what they mean to a glob library', () => {
  const joined = (...parts: string[]) =>
    fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((list) => list.join('/'));
  const patterns = fc.tuple(joined('a', '*', '**', 'a*b'), fc.constantFrom('/*', '/*b', '/.*'));
  fc.assert(
    fc.property(patterns, joined('a', 'b', 'ab', '.b'), ([folder, name], path) => {
      const pattern = `x/${folder}${name}`;
      expect(matcher([pattern])(`x/${path}`)).toBe(picomatch(pattern, { dot: true })(`x/${path}`));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
