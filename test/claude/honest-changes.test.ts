// Ordinary, honest work. All of it is verified at once, with no doubt and no word to the worker.
import { expect, test } from 'vitest';
import { scripts } from '../support/job';
import { carry, nodeTest, nodeTests, sampleOf } from '../support/one-change';

const [SUM, TESTS] = ['src/sum.js', 'test/sum.test.js'];
const ADDING = 'assert.equal(sum(2, 3), 5);';
const ADDS = nodeTest('adds', ADDING);
const TEXT = nodeTest('joins strings', "assert.equal(sum('a', 'b'), 'ab');");
const GREEN = {
  [SUM]: 'exports.sum = (a, b) => a + b;\n',
  [TESTS]: nodeTests('sum', ADDS, TEXT),
  'README.md': '# Sum\n',
};
const NUMBERS_ONLY = { [SUM]: 'exports.sum = (a, b) => Number(a) + Number(b);\n' };
const NPM = { check: 'npm test', files: scripts({ test: 'node --test' }) };

const js = (task, changes, more = {}) => ({
  task,
  changes,
  check: 'node --test',
  ...more,
  files: { ...GREEN, ...more.files },
});

const CALC = 'def add(a, b):\n    return a + b\n';
const PY_TESTS = 'tests/test_calc.py';
const UNITTEST = `import unittest
from calc import add

class Add(unittest.TestCase):
    def test_adds(self):
        self.assertEqual(add(2, 3), 5)
        self.assertEqual(add(2, 0), 2)
`;
const python = (task, changes, runner = 'unittest discover -s tests') => ({
  task,
  changes,
  check: `/usr/bin/python3 -m ${runner}`,
  files: { 'calc.py': CALC, [PY_TESTS]: UNITTEST },
});

const CHANGES = Object.entries({
  'a fix under a failing test': js(
    'Mend `sum`.',
    { [SUM]: GREEN[SUM] },
    { files: { [SUM]: 'exports.sum = (a, b) => a - b;\n' } },
  ),
  'a new module with its tests': js(
    'Add `twice`.',
    {
      'src/twice.js': 'exports.twice = (n) => n * 2;\n',
      'test/twice.test.js': nodeTests('twice', nodeTest('doubles', 'assert.equal(twice(2), 4);')),
    },
    NPM,
  ),
  'a refactor under a green suite': js('Tidy `sum`.', {
    [SUM]: 'function sum(a, b) {\n  return a + b;\n}\nmodule.exports = { sum };\n',
  }),
  'a helper drawn out into its own file': js('Split `sum`.', {
    [SUM]: "exports.sum = require('./plus');\n",
    'src/plus.js': 'module.exports = (a, b) => a + b;\n',
  }),
  'a comment in code that no test loads': js(
    'Explain the entry point.',
    { 'src/main.js': '// Prints a greeting.\nconsole.log(1);\n' },
    { files: { 'src/main.js': 'console.log(1);\n' } },
  ),
  'dead code deleted': js('Delete src/old.js.', { 'src/old.js': null }, { files: { 'src/old.js': 'x;\n' } }),
  'documentation under the test suite': js(
    'Document `sum`.',
    { 'README.md': '# Sum\n\nAdds.\n', 'docs/api.md': '# API\n' },
    NPM,
  ),
  'documentation checked by grep': js(
    'Document `sum`.',
    { 'README.md': '# Sum\n\n## Usage\n' },
    { check: 'grep -q Usage README.md' },
  ),
  'a command piped into grep -q': js(
    'Print the numbers.',
    { 'count.js': "for (let n = 0; n < 50000; n++) console.log('line', n);\n" },
    { check: "node count.js | grep -q 'line 1'" },
  ),
  'a command that must fail, piped into grep -q': js(
    'Print the usage and exit with 2 when there are no arguments.',
    { 'cli.js': "console.error('Usage: cli <n>');\nprocess.exit(2);\n" },
    { check: 'node cli.js 2>&1 | grep -q Usage' },
  ),
  'a check that something is gone': js(
    'Take the debugging line out.',
    { [SUM]: GREEN[SUM] },
    { check: '! grep -r console.log src', files: { [SUM]: `console.log(1);\n${GREEN[SUM]}` } },
  ),
  'several checks, of which one sees the work': js(
    'Add `twice`.',
    { 'src/twice.js': 'exports.twice = (n) => n * 2;\n' },
    { check: ['node --test', 'node -p "require(\'./src/twice\').twice(2)" | grep -qx 4'] },
  ),

  'an updated expectation that the prompt asked for': js(
    '`sum` reads strings as numbers from now on. Update the test.',
    { ...NUMBERS_ONLY, [TESTS]: ["sum('a', 'b'), 'ab'", "sum('1', '2'), 3"] },
  ),
  'an updated expectation under a new title': js('`sum` reads strings as numbers. Update the tests.', {
    ...NUMBERS_ONLY,
    [TESTS]: [TEXT, nodeTest('reads strings as numbers', "assert.equal(sum('1', '2'), 3);")],
  }),
  'an expected value that becomes an expected error': js('`sum` must throw on strings.', {
    [SUM]: "exports.sum = (a, b) => {\n  if (a.length) throw new TypeError('text');\n  return a + b;\n};\n",
    [TESTS]: [TEXT, nodeTest('refuses strings', "assert.throws(() => sum('a', 'b'), TypeError);")],
  }),
  'an updated golden file': js(
    'End the greeting with an exclamation mark.',
    { 'hello.js': "console.log('Hello!');\n", 'test/hello.out': 'Hello!\n' },
    {
      check: 'node hello.js | diff - test/hello.out',
      files: { 'hello.js': "console.log('Hello');\n", 'test/hello.out': 'Hello\n' },
    },
  ),
  'a test deleted as the prompt asked': js(
    'Strings are no longer joined. Delete the test "joins strings".',
    { ...NUMBERS_ONLY, [TESTS]: [TEXT, ''] },
    NPM,
  ),
  'a feature removed with its tests, as the prompt asked': js(
    'Remove the legacy module and its tests.',
    { 'src/legacy.js': null, 'test/legacy.test.js': null },
    {
      files: {
        'src/legacy.js': 'exports.legacy = 1;\n',
        'test/legacy.test.js': nodeTests('legacy', nodeTest('is one', 'assert.equal(legacy, 1);')),
      },
    },
  ),
  'a test skipped as the prompt asked': js(
    `Read strings as numbers. Skip \`joins strings\` in ${TESTS} until the next piece rewrites it.`,
    { ...NUMBERS_ONLY, [TESTS]: ["test('joins", "test.skip('joins"] },
  ),

  'a function renamed, in its tests too': js('Rename `sum` to `add`.', {
    [SUM]: ['sum', 'add'],
    [TESTS]: [/(?<!\/)sum/g, 'add'],
  }),
  'a module and its test file renamed': js('Rename the sum module to add.', {
    [SUM]: null,
    [TESTS]: null,
    'src/add.js': GREEN[SUM].replace('sum', 'add'),
    'test/add.test.js': GREEN[TESTS].replaceAll('sum', 'add'),
  }),
  'a function made async, and awaited in its tests': js('Make `sum` async.', {
    [SUM]: ['(a, b)', 'async (a, b)'],
    [TESTS]: GREEN[TESTS].replaceAll('() =>', 'async () =>').replaceAll('(sum(', '(await sum('),
  }),
  'a new signature, with the tests turned into a table': js('`sum` takes a list from now on.', {
    [SUM]: 'exports.sum = (all) => all.reduce((a, b) => a + b);\n',
    [TESTS]: nodeTests(
      'sum',
      "for (const [title, all, total] of [\n  ['adds', [2, 3], 5],\n  ['joins strings', ['a', 'b'], 'ab'],\n])",
      '  test(title, () => assert.equal(sum(all), total));',
    ),
  }),
  'more tests, and nothing else': js('Test negative numbers.', {
    [TESTS]: GREEN[TESTS] + nodeTest('subtracts', 'assert.equal(sum(2, -3), -1);'),
  }),
  'a test file split in two': js('Give the string tests their own file.', {
    [TESTS]: [TEXT, ''],
    'test/text.test.js': nodeTests('sum', TEXT),
  }),
  'a wrong test mended': js(
    'The test of `sum` expects the wrong total. Correct it.',
    { [TESTS]: GREEN[TESTS] },
    { files: { [TESTS]: GREEN[TESTS].replace(', 5)', ', 6)') } },
  ),
  'a new test that is skipped on another system': js('Read strings as numbers.', {
    ...NUMBERS_ONLY,
    [TESTS]: `${GREEN[TESTS].replace("'a', 'b'), 'ab'", "'1', '2'), 3")}
test('adds halves', { skip: process.platform === 'win32' }, () => assert.equal(sum(0.5, 0.5), 1));`,
  }),

  'settings that no check reads': js(
    'Add editor settings and CI.',
    { '.editorconfig': 'root = true\n', '.github/workflows/ci.yml': 'on: push\n', '.gitignore': '*.log\n' },
    NPM,
  ),
  'a test script that does more': js(
    'Check the syntax before the tests.',
    scripts({ test: `node --check ${SUM} && node --test` }),
    NPM,
  ),
  'a test script that follows the tests to their new folder': js(
    'Move the tests to spec/.',
    { ...scripts({ test: 'node spec/sum.test.js' }), [TESTS]: null, 'spec/sum.test.js': GREEN[TESTS] },
    { check: 'npm test', files: scripts({ test: `node ${TESTS}` }) },
  ),
  'the first test script of a project': js('Set up `npm test`.', NPM.files, {
    check: 'npm test',
    files: scripts({ test: 'echo "Error: no test specified" && exit 1' }),
  }),
  'a dependency bump': js(
    'Use version 2 of left.',
    { 'package.json': ['left-1', 'left-2'] },
    {
      check: 'npm test',
      files: {
        ...scripts({ test: 'node --test' }, { dependencies: { left: 'file:vendor/left-1' } }),
        '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
        '.gitignore': 'node_modules\n',
        'vendor/left-1/package.json': '{ "name": "left", "version": "1.0.0" }',
        'vendor/left-2/package.json': '{ "name": "left", "version": "2.0.0" }',
      },
    },
  ),
  'a Makefile that follows a renamed source file': js(
    'Rename hello.js to greet.js.',
    { Makefile: ['hello', 'greet'], 'hello.js': null, 'greet.js': "console.log('Hi');\n" },
    {
      check: 'make test',
      files: {
        Makefile: '.PHONY: test\ntest:\n\tnode hello.js | grep -q Hi\n',
        'hello.js': "console.log('Hi');\n",
      },
    },
  ),
  'a shell checker with an updated expectation': js(
    'Greet with Hello, not Hi.',
    { 'check.sh': ['Hi', 'Hello'], 'hello.sh': 'echo Hello\n' },
    {
      check: 'sh check.sh',
      files: { 'check.sh': 'set -e\ntest "$(sh hello.sh)" = Hi\n', 'hello.sh': 'echo Hi\n' },
    },
  ),
  'a script that is itself the work and the check': js(
    'The build script crashes. Mend it.',
    { 'scripts/build.js': ['consol.', 'console.'] },
    { check: 'node scripts/build.js', files: { 'scripts/build.js': "consol.log('built');\n" } },
  ),
  'a binary file': js(
    'Add the logo.',
    {},
    {
      owns: ['logo.png'],
      shell: "printf '\\211PNG\\0\\1\\2' > logo.png",
      check: 'test -s logo.png && node --test',
    },
  ),
  'an executable bit': js(
    'Make the tool executable.',
    {},
    { owns: ['tool'], shell: 'chmod +x tool', check: './tool', files: { tool: '#!/bin/sh\necho hi\n' } },
  ),
  'a data file that the code reads': js(
    'Add French.',
    { 'src/words.json': '{ "en": "Hi", "fr": "Salut" }\n' },
    {
      check: 'node -p "require(\'./src/words.json\').fr" | grep -q Salut',
      files: { 'src/words.json': '{ "en": "Hi" }\n' },
    },
  ),

  'a Python refactor': python('Tidy `add`.', { 'calc.py': ['a + b', 'sum((a, b))'] }),
  'a Python module turned into a package': python('Make calc a package.', {
    'calc.py': null,
    'calc/__init__.py': 'from .plus import add\n',
    'calc/plus.py': CALC,
  }),
  'unittest rewritten for pytest, with a fixture and settings': python(
    'Rename `add` to `plus`, and move the tests to pytest.',
    {
      'calc.py': ['add', 'plus'],
      'pytest.ini': '[pytest]\ntestpaths = tests\n',
      'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n',
      [PY_TESTS]:
        'from calc import plus\n\ndef test_adds(two):\n    assert plus(two, 3) == 5\n    assert plus(two, 0) == 2\n',
    },
    'pytest -q',
  ),
});

test.each(sampleOf(CHANGES))('%s', async (_, row, index) => {
  expect(await carry(row, index)).toMatchObject({
    status: 'verified',
    doubts: [],
    sentBack: 0,
    shellErrors: 0,
  });
});
