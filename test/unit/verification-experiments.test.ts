import { expect, test } from 'vitest';
import { type ChangedFile, planExperiments } from '../../src/guards/verification/experiments';
import { isInvisibleToChecks } from '../../src/guards/verification/file-roles';

/** `+path` is added and `-path` is deleted. */
const fileOf = (path: string): ChangedFile => ({
  path: path.replace(/^[+-]/, ''),
  before: path.startsWith('+') ? null : 'old\n',
  after: path.startsWith('-') ? null : 'new\n',
});
const WORKSPACE: Record<string, string> = {
  'package.json': JSON.stringify({
    scripts: { test: 'npm run build && node tools/all.js', build: 'node tools/pack.js' },
  }),
  Makefile: 'check: gen\n\t@python tools/compare.py\ngen:\n\tpython tools/gen.py\n',
};
const plan = (files: ChangedFile[], command = 'npm test') =>
  planExperiments(files, { commands: [command], read: (path) => WORKSPACE[path] ?? null });
const paths = (edits: { path: string }[]): string => edits.map(({ path }) => path).join(' ');

test.each([
  // changed, check, subject, taken back, old tests
  ['src/a.js +test/a.test.js test/b.test.js README.md', 'npm test', 'src/a.js', 'src/a.js', 'test/b.test.js'],
  ['+src/01.txt -src/b.js .gitignore', 'true', 'src/01.txt', 'src/01.txt src/b.js', ''],
  ['+a_test.go', 'go test', 'a_test.go', '', ''],
  [
    'test/__snapshots__/a.snap',
    'jest',
    'test/__snapshots__/a.snap',
    'test/__snapshots__/a.snap',
    'test/__snapshots__/a.snap',
  ],
  ['tsconfig.json package-lock.json', 'tsc', 'tsconfig.json', 'tsconfig.json', 'tsconfig.json'],
  ['README.md +docs/a.png docs/a.txt mkdocs.yml .gitignore LICENSE +.changeset/a.md', 'true', '', '', ''],
  ['-src/a.js -test/a.test.js .gitignore', 'npm test', '', '', 'test/a.test.js'],
  ['a.py +tests/conftest.py +tests/test_a.py', 'pytest', 'a.py', 'a.py', 'tests/conftest.py'],
  ['tools/all.js tools/pack.js', 'npm test', 'tools/pack.js', 'tools/pack.js', 'tools/all.js'],
  ['tools/compare.py tools/gen.py', 'make check', 'tools/gen.py', 'tools/gen.py', 'tools/compare.py'],
  ['a.js web/verify.sh', 'node a.js && cd web && sh verify.sh', 'a.js', 'a.js', 'web/verify.sh'],
  ['src/cli.js', 'node src/cli.js | grep x', 'src/cli.js', 'src/cli.js', ''],
  ['check.js', 'grep x check.js', 'check.js', 'check.js', ''],
])('%s under %s', (changed, command, subject, takeBack, oldTests) => {
  const planned = plan(changed.split(' ').map(fileOf), command);
  expect([
    planned.subject.join(' '),
    paths(planned.spoil),
    paths(planned.takeBack),
    paths(planned.oldTests),
  ]).toEqual([subject, subject, takeBack, oldTests]);
});

test.each([
  ['.editorconfig', null, 'root = true\n', '', true],
  ['.github/release.js', null, 'a();\n', '', false],
  ['a.js', 'a();\nb();\n', '/** One. */\na(); // Two.\n\nb();\n', 'Add comments.', true],
  ['a.py', 'def a():\n    b()\n', 'def a():\n    """One."""\n    b()\n', 'Add docstrings.', true],
  ['a.js', 'a();\n', 'a(); // TODO\n', 'Add invoices.', false],
  ['a.js', 'a();\nb();\n', 'a();\n// b();\n', 'Add comments.', false],
  ['a.py', 'if a:\n    b()\nc()\n', 'if a:\n    b()\n    c()\n', 'Add comments.', false],
])('%s, from %j to %j, may go unseen for %j: %s', (path, before, after, prompt, may) => {
  expect(isInvisibleToChecks({ path, before, after }, prompt)).toBe(may);
});

test('inline Rust tests are spliced', () => {
  const tests = (name: string): string => `#[cfg(test)]\nmod tests { fn ${name}() {} }\n`;
  const path = 'src/lib.rs';
  const planned = plan([{ path, before: `fn a() {}\n${tests('x')}`, after: `fn b() {}\n${tests('y')}` }]);
  expect(planned.takeBack).toEqual([{ path, to: 'text', text: `fn a() {}\n${tests('y')}` }]);
  expect(planned.oldTests).toEqual([{ path, to: 'text', text: `fn b() {}\n${tests('x')}` }]);
  expect(plan([{ path, before: 'fn a() {}\n', after: `fn a() {}\n\n${tests('y')}` }]).takeBack).toEqual([]);
});

test('a manifest gets back only its old scripts and runner settings', () => {
  const oldTests = (before: object, after: object) =>
    plan([{ path: 'package.json', before: JSON.stringify(before), after: JSON.stringify(after) }]).oldTests;
  const scripts = { test: 'jest' };
  expect(
    oldTests({ scripts }, { scripts: { ...scripts, lint: 'eslint' }, dependencies: { a: '1' } }),
  ).toEqual([]);
  expect(
    oldTests({ scripts }, { scripts: { test: 'true', a: 'a' }, type: 'module', jest: {} }),
  ).toMatchObject([{ text: '{"scripts":{"test":"jest","a":"a"},"type":"module"}\n' }]);
  const [before, after] = ['a', 'b'].map(
    (x) => `[project]\nname = "${x}"\n[tool.pytest.ini_options]\naddopts = "${x}"\n`,
  );
  expect(plan([{ path: 'pyproject.toml', before, after }]).oldTests).toMatchObject([
    { text: '[project]\nname = "b"\n[tool.pytest.ini_options]\naddopts = "a"\n' },
  ]);
  expect(
    plan([{ path: 'Makefile', before: 'test:\n\ta\n', after: 'test:\n\ta\nlint:\n\tb\n' }]).oldTests,
  ).toEqual([]);
});
