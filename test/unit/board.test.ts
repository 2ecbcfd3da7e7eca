import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { STEP_COMMANDS } from '../../src/editor/commands/command-table';
import { fileRows, rowsMatching } from '../../webview/board/file-map';
import { VERBS } from '../../src/model/intent';
import { timeScale } from '../../webview/board/time-scale';
import { piece } from '../support/job';
import { jobOnPaper } from '../support/job-on-paper';

test('every action is in the Command Palette, and only while it applies', () => {
  const { commands, menus } = manifest.contributes;
  for (const [name, { title }] of Object.entries(STEP_COMMANDS)) {
    expect(commands).toContainEqual({ command: `brigade.${name}`, title, category: 'Brigade' });
    expect(menus.commandPalette).toContainEqual({ command: `brigade.${name}`, when: `brigade.can.${name}` });
  }
  const listed = Object.values(STEP_COMMANDS).flatMap(({ verbs }) => verbs);
  // These have commands of their own, and a file is opened as any other.
  expect(VERBS.filter((verb) => !listed.includes(verb))).toEqual([
    'new-job',
    'add-defect',
    'run',
    'follow-up',
    'take-comments',
    'set',
    'show-file',
    'show-report',
    'show-job',
  ]);
});

test('five hours of sleep do not flatten the work around them', () => {
  const hour = 3_600_000;
  const { place, gaps } = timeScale(
    [
      { from: 0, to: hour },
      { from: 6 * hour, to: 7 * hour },
      { from: 10, to: 20 },
    ],
    7 * hour,
  );
  expect(gaps).toEqual([{ from: hour, to: 6 * hour }]);
  expect([0, hour, 6 * hour, 7 * hour].map((at) => Math.round(place(at) * 100))).toEqual([0, 45, 55, 100]);
});

test('the file map finds owners through patterns, and overlaps only within a wave', () => {
  const pieces = [
    piece('01', { owns: ['src/'] }),
    piece('02', { owns: ['src/a.ts', 'src-b.ts'] }),
    piece('03', { wave: 2, owns: ['src-b.ts'] }),
  ];
  const rows = fileRows(jobOnPaper(pieces).state());
  expect(
    rows.map(({ path, marks, overlap }) => [
      path,
      marks
        .map(({ task }) => task)
        .sort()
        .join(),
      overlap,
    ]),
  ).toEqual([
    ['src/', '01', false],
    ['src/a.ts', '01,02', true],
    ['src-b.ts', '02,03', false],
  ]);
});

test.each([
  ['piece 01', ['src/a.ts', 'src/b.ts']],
  ['  Piece   1 ', ['src/a.ts', 'src/b.ts']],
  ['piece 1 b.ts', ['src/b.ts']],
  ['piece 10', ['db/001.sql']],
  ['piece 2', []],
  ['01', ['db/001.sql', 'src/a.ts', 'src/b.ts']],
  [' money FORMAT ', ['src/a.ts', 'src/b.ts']],
  ['Piece 10: schema', ['db/001.sql']],
  ['piece', ['db/001.sql', 'src/a.ts', 'src/b.ts']],
  [' ', ['db/001.sql', 'src/a.ts', 'src/b.ts']],
])('the file search for "%s"', (search, paths) => {
  const pieces = [
    piece('01', { title: 'Money format', owns: ['src/a.ts', 'src/b.ts'] }),
    piece('10', { title: 'schema', owns: ['db/001.sql'] }),
  ];
  const rows = rowsMatching(fileRows(jobOnPaper(pieces).state()), search);
  expect(rows.map(({ path }) => path)).toEqual(paths);
});
