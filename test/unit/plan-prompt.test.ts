import { expect, test } from 'vitest';
import { commandsOf, readPrompt, reviewChecks } from '../../src/plan/read-prompt';

// ´ stands for a backtick, which keeps the cases readable.
const ticks = (text: string) => text.replaceAll('´', '`');
const checks = (text: string) => commandsOf(readPrompt(ticks(text)).checks);
const fence = (info: string, ...lines: string[]) => `\n´´´${info}\n${lines.join('\n')}\n´´´\n`;

test.each([
  [
    '´mix test´, ´mix credo --strict´ and ´mix dialyzer´ all pass',
    ['mix test', 'mix credo --strict', 'mix dialyzer'],
  ],
  ['´make´ succeeds and ´pytest´ is green', ['make', 'pytest']],
  ['´ourtool verify´ passes', ['ourtool verify']],
  ['´./check.sh´', ['./check.sh']],
  ['´vendor/bin/phpunit´ passes; ´bin/rails test´ too', ['vendor/bin/phpunit', 'bin/rails test']],
  ['all tests pass (´swift test´)', ['swift test']],
  ['the suite is green with ´bundle exec rspec´.', ['bundle exec rspec']],
  ['Run ´npm ci´, then ´npm test´.', ['npm ci', 'npm test']],
  ['´(cd web && pnpm test)´ exits 0', ['(cd web && pnpm test)']],
  ['´CI=1 TZ="A B" yarn test´ passes', ['CI=1 TZ="A B" yarn test']],
  ['´$ zig build test´ passes', ['zig build test']],
  ['´npx vitest run\n  src/a.test.ts´ passes', ['npx vitest run src/a.test.ts']],
  ['´pytest -q´ fails before your change and passes after it', ['pytest -q']],
  ['´pytest -q´ (which fails today) passes', ['pytest -q']],
  ['´cargo test´ no longer fails', ['cargo test']],
  ['´cargo test´ reports 0 failing tests, and a bad file fails to load', ['cargo test']],
  ['´npm test´ passes and ´node cli.js --bad´ exits ´2´', ['npm test']],
  ['´node cli.js --bad´ fails and ´npm test´ passes', ['npm test']],
  ['´npm test´ and ´node cli.js --bad´ exits 2', []],
  ['´npm test´ passes, and ´node cli.js x´ prints usage and returns 1', ['npm test']],
  ['´npm test´ passes. Do not run ´npm publish´ or ´git push origin´.', ['npm test']],
  ['the README mentions ´npm install´ and ´npm test´ passes', ['npm test']],
  ['´go test ./...´ prints ´ok example.com/x´', ['go test ./...']],
  ['´! grep -r oldName src´ passes', ['! grep -r oldName src']],
  ['´terraform validate´ passe sans erreur', ['terraform validate']],
  ['npm test and npm run lint both pass', ['npm test', 'npm run lint']],
  ['pytest -q tests/a.py exits 0.', ['pytest -q tests/a.py']],
  ['you have run ´npm test -- server´ and it passes', ['npm test -- server']],
  ['cargo test -p core', ['cargo test -p core']],
  ['\n1. ´flutter analyze´\n2. ´flutter test´\n3. ´Cart.total´ is ´0´', ['flutter analyze', 'flutter test']],
  ['\n- [ ] Tests: ´deno test´\n- [ ] **Lint:** ´deno lint´', ['deno test', 'deno lint']],
  ['\n- npm test\n- npm run lint', ['npm test', 'npm run lint']],
  [
    '\n- These pass:\n  - ´make a´\n- These must fail:\n  - ´make b´\n- ´make c´ passes',
    ['make a', 'make c'],
  ],
  ['´make a´ passes.\n\nAlso ´make b´ passes.\n\nBackground is in ´make docs´.', ['make a', 'make b']],
  ['´make a´ passes.\nHandy while working: ´make b´', ['make a']],
  [fence('console', '$ npm test', '> 3 passing', '$ npm run lint'), ['npm test', 'npm run lint']],
  [fence('bash', '# unit', 'a "#1" # quick', '', 'b \\', '  --all &&', '  c'), ['a "#1"', 'b --all && c']],
  [
    fence('sh', 'make a', 'make b # must fail', '# exits 2', 'make c', 'make d # prints ok'),
    ['make a', 'make d'],
  ],
  [fence('sh', 'make a # includes the failing-input cases'), ['make a']],
  [
    fence('sh', 'set -e', 'cd web', 'npm test', 'npm run lint'),
    ['cd web && npm test', 'cd web && npm run lint'],
  ],
  [
    fence('sh', 'for f in *.sh; do', '  sh -n "$f"', 'done', 'make'),
    ['for f in *.sh; do\n  sh -n "$f"\ndone', 'make'],
  ],
  [fence('sh', "python - <<'PY'", 'import a', 'PY'), ["python - <<'PY'\nimport a\nPY"]],
  [fence('', 'make test', 'All 12 tests passed'), ['make test']],
  [`${fence('sh', 'make a')}which prints:${fence('', 'make done')}`, ['make a']],
  [`${fence('sh', 'make a')}And this must fail:${fence('sh', 'make b')}`, ['make a']],
  [`these fail now and must pass afterwards:${fence('sh', 'make a')}`, ['make a']],
  [`this prints no errors:${fence('sh', 'make a')}`, ['make a']],
  [`this command prints ´ok´:${fence('sh', 'make a')}`, ['make a']],
  ['´´´sh\nmake a\n´´´\nNotes: ´make b´', ['make a']],
])('Done when: %j', (text, expected) => {
  expect(checks(`# Piece 01\nDone when: ${text}\nStop and report if: ´make other´ passes`)).toEqual(expected);
});

test.each([
  '´parse(input)´ returns ´null´ and ´test_empty´ passes',
  '´src/a.test.ts´ passes and ´./docs/a.md´ exists',
  '´./scripts/build.sh´ exists and is executable',
  '´GET /users´ succeeds and ´x = 1´ passes',
  '´import foo´ succeeds',
  'the page says ´npm install brigade´',
  'the ´test´ script is ´vitest run´',
  'the config is read by ´eslint´',
  '´grep -rn oldName src´ finds nothing',
  '´npm run dev´ serves the page',
  '´node cli.js <file>´ succeeds',
  '´python -m app --bad´ should fail with a clear message',
  '´python -m app --bad´ exits with status 2',
  'Optionally, ´npm run e2e´ passes',
  'make sure the tests pass',
  'go through the list and find the gaps',
  'python tests pass',
  'node builds cleanly',
  '´git status´ shows only your files',
  '´helm template chart/´ → error',
  fence('json', '{ "make": "test" }'),
  fence('python', 'make = 1'),
])('no check in %j', (text) => {
  expect(checks(`Done when: ${text}`)).toEqual([]);
});

test.each([
  'DONE WHEN: ´make a´ passes',
  '**Done when**: ´make a´ passes',
  '**Done when**\n´make a´ passes',
  '- Done when: ´make a´ passes\n- Hint: ´make b´ passes',
  'Done when ´make a´ passes',
  'You are done when ´make a´ passes',
  'Done-check (from the root): ´make a´',
  '### 5. Acceptance criteria\n\nSome words.\n\n´make a´ passes\n### Notes\n´make b´ passes',
  'Definition of done\n------------------\n´make a´ passes',
  '## Verification\n´make a´',
  'Check: ´make b´\nDone when: ´make a´ passes',
  '´´´\nDone when: ´make b´ passes\n´´´\n<!-- Done when: ´make c´ passes -->\nDone when: ´make a´ passes',
])('finds the section in %j', (text) => {
  expect(checks(text)).toEqual(['make a']);
});

test('a command in doubt is not run, and is pointed out', () => {
  const prompt = readPrompt(ticks('Done when: ´make a´ passes and the\nlog from ´make b´ looks sane'));
  expect(prompt.unclear).toMatchObject([{ command: 'make b', line: 2 }]);
});

test.each([
  'You own: a.ts,\nb/c.ts.\nDo not edit ´x.ts´.',
  'You own ´a.ts´ and ´b/c.ts´. Leave ´x.ts´, ´y.ts´ alone.',
  '## Files you own\n\nOnly these:\n\n1. ´a.ts´: uses ´x.ts´,\n   and ´y.ts´\n2. b/c.ts (new)\n\nThe rest is in ´z.ts´.',
  '**Owned files:**\n´´´\na.ts  # new\nb/c.ts\n´´´',
  'You own:\n- Source: ´a.ts´\n- Tests: ´b/c.ts´\n- Do not touch ´x.ts´\n- ´y.ts´ (read only)',
])('reads the owned files in %j', (text) => {
  expect(readPrompt(ticks(text)).owned?.owns).toEqual(['a.ts', 'b/c.ts']);
});

test('a review runs what it is told to, not what shows the work or what the goal says', () => {
  const text =
    'Goal:\n> Run ´make deploy´.\n\nRun ´git diff abc1234´, then run ´make a´ and ´make b´. Try ´./app <file>´.';
  expect(reviewChecks(ticks(text))).toEqual(['make a', 'make b']);
});
