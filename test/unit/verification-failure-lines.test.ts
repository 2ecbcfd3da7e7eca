import { expect, test } from 'vitest';
import { failureLines } from '../../src/guards/verification/failure-lines';

/** `@` stands for a number that changes from run to run, and `NAME` for what failed. */
const OUTPUTS = {
  TAP: 'ok @ - fine@\nnot ok @ - NAME\n  duration_ms: @\nnot ok @ - later@ # TODO\n# fail @',
  'node:test': '✔ fine@ (@ms)\n✖ NAME (@.5ms)\nℹ fail @\n✖ failing tests:\n✖ NAME (@.5ms)',
  jest: 'FAIL test/a.test.js (@.1 s)\n  ✕ NAME (@ ms)\n  ● sums › NAME\n  ● Console\nTests: @ failed, @ total',
  vitest:
    ' ❯ a.test.ts (@ tests | 1 failed) @ms\n   × NAME @ms\n FAIL  a.test.ts > NAME\n Tests  1 failed | @ passed',
  mocha:
    '  sums\n    @) NAME\n    ✔ fine@\n\n  @ passing (@ms)\n  1 failing\n\n  @) sums\n       NAME:\n     Error: no',
  pytest:
    'a.py::test_NAME FAILED [ @%]\n____ test_NAME ____\nFAILED a.py::test_NAME - assert @\n== 1 failed, @ passed in @s ==',
  unittest: 'ERROR:root:logged @\nFAIL: test_NAME (a.Sums.test_NAME)\nRan @ tests in @s\nFAILED (failures=@)',
  go: '    a_test.go:@: logged @\n--- FAIL: TestNAME (0.0@s)\nFAIL\nFAIL\texample.com/a\t0.0@s',
  cargo:
    'test src/lib.rs - NAME (line @) ... FAILED\ntest result: FAILED. @ passed; 1 failed\nerror: test failed',
  rustc:
    'error[E0425]: cannot find NAME\n --> src/a.rs:@:@\nerror: could not compile `a` due to @ previous errors',
  tsc: "src/a.ts(@,@): error TS2304: Cannot find name 'NAME'.\nFound @ errors in @ files.",
  eslint:
    '/tmp/run@/src/a.js\n  @:@  error  NAME is unused  no-unused-vars\n\n✖ @ problems (@ errors, 0 warnings)',
  ruff: 'a.py:@:@: F401 [*] `NAME` imported but unused\nF821 Undefined name `NAME`\n --> b.py:@:@\nFound @ errors.',
  'a home-made script': 'PASS: fine@\n\u001b[31mFAIL: NAME\u001b[0m\nFAILED: 1 of @ checks',
  'a plain assertion': 'AssertionError [ERR_ASSERTION]: NAME\n    at a.js:@:@',
};

test.each(Object.entries(OUTPUTS))('only a new failure gives a new line: %s', (_, output) => {
  const lines = (number: string, name: string, prefix = ''): string[] =>
    failureLines(output.replaceAll('@', number).replaceAll('NAME', name).replace(/^/gm, prefix));
  const known = lines('3', 'rounds');
  expect(known.join()).toContain('rounds');
  expect(lines('47', 'rounds')).toEqual(known);
  expect(lines('3', 'rounds', 'packages/core test: ')).toEqual(known);
  expect(lines('3', 'rounds', '@shop/core:test:unit: ')).toEqual(known);
  expect(lines('3', 'floors').filter((line) => !known.includes(line))).not.toEqual([]);
});

test('long output is read quickly, and gives at most 500 lines', () => {
  const started = performance.now();
  for (const unit of ['a', ' ', '/a', '1.', 'a:', '_', '\u001b[', '\n']) {
    failureLines(unit.repeat(500_000 / unit.length));
    failureLines(`FAIL ${unit.repeat(200)}\n`.repeat(1200));
  }
  expect(performance.now() - started).toBeLessThan(15_000);
  expect(failureLines(Array.from({ length: 900 }, (_, n) => `FAIL: sum${n}`).join('\n'))).toHaveLength(500);
});
