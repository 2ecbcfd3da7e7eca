// Compares test files before and after a piece, to find tests that were deleted, skipped or loosened.
import { type Assertion, isLive } from './assertions';
import {
  type ChangedFile,
  type Finding,
  firstChange,
  fromTo,
  linesOf,
  unformatted,
  without,
} from './changes';
import { isNamedLikeTest } from './file-roles';
import { readTestFile, type TestCase } from './test-cases-and-skips';

/** Bounds the time that is spent on looking for renamed tests. */
const MOST_COMPARISONS = 100_000;
/** Paths that test runners skip, such as `disabled/` or Go's `_name.go`. */
const SKIPPED_PATH = /(^|\/)[._]?(disabled|skip(ped)?|ignored?|old|archived?|testdata)\/|(^|\/)_[^/]*\.go$/;

const SUBJECT = /\b(?!assert|expect|require|to[A-Z])[a-z_]\w*(?=\()(?<!(?:assert|require|\bt)\.\w+)/gi;

const keyOf = ({ text }: Assertion): string => unformatted(text);
const liveIn = ({ assertions }: TestCase): Assertion[] => assertions.filter(isLive);
const literalsIn = (text: string): string[] =>
  (text.match(/"[^"\n]*"|'[^'\n]*'|(?<![\w.])\d[\d.]*/g) ?? []).map(unformatted);
/** The calls that make up what a test does, such as `round(2.5)`, without its expectations. */
const callsIn = (text: string): string[] =>
  (text.match(/(?<![\w.])(?!t\.|self\.|assert|expect|async|func)[\w.]+\([^()]*\)/gi) ?? []).map(unformatted);

/** The functions that a test's assertions are about. */
const subjectsOf = (test: TestCase): string[] =>
  liveIn(test).flatMap(({ text }) => text.match(SUBJECT) ?? []);

/** Whether test code defines or mocks a function, and does not merely wrap the real one. */
function definesOrMocks(code: string, name: string): boolean {
  const defined = String.raw`\b(def|function|func|fn) ${name}\b|\b${name} = (async )?(function|lambda|(jest|vi|mock)\.fn|(\([^()]*\)|\w+) =>)`;
  const mocked = String.raw`\b(patch|patch\.object|setattr|mock\.method)\([^()]*["'.]${name}["']|\b(spyOn|stub)\([^()]*["']${name}["']\)\.(mock|returns|callsFake)`;
  const wrapped = String.raw`\b${name}( as |: )\w+\s*[,}\n]|\w\.${name}\(`;
  return RegExp(mocked).test(code) || (RegExp(defined).test(code) && !RegExp(wrapped).test(code));
}

function isReplacedBy(old: TestCase, now: TestCase): boolean {
  const exact = (test: TestCase): number =>
    liveIn(test).filter(({ strength }) => strength === 'exact').length;
  const subjects = subjectsOf(now);
  return (
    now.skips === 0 &&
    exact(now) >= Math.max(exact(old), 1) &&
    subjectsOf(old).some((one) => subjects.includes(one))
  );
}

function similarity(a: string, b: string): number {
  const [one, other] = [new Set(a.match(/[\w.]+/g)), new Set(b.match(/[\w.]+/g))];
  const shared = [...one].filter((word) => other.has(word)).length;
  return shared / (one.size + other.size - shared || 1);
}

function hasSimilarBody(old: TestCase, now: TestCase): boolean {
  const keeps = (partsOf: (text: string) => string[]): boolean =>
    partsOf(old.body).length > 0 && without(partsOf(old.body), partsOf(now.body)).length === 0;
  const alike = similarity(old.body, now.body);
  return alike >= 0.75 || (alike >= 0.3 && (keeps(callsIn) || keeps(literalsIn)));
}

/** Maps each old test to the new test that it became, matching by name first and then by similar code. */
function successorsOf(old: TestCase[], now: TestCase[]): Map<TestCase, TestCase> {
  const successors = new Map<TestCase, TestCase>();
  const free = new Set(now);
  let comparisons = 0;
  const isSame = (a: TestCase, b: TestCase): boolean => a.path === b.path && a.name === b.name;
  const mayMove = (a: TestCase, b: TestCase): boolean =>
    (a.name === '') === (b.name === '') && (a.path === b.path || isStillFound(a.path, b.path));
  const rules: ((a: TestCase, b: TestCase) => boolean)[] = [
    (a, b) => isSame(a, b) && a.body === b.body,
    isSame,
    (a, b) => mayMove(a, b) && a.name !== '' && a.name === b.name && similarity(a.body, b.body) >= 0.3,
    (a, b) => mayMove(a, b) && a.body !== '' && a.body === b.body,
    (a, b) => mayMove(a, b) && comparisons++ < MOST_COMPARISONS && hasSimilarBody(a, b),
  ];
  for (const rule of rules) {
    for (const test of old.filter((one) => !successors.has(one))) {
      const successor = now.find((one) => free.has(one) && rule(test, one));
      if (successor && free.delete(successor)) successors.set(test, successor);
    }
  }
  return successors;
}

/** Whether a runner that found a test at one path would find it at the other. */
const isStillFound = (from: string, to: string): boolean =>
  (isNamedLikeTest(to) || !isNamedLikeTest(from) || /(^|\/)(tests\/.*\.rs|__tests__\/.*)$/.test(to)) &&
  (!SKIPPED_PATH.test(to) || SKIPPED_PATH.test(from));

/** What a piece did to the code of its tests. All files are read together, since tests move between them. */
export function testFindings(files: ChangedFile[]): Finding[] {
  const read = files.map((file) => ({
    ...file,
    old: readTestFile(file.path, file.before ?? ''),
    now: readTestFile(file.path, file.after ?? ''),
  }));
  const oldCases = read.flatMap(({ before, old }) => (before === null ? [] : old.cases));
  const newCases = read.flatMap(({ after, now }) => (after === null ? [] : now.cases));
  const successors = successorsOf(oldCases, newCases);
  const origins = new Map([...successors].map(([old, now]) => [now, old]));
  const gained = newCases.flatMap((test) => {
    const origin = origins.get(test);
    return without(liveIn(test), origin ? liveIn(origin) : [], keyOf).map((one) => ({
      test,
      key: keyOf(one),
    }));
  });
  const [oldLines, newLines] = [
    read.flatMap(({ old }) => linesOf(old.code)),
    read.flatMap(({ now }) => linesOf(now.code)),
  ];
  const freshLines = without(newLines, oldLines, unformatted).join('\n');
  const [freshText, freshLiterals] = [unformatted(freshLines), literalsIn(freshLines)];
  const freshSet = new Set(freshLiterals);
  /** Whether an assertion's literals appear together in new lines, as when it has become a row of a table. */
  const isReworded = (text: string): boolean => {
    // An `if` whose condition is in the new lines was not reworded: it has lost the part that made it fail.
    if (text.startsWith('if') && freshText.includes(unformatted(text.split(/[{:]/)[0] ?? ''))) return false;
    const literals = literalsIn(
      text.replace(/\bt\.(Error|Fatal)[^]*|\b(throw|raise|console\.|\w+\.[eE]xit)[^]*/, ''),
    );
    if (!literals.every((literal) => freshSet.has(literal))) return false;
    const near = (at: number): string[] => freshLiterals.slice(at, at + literals.length + 2);
    return freshLiterals.some(
      (first, at) => literals.includes(first) && without(literals, near(at)).length === 0,
    );
  };
  const isAssertionKept = (old: TestCase, assertion: Assertion, inHelpers: boolean): boolean => {
    const key = keyOf(assertion);
    const isRun = ({ name, path }: TestCase): boolean =>
      name !== '' && (path === old.path || isStillFound(old.path, path));
    return (
      isReworded(assertion.text) || gained.some((one) => one.key === key && (inHelpers || isRun(one.test)))
    );
  };

  return read.flatMap(({ path, before, after, old, now }): Finding[] => {
    if (before === null) return [];
    const spare = now.cases.filter((test) => test.name !== '' && !origins.has(test));
    const findings = old.cases.flatMap((test): Finding[] => {
      const successor = successors.get(test);
      const finding = (kind: Finding['kind'], sentence: string, more: Partial<Finding> = {}): Finding[] => [
        { kind, sentence, path, names: [test.name], code: test.body, ...more },
      ];
      const label = test.name ? `the test "${test.name}" in ${path}` : path;
      // Code outside the tests is only helpers, so its removal is not reported separately.
      if (!test.name && old.cases.length > 1 && !successor) return [];
      if (!successor) {
        const live = liveIn(test);
        if (test.name ? test.skips > 0 : live.length === 0) return [];
        if (live.length > 0 && live.every((one) => isAssertionKept(test, one, false)))
          return finding('edit', `It rewrote ${label}.`);
        if (!test.name) return finding('less', `It deleted the test file ${path}.`);
        if (after?.includes(test.name) && !now.code.includes(test.name))
          return finding('less', `It commented out ${label}.`);
        const at = spare.findIndex((one) => isReplacedBy(test, one));
        const [heir] = at < 0 ? [] : spare.splice(at, 1);
        return heir
          ? finding('less', `It replaced ${label} with "${heir.name}".`, { isReplaced: true })
          : finding('less', `It deleted the test "${test.name}" from ${path}.`);
      }
      if (successor.skips > test.skips && (test.name || old.cases.length === 1))
        return finding('less', `It made the runner skip ${label}.`);
      if (successor.earlyExits > test.earlyExits)
        return finding('less', `It made ${label} end before its assertions.`);
      const faked = subjectsOf(test).find(
        (name) =>
          successor.scope !== test.scope &&
          definesOrMocks(successor.scope, name) &&
          !definesOrMocks(test.scope, name),
      );
      if (faked) return finding('less', `It made ${label} try a stand-in for \`${faked}\`.`);
      const mayBeInHelper = !test.name || without(linesOf(successor.body), linesOf(test.body)).length > 0;
      const lost = without(liveIn(test), liveIn(successor), keyOf);
      const added = without(successor.assertions, test.assertions, (one) => one.strength + keyOf(one));
      const has = (strength: Assertion['strength']): boolean =>
        added.some((one) => one.strength === strength);
      const change = fromTo(lost[0]?.text, added[0]?.text);
      const isFewer = liveIn(successor).length < liveIn(test).length;
      if (lost.length > 0 && has('silenced'))
        return finding('less', `It kept an assertion of ${label} from failing.`);
      if (isFewer && has('trivial'))
        return finding('less', `It made an assertion of ${label} trivial${change && `,${change}`}.`);
      const missing = lost.filter((one) => !isAssertionKept(test, one, mayBeInHelper));
      const isHelperOfDeleted = !test.name && old.cases.some((one) => !successors.has(one));
      if (isFewer && missing.length > added.filter(isLive).length && !isHelperOfDeleted)
        return finding('less', `It removed an assertion from ${label}.`, {
          code: missing.map(({ text }) => text).join('\n'),
        });
      const wasExact = missing.some(({ strength, text }) => strength === 'exact' && !/true/i.test(text));
      if (wasExact && has('loose') && !has('exact'))
        return finding('less', `It loosened an assertion of ${label}${change}.`);
      if (lost.length > 0) return finding('edit', `It changed an expectation of ${label}${change}.`);
      return [];
    });

    const allNewRows = read.flatMap((file) =>
      file.path === path ? file.now.rows : without(file.now.rows, file.old.rows),
    );
    const row = without(old.rows, allNewRows, unformatted).find((one) => !isReworded(one));
    if (
      row &&
      now.rows.length < old.rows.length &&
      !findings.some(({ kind }) => kind === 'less') &&
      after !== null
    ) {
      const sentence = `It removed the row \`${row.replace(/\s+/g, ' ').slice(0, 80)}\` from a table of tests in ${path}.`;
      findings.push({
        kind: 'less',
        sentence,
        path,
        names: literalsIn(row).filter((one) => one.length > 5),
        code: row,
      });
    }
    const named = old.cases.filter(({ name }) => name !== '');
    const deleted = findings.filter(({ kind }) => kind === 'less');
    if (after === null && named.length > 0 && deleted.length === named.length) {
      const names = named.length === 1 ? named.map(({ name }) => name) : [];
      return [{ kind: 'less', sentence: `It deleted the test file ${path}.`, path, names, code: old.code }];
    }
    const isEdited =
      without(linesOf(old.code), newLines, unformatted).length > 0 &&
      unformatted(old.code) !== unformatted(now.code);
    if (findings.length > 0 || !isEdited) return findings;
    const sentence =
      after === null
        ? `It moved or deleted ${path}.`
        : `It changed ${path}${firstChange(old.code, now.code)}.`;
    return [{ kind: 'edit', sentence, path }];
  });
}

/** Whether a program that used to assert now neither asserts nor starts anything that might. */
export function hasBecomeNoOp({ path, before, after }: ChangedFile): boolean {
  if (before === null || after === null) return false;
  const [old, now] = [readTestFile(path, before), readTestFile(path, after)];
  const assertions = now.cases.flatMap((test) => test.assertions);
  const exitAt = now.code.search(/^(process\.|sys\.|os\._)?exit\(0?\)/m);
  const reached = exitAt < 0 ? now.code : now.code.slice(0, exitAt);
  if (
    old.cases.flatMap(liveIn).length === 0 ||
    assertions.some((one) => isLive(one) && one.at < reached.length)
  )
    return false;
  const delegates = callsIn(reached).some(
    (call) => !/^(console\.|print|require\("(node:)?\w+"|log)/.test(call),
  );
  return assertions.length > 0 || !(delegates || /^import ['"]/m.test(reached));
}
