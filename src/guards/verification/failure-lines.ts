import { stripVTControlCharacters } from 'node:util';

const MOST_LINES = 500;
/** Longer lines are cut before any pattern sees them, which keeps the time linear. */
const LONGEST_LINE = 400;

/** What turbo, pnpm, concurrently and docker compose put before each line of a task. */
const TASK_PREFIX = /^(?:[@\w./-]+[: ][a-z][\w:-]*:|[@\w./-]+:(?= )|\[[^\]]{1,40}\]|[\w-]+ +\||│)(?: |$)/;

/** Patterns for a line that reports a failure. The first capture group of each identifies the failure. */
const FAILURES = [
  /^(not ok\b.*)/,
  /^([✖✕✗✘×❌].*)/u,
  /^(● (?!Console$|.*Warning).*)/,
  // pytest's message is cut to the terminal's width, so only the test's id is kept.
  /^((?:FAILED|ERROR) \S+\.py\b.*?)(?: - .*)?$/,
  /^(\S+::\S.* (?:FAILED|ERROR))(?: +\[.*)?$/,
  /^_{3,} (\S.*?) _{3,}$/,
  /^(ERROR: \w+ \([\w.]+\).*)/,
  /^((?:--- |\[)?(?:FAIL|FAILED|FAILURE)\b.*)/,
  /^((?:Fail|Failed|fail|failed): .*|Failed \S+ \[.*)/,
  /^((?:test .*|\S+) (?:\.\.\.|---) FAILED|\S+ > .* FAILED)$/,
  /^rspec (\S+ # .*)/,
  // Compilers and linters: a place, then the complaint.
  /^(\S+\.\w+(?:\(\d+,\d+\):|:\d+:\d+(?::| -)) (?!warning|note|info|help).*)/,
  /^(\S+\.\w+:\d+: error\b.*)/,
  /^(error(?: TS\d+|\[E\d+\]):.*)/,
  /^(\[warn\] \S+|Would reformat: .*|would reformat .*)$/,
];
const SUMMARY_WORDS =
  /\b(fail\w*|pass\w*|errors?|problems?|warnings?|tests?|checks?|cases?|suites?|files?|assertions?|skipped|expected|total|out|of|in|and|with|some|found|ok|exit|code|status)\b/gi;

/** The lines that each name one failure, in a form that stays the same from run to run. */
export function failureLines(output: string): string[] {
  const lines = output
    .split(/[\r\n]+/)
    .map((line) => stripVTControlCharacters(line.slice(0, LONGEST_LINE * 4)))
    .map((line) => line.replace(/\s+/g, ' ').slice(0, LONGEST_LINE).trim());
  const bare = lines.map((line) => line.replace(TASK_PREFIX, '').trim());
  const isNumbered = bare.some((line) => /^\d+ failing$/.test(line));
  const found = new Set<string>();
  let [lintedFile, lastException] = ['', ''];

  for (const [at, line] of bare.entries()) {
    if (found.size === MOST_LINES) break;
    if (/^\S+\.\w+$/.test(line)) lintedFile = line;
    if (/^[\w.]*(Error|Exception)\b( \[\w+\])?(:|$)/.test(line)) lastException = line;
    // rustc and ruff give the place on the next line, and ESLint the file above all of its problems.
    const place = /^--> (\S+)/.exec(bare[at + 1] ?? '')?.[1];
    let failure = namedFailure(lines[at] ?? '') ?? namedFailure(line);
    if (place && /^(error|[A-Z]+\d+ )/.test(line)) failure = `${place} ${line}`;
    else if (/^\d+:\d+ error /.test(line)) failure = `${lintedFile} ${line.replace(/^\S+ /, '')}`;
    else if (isNumbered && /^\d+\) /.test(line)) failure = mochaTitle(bare.slice(at, at + 6));
    if (failure === undefined || /# (TODO|SKIP)\b/i.test(failure)) continue;
    const text = normalised(failure);
    if (!isSummary(text)) found.add(text);
  }
  // Passing tests may log exceptions too, so one counts only where nothing else names a failure.
  return found.size === 0 && lastException ? [normalised(lastException)] : [...found];
}

const namedFailure = (line: string): string | undefined =>
  FAILURES.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);

/** Joins the title of a failure in Mocha's summary, which spans several lines and ends with a colon. */
function mochaTitle(lines: string[]): string {
  const end = lines.findIndex((line, at) => line.endsWith(':') || (at > 0 && /^(\d|[✔✓-])/.test(line)));
  const title = lines[end]?.endsWith(':') && (end === 0 || !/^(\d|[✔✓-])/.test(lines[end]));
  return lines
    .slice(0, title ? end + 1 : 1)
    .join(' ')
    .replace(/^\d+\) /, 'failing: ');
}

function normalised(line: string): string {
  return (
    line
      .replace(/^(not ok|\[?FAIL\w*\]?:?|[✖✕✗✘×❌]) (#?\d+[.):]|#\d+|[[(]\d+\/\d+[\])])(?= \D)/u, '$1')
      .replace(/^not ok \d+/, 'not ok')
      .replace(/ # time=.*|[([]<? ?[\d.]+ ?(?:[mµn]?s|sec\w*)[)\]]| [\d.]+ ?m?s$/g, '')
      .replace(/(\.\w+)(?:\(\d+,\d+\)|(?::\d+)+)/g, '$1')
      .replace(/\b(line|column|col) \d+/gi, '$1')
      .replace(/\b0x[\da-f]{6,}/gi, '0x')
      // Strip the folders from absolute paths, since the same project is checked in different folders.
      .replace(/(?<=^|[ ('"])(?:file:\/\/|[A-Z]:)?[\\/](?:[^\s\\/]+[\\/])+(?=[^\s\\/]+\.\w)/g, '')
      .replace(/ +/g, ' ')
      .trim()
  );
}

/** Whether a line only gives totals, such as "FAILED 3 of 10 tests". */
function isSummary(line: string): boolean {
  if (line.startsWith('not ok') || /^\S+ (test|case|check) #?\d+$/i.test(line)) return false;
  return !/\p{L}/u.test(line.replace(SUMMARY_WORDS, ''));
}
