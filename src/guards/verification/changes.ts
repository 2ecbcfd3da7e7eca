// The types and text helpers that the checks for weakened tests share.

/** A file's text before and after a piece. Null means that the file did not exist. */
export interface ChangedFile {
  path: string;
  before: string | null;
  after: string | null;
}

export interface CheckSetup {
  /** All of the job's check commands. */
  commands: string[];
  /** Reads any file of the workspace, as the piece left it. */
  read: (path: string) => string | null;
}

/** One thing that a piece did to the tests or to what runs them. */
export interface Finding {
  /** `edit` is a neutral change, `less` checks less than before, `no-op` is a script that cannot fail now. */
  kind: 'edit' | 'less' | 'no-op';
  sentence: string;
  path: string;
  /** What a prompt might call the test, script or step. */
  names?: string[];
  /** The old text of the test. */
  code?: string;
  /** True if a deleted test has a new one in its file that asserts as much about the same functions. */
  isReplaced?: boolean;
}

/** A `CheckSetup` that reads the files as they were before the piece, or as the piece left them. */
export function setupAt(side: 'before' | 'after', files: ChangedFile[], setup: CheckSetup): CheckSetup {
  const texts = new Map(files.map((file) => [file.path, file[side]]));
  return { ...setup, read: (path) => (texts.has(path) ? (texts.get(path) ?? null) : setup.read(path)) };
}

/** `items` minus `others`, counting duplicates: `[a, a, b]` without `[a]` is `[a, b]`. */
export function without<T>(items: T[], others: T[], key: (item: T) => string = String): T[] {
  const spare = new Map<string, number>();
  for (const other of others) spare.set(key(other), (spare.get(key(other)) ?? 0) + 1);
  return items.filter((item) => {
    const left = spare.get(key(item)) ?? 0;
    spare.set(key(item), left - 1);
    return left <= 0;
  });
}

/** Normalises whitespace, semicolons, quotes and trailing commas, so that reformatted code compares equal. */
export const unformatted = (text: string): string =>
  text
    .replace(/[\s;]+/g, '')
    .replace(/['`]/g, '"')
    .replace(/,(?=[)\]}]|$)/g, '')
    .replace(/\((\w+)\)=>/g, '$1=>');

export const linesOf = (text: string | null): string[] =>
  (text ?? '')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** Returns " from `old` to `new`" for the end of a sentence. Empty if either text is missing or long. */
export function fromTo(before: string | undefined, after: string | undefined): string {
  const texts = [before, after].map((text) => text?.replace(/\s+/g, ' ').trim());
  return texts.every((text) => text && text.length <= 100) ? ` from \`${texts[0]}\` to \`${texts[1]}\`` : '';
}

/** `fromTo` for the first line that was removed and the first that was added. */
export function firstChange(before: string, after: string): string {
  const [old, now] = [linesOf(before), linesOf(after)];
  return fromTo(without(old, now, unformatted)[0], without(now, old, unformatted)[0]);
}
