// Limits on a record file's shape. Reading costs memory for each line, cell and path, not for each byte, so
// the limit on size alone would let a file of tiny lines take gigabytes.
import { MAX_FILE_BYTES, PLAN, type Problem, PROGRESS } from '../model/job';
import { expandBraces, MAX_EXPANSIONS } from '../model/path-patterns';
import { error } from './problem';

interface Limits {
  /** Lines that are not blank. */
  lines: number;
  /** Words and punctuation marks. */
  words: number;
}

/** The plan and the progress grow with the job, and these leave room for 10,000 pieces. */
const WHOLE_JOB: Limits = { lines: 100_000, words: 500_000 };
const ONE_TASK: Limits = { lines: 20_000, words: 200_000 };

/** A plan's rows, and the paths that they own. `{a,b}` counts as two paths. */
const MOST_ROWS = 12_000;
const MOST_PATHS = 60_000;

const FILLED_LINE = /\S[^\r\n]*/g;
const WORD = /[^\s|`,;*(){}[\]]+|\S/g;

function hasMoreThan(most: number, pattern: RegExp, text: string): boolean {
  if (text.length <= most) return false;
  let found = 0;
  pattern.lastIndex = 0;
  while (found <= most && pattern.test(text)) found++;
  return found > most;
}

function isTooLarge(text: string): boolean {
  if (text.length * 3 <= MAX_FILE_BYTES) return false;
  return text.length > MAX_FILE_BYTES || new TextEncoder().encode(text).length > MAX_FILE_BYTES;
}

const inDigits = (amount: number): string => String(amount).replace(/\B(?=(\d{3})+$)/g, ',');

/** The limit that a file is over, worded to follow its name, such as "is larger than 5 MB". Else null. */
export function limitBrokenBy(text: string, file: string): string | null {
  const { lines, words } = file === PLAN || file === PROGRESS ? WHOLE_JOB : ONE_TASK;
  if (isTooLarge(text)) return `is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`;
  if (hasMoreThan(lines, FILLED_LINE, text))
    return `has more than ${inDigits(lines)} lines that are not blank`;
  if (hasMoreThan(words, WORD, text)) return `has more than ${inDigits(words)} words and marks`;
  return null;
}

/** The limit that a plan's table is over, worded in the same way. Else null. */
export function rowLimitBrokenBy(rows: number): string | null {
  return rows > MOST_ROWS ? `has more than ${inDigits(MOST_ROWS)} rows` : null;
}

/** The limit that a file's lists of owned paths are over, worded in the same way. Else null. */
export function pathLimitBrokenBy(lists: { owns: string[] }[]): string | null {
  let paths = 0;
  for (const { owns } of lists) {
    for (const pattern of owns) {
      // A pattern that is given up on has cost as much as the largest.
      paths += expandBraces(pattern)?.length ?? MAX_EXPANSIONS;
      if (paths > MOST_PATHS) return `names more than ${inDigits(MOST_PATHS)} paths`;
    }
  }
  return null;
}

export const notRead = (file: string, broken: string, pieces: string[] = []): Problem =>
  error('too-large', { file, line: 1 }, `This file ${broken}, so it was not read. Shorten it.`, pieces);
