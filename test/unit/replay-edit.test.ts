import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replayEdit, standingOf } from '../../src/guards/replay-edit';

/** Words stand for lines. */
const file = (words, mode = 0o644, ending = '\n') =>
  words === null
    ? null
    : { mode: 0o100000 | mode, bytes: Buffer.from(words.replace(/(\S+) ?/g, `$1${ending}`), 'latin1') };
const edit = (from, to) => ({ from: file(from), to: file(to) });

test.each([
  ['a U c', 'a b c', 'a b W', 'a U W', false],
  ['a b W U', 'a b W', 'a b', 'a b U', false],
  ['W U', 'W', null, 'U', false],
  ['W', 'W', null, null, false],
  ['a U c', 'a b c', 'a W c', 'a U c', true],
  ['a U b', 'a b', 'a W b', 'a U b', true],
  ['a W1 U W2', 'a W1 W2', 'a', 'a W1 U W2', true],
  ['\xe9 b c', 'a b c', 'a b \xff', '\xe9 b \xff', false],
  ['\0 U', '\0 a', '\0 a W', '\0 U', true],
])('%j with the edit %j → %j is %j', (target, from, to, result, conflicts) => {
  expect(replayEdit(file(target), edit(from, to))).toMatchObject({ file: file(result), conflicts });
});

test('the target keeps its line endings and its mode, and takes a new executable bit', () => {
  const target = file('a b', 0o640, '\r\n');
  expect(replayEdit(target, edit('a b', 'a W b')).file).toEqual(file('a W b', 0o640, '\r\n'));
  expect(replayEdit(target, { from: file('a b'), to: file('a b', 0o755) }).file).toEqual(
    file('a b', 0o750, '\r\n'),
  );
});

test('mixed line endings and a missing last newline stay as they are', () => {
  const raw = (text) => ({ mode: 0o100644, bytes: Buffer.from(text) });
  const replayed = (target, from, to) =>
    replayEdit(raw(target), { from: raw(from), to: raw(to) }).file.bytes.toString();
  expect(replayed('a\r\nb\nc\r\nd', 'a\nb\nc\nd', 'W\nb\nc\nd')).toBe('W\r\nb\nc\r\nd');
  expect(replayed('U\nb\nW\n', 'a\nb\nW\n', 'a\nb')).toBe('U\nb');
});

test('lines that only the target has survive an edit around them', () => {
  const rules = { keepsExtraLines: true };
  expect(replayEdit(file('a b H c d'), edit('a b c d', 'a W d'), rules)).toMatchObject({
    file: file('a W H d'),
    conflicts: false,
  });
  expect(replayEdit(file('a H c'), edit('a b c', 'a W c'), rules).conflicts).toBe(true);
});

test.each([
  ['a W c', 'holds'],
  ['U a W U c', 'holds'],
  ['a b U', 'lacks'],
  ['a U c', 'altered'],
  [null, 'lacks'],
])('in %j, an edit of the middle line stands as %s', (now, standing) => {
  expect(standingOf(edit('a b c', 'a W c'), file(now))).toBe(standing);
});

test('edits of different lines give the same file in either order, and each comes out again alone', () => {
  const changes = fc.array(fc.constantFrom('', '', 'U', 'W', 'U+', 'W+'), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(changes, (marks) => {
      const by = (who) =>
        marks
          .map((mark, at) =>
            mark && who.includes(mark[0])
              ? `${mark}${at}${mark[1] ? ` l${at}` : ''} k${at}`
              : `l${at} k${at}`,
          )
          .join(' ');
      expect(replayEdit(file(by('U')), edit(by(''), by('W')))).toMatchObject({
        file: file(by('UW')),
        conflicts: false,
      });
      expect(replayEdit(file(by('UW')), edit(by('W'), by(''))).file).toEqual(file(by('U')));
    }),
    { seed: 1 },
  );
});
