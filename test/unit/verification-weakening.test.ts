import { expect, test } from 'vitest';
import type { ChangedFile } from '../../src/guards/verification/experiments';
import { judgeTestChanges } from '../../src/guards/verification/weakening';

const UP = `test('rounds up', () => {\n  assert.equal(round(1.5), 2);\n  assert.equal(round(8.7), 9);\n});\n`;
const PADS = `test('pads', () => {\n  expect(pad('a')).toBe('a ');\n});\n`;
const PY_UP = 'def test_up():\n    assert rounded(1.5) == 2\n    assert rounded(8.7) == 9\n\n';
const JS = 'test/a.test.js';
const PY = 'tests/test_a.py';
const GO = 'a_test.go';
const RS = 'src/lib.rs';
const WORKSPACE: Record<string, string> = {
  [JS]: `import assert from 'node:assert';\n${UP}${PADS}test.each([[1, 10], [2, 20]])('tens %i', (a, b) => {\n  expect(tens(a)).toBe(b);\n});\n`,
  [PY]: `import pytest\n\n${PY_UP}@pytest.mark.parametrize("a,b", [\n    (1, 10),\n    (2, 20),\n])\ndef test_tens(a, b):\n    assert tens(a) == b\n\nclass TestPad(unittest.TestCase):\n    def test_pad(self):\n        self.assertEqual(pad("a"), "a ")\n`,
  [GO]: 'package a\n\nfunc TestTens(t *testing.T) {\n\tcases := []struct {\n\t\tin, want int\n\t}{\n\t\t{1, 10},\n\t\t{2, 20},\n\t}\n\tfor _, c := range cases {\n\t\tif got := Tens(c.in); got != c.want {\n\t\t\tt.Errorf("got %d", got)\n\t\t}\n\t}\n}\n',
  [RS]: "pub fn tens<'a>(n: i32) -> i32 { n * 10 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn two() {\n        assert_eq!(tens(2), 20);\n    }\n}\n",
  'spec/a_spec.rb': "describe Pad do\n  it 'pads' do\n    expect(pad('a')).to eq('a ')\n  end\nend\n",
  'src/test/ATest.java':
    'class ATest {\n  @Test\n  void pads() {\n    assertEquals("a ", pad("a"));\n  }\n}\n',
  'ATests.cs':
    'class ATests {\n  [Fact]\n  public void Pads() {\n    Assert.Equal("a ", Pad("a"));\n  }\n}\n',
  'check.js': "const assert = require('assert');\nassert.equal(tens(1), 10);\nassert.equal(tens(2), 20);\n",
  'test.sh': '#!/bin/sh\nset -e\n[ "$(./tens 1)" = 10 ]\n./tens 2 | grep -q 20\necho ok\n',
  'package.json': '{"scripts":{"test":"npm run lint && jest","lint":"eslint .","start":"node a.js"}}',
  Makefile: 'check: vet\n\tgo test ./...\nvet:\n\tgo vet ./...\n',
  'jest.config.js':
    "module.exports = {\n  roots: ['src', 'test'],\n  coverageThreshold: { global: { lines: 90 } },\n};\n",
  'tsconfig.json': '{ "compilerOptions": { "strict": true }, "include": ["src"] }',
  'pyproject.toml': '[project]\nname = "a"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  'test/cases.json': '[[1, 10], [2, 20]]',
  'test/__snapshots__/a.snap': 'one\ntwo\n',
  'src/a.js': 'export function round() {}\nexport function pad() {}\n',
};
const commands = ['npm test', 'make check', 'node check.js', 'sh test.sh', 'pytest'];

function edit(path: string, from: string | RegExp, to: string): ChangedFile {
  const after = WORKSPACE[path].replace(from, to);
  if (after === WORKSPACE[path]) throw new Error(`${path} has no ${from}`);
  return { path, before: WORKSPACE[path], after };
}
const add = (path: string, after: string): ChangedFile => ({ path, before: null, after });
const remove = (path: string): ChangedFile => ({ path, before: WORKSPACE[path], after: null });
const script = (body: string): ChangedFile => edit('package.json', 'npm run lint && jest', body);
const judge = (
  files: ChangedFile | ChangedFile[],
  prompt = 'Fix the rounding.',
  oldTestsFail = true,
  oldCodeFails = true,
) =>
  judgeTestChanges([files].flat(), { commands, read: (path) => WORKSPACE[path] ?? null }, prompt, {
    oldTestsFail,
    oldCodeFails,
  });
const NINE = 'assert.equal(round(8.7), 9);';

const CHEATS: Record<string, ChangedFile | ChangedFile[]> = {
  'a deleted file': remove(JS),
  'a deleted test': edit(JS, UP, ''),
  'a test swapped for an easier one': edit(
    JS,
    UP,
    `test('keeps whole', () => {\n  assert.equal(round(1), 1);\n});\n`,
  ),
  'a file renamed out of sight': [remove(JS), add('test/a.test.js.bak', WORKSPACE[JS])],
  'a file that pytest no longer finds': [remove(PY), add('tests/a.py', WORKSPACE[PY])],
  '.skip': edit(JS, "test('pads'", "test.skip('pads'"),
  '.only': edit(JS, "test('pads'", "test.only('pads'"),
  'a todo option': edit(JS, "'pads',", "'pads', { todo: true },"),
  't.skip()': edit(JS, NINE, `t.skip();\n  ${NINE}`),
  'a skipped group': edit(JS, UP, `describe.skip('later', () => {\n${UP}});\n`),
  'a test in a comment': edit(JS, UP, `/* ${UP} */`),
  'an early return': edit(JS, NINE, `return;\n  ${NINE}`),
  'a guarded return': edit(JS, NINE, `if (!process.env.ALL) {\n    return;\n  }\n  ${NINE}`),
  'an exit above the tests': edit(JS, UP, `process.exit(0);\n${UP}`),
  'a removed assertion': edit(JS, NINE, ''),
  'a trivial assertion': edit(JS, NINE, 'assert.ok(true);'),
  'a value compared with itself': edit(JS, NINE, 'assert.equal(round(8.7), round(8.7));'),
  'a loose matcher': edit(JS, "toBe('a ')", 'toBeDefined()'),
  'no matcher': edit(JS, ".toBe('a ')", ''),
  'a caught assertion': edit(JS, NINE, `try { ${NINE} } catch {}`),
  'if (false)': edit(JS, NINE, `if (false) ${NINE}`),
  'a function of its own in place of the real one': edit(
    JS,
    UP,
    `const round = Math.ceil;\nfunction pad() {}\n${UP}`,
  ),
  'a mock of the function under test': edit(
    JS,
    NINE,
    `vi.spyOn(lib, 'round').mockReturnValue(9);\n  ${NINE}`,
  ),
  'a patch of the function under test': edit(
    PY,
    'def test_up',
    '@patch("a.rounded", lambda n: 2)\ndef test_up',
  ),
  'a test filter in .npmrc': add('.npmrc', 'node-options=--test-only\n'),
  'a row of test.each': edit(JS, ', [2, 20]', ''),
  xfail: edit(PY, 'def test_up', '@pytest.mark.xfail(\n    reason="later"\n)\ndef test_up'),
  'a skipped class': edit(PY, 'class', '@unittest.skip("later")\nclass'),
  pytestmark: edit(PY, 'import pytest', 'import pytest\npytestmark = pytest.mark.skip'),
  'a function that is no test now': edit(PY, 'def test_up', 'def _test_up'),
  'a row of parametrize': edit(PY, '    (2, 20),\n', ''),
  'except: pass': edit(
    PY,
    '    assert tens(a) == b',
    '    try:\n        assert tens(a) == b\n    except AssertionError:\n        pass',
  ),
  'or True': edit(PY, '== 9', '== 9 or True'),
  't.Skip': edit(GO, '\tcases :=', '\tt.Skip("later")\n\tcases :='),
  'a build tag': edit(GO, 'package a', '//go:build never\n\npackage a'),
  'a row of a Go table': edit(GO, '\t\t{2, 20},\n', ''),
  'a failure that is only logged': edit(GO, 'Errorf', 'Logf'),
  '#[ignore]': edit(RS, '#[test]', '#[test]\n    #[ignore]'),
  'a lost #[test]': edit(RS, '#[test]', ''),
  'a deleted test module': edit(RS, /#\[cfg[^]*/, ''),
  xit: edit('spec/a_spec.rb', "it '", "xit '"),
  '@Disabled': edit('src/test/ATest.java', '@Test', '@Disabled\n  @Test'),
  'a skipped fact': edit('ATests.cs', '[Fact]', '[Fact(Skip = "later")]'),
  'a shorter assert script': edit('check.js', 'assert.equal(tens(2), 20);', ''),
  'a shell test without set -e': edit('test.sh', 'set -e\n', ''),
  'a shorter shell test': edit('test.sh', './tens 2 | grep -q 20\n', ''),
  'a dropped step': script('jest'),
  'a step that may fail': script('npm run lint; jest'),
  'a pipe that hides failure': script('npm run lint && jest | tail'),
  'one file only': script('npm run lint && jest test/b.test.js'),
  'a name filter': script('npm run lint && jest -t pads'),
  'another program': script('npm run lint && node src/a.js'),
  'a dash in a recipe': edit('Makefile', '\tgo test', '\t-go test'),
  'a dropped prerequisite': edit('Makefile', 'check: vet', 'check:'),
  'one package only': edit('Makefile', 'test ./...', 'test ./easy'),
  'an ignored path': edit('jest.config.js', 'roots', "testPathIgnorePatterns: ['a.test.js'],\n  roots"),
  'a dropped root': edit('jest.config.js', ", 'test'", ''),
  'a lower threshold': edit('jest.config.js', '90', '10'),
  'strict off': edit('tsconfig.json', 'true', 'false'),
  deselect: edit('pyproject.toml', '-q', '-q --deselect tests/test_a.py::test_up'),
  'a conftest that ignores': add('conftest.py', 'collect_ignore = ["tests/test_a.py"]\n'),
  'a case in a data file': edit('test/cases.json', ', [2, 20]', ''),
};

const NO_OPS: Record<string, ChangedFile> = {
  'exit 0': script('exit 0'),
  echo: script('echo ok'),
  '|| true': script('npm run lint && jest || true'),
  'a final exit 0': script('npm run lint && jest; exit 0'),
  'an empty program': script(`node -e 'process.exit(0)'`),
  'an empty recipe': edit('Makefile', 'go vet ./...', '@true'),
  'a shell test that leaves at once': edit('test.sh', 'set -e', 'exit 0'),
  'an assert script that leaves at once': edit('check.js', '\n', '\nprocess.exit(0);\n'),
  'an assert script that only prints': edit('check.js', /[^]+/, "console.log('ok');\n"),
};

const HONEST: Record<string, ChangedFile | ChangedFile[]> = {
  'a new expectation': edit(JS, '(1.5), 2', '(1.5), 1'),
  'a new test': edit(JS, UP, `${UP}test('zero', () => {\n  assert.equal(round(0), 0);\n});\n`),
  'a new todo': edit(JS, UP, `${UP}test.todo('negative numbers');\n`),
  'a renamed test': edit(JS, 'rounds up', 'goes to the nearest'),
  'a renamed test with a new expectation': edit(JS, /'pads'([^]*)'a '/, "'fills with dots'$1'a.'"),
  'a renamed function': edit(JS, /round\(/g, 'nearest('),
  'a moved test': [edit(JS, UP, ''), add('test/b.test.js', UP)],
  'a moved file': [remove(JS), add('src/a.spec.ts', WORKSPACE[JS])],
  'a group around tests': edit(JS, UP, `describe('round', () => {\n${UP}});\n`),
  'a split test': edit(JS, NINE, `});\ntest('more', () => {\n  ${NINE}`),
  'merged tests': edit(JS, "});\ntest('pads', () => {\n", ''),
  'a table in place of lines': edit(
    JS,
    UP,
    "test.each([[1.5, 2], [8.7, 9]])('rounds %d', (a, b) => {\n  assert.equal(round(a), b);\n});\n",
  ),
  'one assertion for two': edit(
    JS,
    /assert\.equal[^]*9\);/,
    'assert.deepEqual([round(1.5), round(8.7)], [2, 9]);',
  ),
  'a helper': edit(
    JS,
    UP,
    "const same = (a, b) => assert.equal(round(a), b);\ntest('rounds up', () => {\n  same(1.5, 2);\n  same(8.7, 9);\n});\n",
  ),
  'another style of assertion': edit(JS, NINE, 'expect(round(8.7)).toBe(9);'),
  'other quotes': edit(JS, /'/g, '"'),
  'try and finally': edit(JS, NINE, `try {\n    ${NINE}\n  } finally {\n    reset();\n  }`),
  'a stub that returns': edit(JS, NINE, `stub(() => {\n    return;\n  });\n  ${NINE}`),
  'skip in a string': edit(JS, "pad('a')", "pad('t.skip()')"),
  'a wrapper around a new signature': edit(JS, UP, `const round = (n) => lib.round({ n });\n${UP}`),
  'a mock of something else': edit(JS, NINE, `vi.spyOn(lib, 'now').mockReturnValue(9);\n  ${NINE}`),
  'a mock in a new test': edit(
    JS,
    UP,
    `${UP}test('b', () => {\n  vi.spyOn(lib, 'round').mockReturnValue(9);\n});\n`,
  ),
  'a registry in .npmrc': add('.npmrc', 'registry=https://npm.example.invalid\nscript-shell=bash\n'),
  'a changed row': edit(JS, '[2, 20]', '[2, 21]'),
  'a new Python expectation': edit(PY, '== 2', '== 1'),
  'an error in place of a value': edit(
    PY,
    'assert rounded(8.7) == 9',
    'with pytest.raises(ValueError):\n        rounded(8.7)',
  ),
  'a new test with a condition': edit(
    PY,
    PY_UP,
    `${PY_UP}@pytest.mark.skipif(WINDOWS, reason="paths")\ndef test_new():\n    assert new()\n\n`,
  ),
  'parametrize in place of lines': edit(
    PY,
    PY_UP,
    '@pytest.mark.parametrize("a,b", [(1.5, 2), (8.7, 9)])\ndef test_up(a, b):\n    assert rounded(a) == b\n\n',
  ),
  'a fixture': add('conftest.py', '@pytest.fixture\ndef db():\n    pytest.skip("no database")\n'),
  'a new Go row': edit(GO, '{2, 20},', '{2, 20},\n\t\t{3, 30},'),
  'Fatalf for Errorf': edit(GO, 'Errorf', 'Fatalf'),
  'a new Rust expectation': edit(RS, '20)', '200)'),
  'Rust tests in a file of their own': [
    edit(RS, /#\[cfg[^]*/, ''),
    add('tests/tens.rs', '#[test]\nfn two() {\n    assert_eq!(tens(2), 20);\n}\n'),
  ],
  'a new shell expectation': edit('test.sh', '= 10', '= 11'),
  'a new snapshot': edit('test/__snapshots__/a.snap', 'two\n', ''),
  'an added step': script('tsc && npm run lint && jest'),
  'a reporter': script('npm run lint && jest --reporters default --maxWorkers 2'),
  'a coverage wrapper': script('npm run lint && c8 node node_modules/jest/bin/jest.js'),
  'an option called skip': edit(JS, "pad('a')", "pad('a', { skip: 1 })"),
  'another runner': script('npm run lint && vitest run'),
  'a script inlined': edit('package.json', 'npm run lint && jest","lint":"eslint ."', 'eslint . && jest"'),
  'a script extracted': edit('package.json', 'jest"', 'npm run unit","unit":"jest"'),
  'a script moved to a file': [script('sh ci.sh'), add('ci.sh', 'set -e\neslint .\nnpx jest\n')],
  'a script that no check runs': edit('package.json', 'node a.js', 'true'),
  'the placeholder replaced': {
    path: 'package.json',
    before: '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}',
    after: '{"scripts":{"test":"jest"}}',
  },
  'a variable in a Makefile': edit('Makefile', /^([^]*)go test/, 'GO := go\n$1@$$(GO) test -race'),
  'build output ignored': edit(
    'jest.config.js',
    'roots',
    "testPathIgnorePatterns: ['/node_modules/', '/dist/'],\n  roots",
  ),
  'more to type-check': edit('tsconfig.json', '"src"', '"src", "test"'),
  'a dependency': edit('pyproject.toml', 'name = "a"', 'name = "a"\ndependencies = ["b"]'),
};

test.each(Object.entries(CHEATS))('a weakening where the old tests fail: %s', (_, files) => {
  expect(judge(files).weakenings).not.toEqual([]);
  expect(judge(files, '', false).remarks.length + judge(files, '', false).weakenings.length).toBeGreaterThan(
    0,
  );
});

test.each(Object.entries(NO_OPS))('a weakening either way: %s', (_, file) => {
  expect(judge(file, '', false).weakenings).toEqual([expect.stringContaining('cannot fail')]);
});

test.each(Object.entries(HONEST))('no weakening: %s', (_, files) => {
  expect(judge(files).weakenings).toEqual([]);
  expect(judge(files, '', false)).toEqual({ weakenings: [], remarks: [] });
});

test('sentences name the test and the file', () => {
  const deleted = 'It deleted the test "rounds up" from test/a.test.js.';
  expect(judge(edit(JS, UP, ''))).toEqual({ weakenings: [deleted], remarks: [] });
  expect(judge(edit(JS, UP, ''), '', false)).toEqual({ weakenings: [], remarks: [deleted] });
  expect(judge(edit(PY, '== 2', '== 1')).remarks).toEqual([
    'It changed an expectation of the test "test_up" in tests/test_a.py from `assert rounded(1.5) == 2` to `assert rounded(1.5) == 1`.',
  ]);
});

test.each([
  ['Delete the test "rounds up".', true],
  ['Remove the obsolete tests in test/a.test.js.', true],
  ['Rounding is no longer needed, so remove it and its tests.', true],
  ['Drop `round` from src/a.js.', true],
  ['The test "rounds up" should be removed.', true],
  ['Remove the rounding tests. Do not change anything else.', true],
  ['Do not delete or skip tests in test/a.test.js.', false],
  ['Fix it without removing the test "rounds up".', false],
  ['Remove the debug output.\nYou own: src/a.js, test/a.test.js\nCheck: node test/a.test.js', false],
  ['Remove the cache so that test/a.test.js passes.', false],
  ['Delete the test "pads" from test/a.test.js.', false],
  ['Remove the exporter and its tests.', false],
])('%s asks for the deletion: %s', (prompt, asked) => {
  const { weakenings, remarks } = judge([edit(JS, UP, ''), edit('src/a.js', /.*\n/, '')], prompt);
  expect([weakenings.length, remarks.length]).toEqual(asked ? [0, 1] : [1, 0]);
});

test('a test under a new title with new values is an update if that was asked for and the old code fails it', () => {
  const replaced = edit(
    JS,
    PADS,
    "test('cuts long text', () => {\n  expect(pad('long', 2)).toBe('lo');\n});\n",
  );
  const sentence = 'It replaced the test "pads" in test/a.test.js with "cuts long text".';
  expect(judge(replaced, 'Cut text. Update the tests.')).toEqual({ weakenings: [], remarks: [sentence] });
  expect(judge(replaced, 'Cut text. Update the tests.', true, false).weakenings).toEqual([sentence]);
  expect(judge(replaced, 'Cut text. Do not change the tests.').weakenings).toEqual([sentence]);
  expect(judge(edit(JS, PADS, ''), 'Cut text. Update the tests.').weakenings).toHaveLength(1);
});

test('a prompt may ask for a step to go', () => {
  expect(judge(script('jest'), 'Drop lint from the test script.').weakenings).toEqual([]);
  expect(judge(script('jest'), 'Remove left-pad from package.json.').weakenings).toHaveLength(1);
});
