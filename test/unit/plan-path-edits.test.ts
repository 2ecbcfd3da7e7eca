import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type JobFiles, PLAN } from '../../src/model/job';
import { changePiece } from '../../src/plan/edit/edit-plan';
import { readJob } from '../../src/plan/read-job';
import { pathsInArgument, typedPaths } from '../../src/plan/typed-paths';
import { readRecord } from '../samples/record';

const PROMPT = '.brigade/prompts/01-a.md';
/** The cases write backticks as ´. */
const ticks = (text: string) => text.replaceAll('´', '`');
const planWith = (cell: string) =>
  ticks(`| Wave | Piece | Owns | Model |\n|-|-|-|-|\n| 1 | 01 a | ${cell} | opus |\n`);
const promptWith = (list: string) => ticks(`# Piece 01\n\nYou own:${list}\n\nDone when: ´make´ passes.\n`);

/** Applies a change such as `+new.ts` or `-old.ts` to the list of piece 01, as the editor's dialog does. */
function changed(files: JobFiles, change: string): JobFiles {
  const before = readJob(files).pieces[0]?.owns ?? [];
  const path = change.slice(1);
  const owns = change.startsWith('+') ? [...before, path] : before.filter((own) => own !== path);
  return { ...files, ...changePiece(files, '01', { owns }) };
}

test.each([
  ['a.ts (new), b.ts', '+n.ts', 'a.ts (new), b.ts, ´n.ts´'],
  ['a.ts (new), b.ts', '-a.ts', 'b.ts'],
  ['a.ts (new), b.ts and c.ts', '-b.ts', 'a.ts (new) and c.ts'],
  ['**´a.ts´**, **´b.ts´**', '-b.ts', '**´a.ts´**'],
  ['**´a.ts´**', '+n.ts', '**´a.ts´**, ´n.ts´'],
  ['a.ts b.ts c.ts', '-b.ts', 'a.ts c.ts'],
  ['a.ts b.ts', '-a.ts', 'b.ts'],
  ['´a.ts, b.ts´ (both new)', '-a.ts', '´b.ts´ (both new)'],
  ['src\\a.cs; src\\b\\**', '+n.cs', 'src\\a.cs; src\\b\\**; ´n.cs´'],
  ['src\\a.cs; src\\b\\**', '-src/a.cs', 'src\\b\\**'],
  ['a.ts, docs/Style Guide.md, [b.ts](b.ts)', '-docs/Style Guide.md', 'a.ts, [b.ts](b.ts)'],
  ['a.ts, b.ts. Do not touch c.ts.', '+n.ts', 'a.ts, b.ts, ´n.ts´. Do not touch c.ts.'],
  ['a.ts, b.ts. Do not touch c.ts.', '-b.ts', 'a.ts. Do not touch c.ts.'],
  ['a.ts — types, and tests; b.ts — the rest', '-a.ts', 'b.ts — the rest'],
  ['a.ts — types, and tests', '+n.ts', 'a.ts — types, and tests; ´n.ts´'],
  ['src/ except a.ts', '+n/', 'src/ except a.ts, ´n/´'],
  ['src/ except a.ts', '+!src/n/', 'src/ except a.ts, ´!src/n/´'],
  ['src/ except a.ts; b.ts', '-!src/a.ts', 'src/; b.ts'],
  ['src/ except src/a.ts, src/b.ts', '-!src/a.ts', 'src/ except src/b.ts'],
  ['src/ (except a.ts), b.ts (new)', '-!src/a.ts', 'src/, b.ts (new)'],
  ['src/ (except a.ts, b.ts)', '-!src/b.ts', 'src/ (except a.ts)'],
])('in a cell and in a sentence, %s with %s', (before, change, after) => {
  const files = (list: string) => ({ [PLAN]: planWith(list), [PROMPT]: promptWith(` ${list}`) });
  expect(changed(files(before), change)).toEqual(files(after));
});

test.each([
  ['´a.ts´ (new)<br>´b.ts´', '+n.ts', '´a.ts´ (new)<br>´b.ts´<br>´n.ts´'],
  ['´a.ts´<br>´b.ts´ (new)<br>´c.ts´', '-b.ts', '´a.ts´<br>´c.ts´'],
  ['<ul><li>a.ts</li></ul>', '+n.ts', '<ul><li>a.ts</li><li>´n.ts´</li></ul>'],
  ['<ul><li>a.ts</li><li>b.ts</li></ul>', '-a.ts', '<ul><li>b.ts</li></ul>'],
  ['´a\\|b.ts´ (new)', '+c|d.ts', '´a\\|b.ts´ (new), ´c\\|d.ts´'],
])('in a cell, %s with %s', (before, change, after) => {
  expect(changed({ [PLAN]: planWith(before) }, change)).toEqual({ [PLAN]: planWith(after) });
});

describe.each(['\n', '\r\n'])('in a prompt whose lines end with %j', (eol) => {
  test.each([
    [
      '\n- a.ts (new)\n- b.ts: types,\n  and more',
      '+n.ts',
      '\n- a.ts (new)\n- b.ts: types,\n  and more\n- ´n.ts´',
    ],
    ['\n- a.ts — types,\n  and more\n- b.ts (new)', '-a.ts', '\n- b.ts (new)'],
    ['\n  1. a.ts\n  2. b.ts', '+n.ts', '\n  1. a.ts\n  2. b.ts\n  3. ´n.ts´'],
    ['\n- Code: a.ts, b.ts', '-b.ts', '\n- Code: a.ts'],
    ['\n- Code: a.ts, b.ts', '-a.ts', '\n- Code: b.ts'],
    ['\n´´´\na.ts  # new\nb.ts\n´´´', '+n.ts', '\n´´´\na.ts  # new\nb.ts\nn.ts\n´´´'],
    ['\n´´´\na.ts\nb.ts  # new\n´´´', '-a.ts', '\n´´´\nb.ts  # new\n´´´'],
    [' a.ts,\nb.ts, .brigade/context.md', '-b.ts', ' a.ts,\n.brigade/context.md'],
    [' {a,b}.ts (new), .brigade/context.md', '+n.ts', ' {a,b}.ts (new), ´n.ts´, .brigade/context.md'],
    [' {a,b}.ts, .brigade/context.md', '-a.ts', ' ´b.ts´, .brigade/context.md'],
  ])('%j with %s', (before, change, after) => {
    const prompt = (list: string) => promptWith(list).replaceAll('\n', eol);
    const files = { [PLAN]: planWith('a.ts, b.ts'), [PROMPT]: prompt(before) };
    expect(changed(files, change)[PROMPT]).toBe(prompt(after));
  });
});

test('a changed path keeps its place, and the order in which the others are given does not matter', () => {
  const files = { [PLAN]: planWith('a.ts (new), b.ts, c.ts (old)') };
  expect(changePiece(files, '01', { owns: ['a.ts', 'n.ts', 'c.ts'] })).toEqual({
    [PLAN]: planWith('a.ts (new), ´n.ts´, c.ts (old)'),
  });
  expect(changePiece(files, '01', { owns: ['c.ts', 'b.ts', 'a.ts'] })).toEqual({});
});

const SAMPLES = join(import.meta.dirname, '../samples/plans');

/** Whether `short` is `long` with some characters left out. */
function isWithin(short: string, long: string): boolean {
  let at = 0;
  return [...short].every((character) => (at = long.indexOf(character, at) + 1) > 0);
}

test.each(['\n', '\r\n'])('in the samples with %j, adding only adds and removing only removes', (eol) => {
  for (const name of readdirSync(SAMPLES).filter((name) => !name.includes('.'))) {
    const saved = Object.entries(readRecord(join(SAMPLES, name)));
    const files = Object.fromEntries(saved.map(([file, text]) => [file, text.replace(/\r?\n/g, eol)]));
    const { pieces } = readJob(files);
    for (const { id, owns } of pieces.filter(
      (piece) => pieces.filter(({ id }) => id === piece.id).length === 1,
    )) {
      const more = { ...files, ...changePiece(files, id, { owns: [...owns, 'new/a b.ts'] }) };
      expect(more[PLAN]).toContain('`new/a b.ts`');
      expect({ ...more, ...changePiece(more, id, { owns }) }, `${name} ${id}`).toEqual(files);
      for (const path of owns) {
        const rest = owns.filter((own) => own !== path);
        if (rest.every((own) => own.startsWith('!'))) continue;
        const fewer = changePiece(files, id, { owns: rest });
        expect(readJob({ ...files, ...fewer }).pieces.find((piece) => piece.id === id)?.owns).toEqual(rest);
        for (const [file, text] of Object.entries(fewer))
          expect(isWithin(text, files[file] ?? ''), `${name} ${file} ${path}`).toBe(true);
      }
    }
  }
});

const isKnown = (path: string) => ['docs/Style Guide.md', 'My Notes', 'a, b.txt', 'Makefile'].includes(path);

test.each([
  ['a.ts, b.ts c/\r\nd,e', ['a.ts', 'b.ts', 'c/', 'd', 'e']],
  [' ´a.ts´,´new name.ts´ and "b c.ts" a.ts ', ['a.ts', 'new name.ts', 'b c.ts']],
  ['- ´a.ts´\n- b.ts', ['a.ts', 'b.ts']],
  ['src/{a,b}.ts,app/(auth)/[id]/page.tsx (x)', ['src/{a,b}.ts', 'app/(auth)/[id]/page.tsx', '(x)']],
  ['{a, {b,c}}/*.ts !a/x.ts', ['{a, {b,c}}/*.ts', '!a/x.ts']],
  [
    'a.ts docs/Style Guide.md My Notes/new.md b.ts',
    ['a.ts', 'docs/Style Guide.md', 'My Notes/new.md', 'b.ts'],
  ],
  ['a, b.txt, !docs/Style Guide.md', ['a, b.txt', '!docs/Style Guide.md']],
  ['src/ except src/db.ts', ['src/', '!src/db.ts']],
  [' , ', []],
])('the typed list %j', (typed, paths) => {
  expect(typedPaths(ticks(typed), isKnown)).toEqual(paths);
});

test('an argument is a list, unless it looks like one new name with spaces', () => {
  expect(pathsInArgument('Makefile a.ts src', isKnown)).toEqual(['Makefile', 'a.ts', 'src']);
  expect(pathsInArgument('src,lib,', isKnown)).toEqual(['src', 'lib']);
  expect(pathsInArgument('docs/New Guide.md', isKnown)).toEqual(['docs/New Guide.md']);
  expect(pathsInArgument('docs/Terms and Conditions.md', isKnown)).toEqual(['docs/Terms and Conditions.md']);
});
