// Finds the secrets that a change adds to files, and reports them as a failed check.
import { searchTextOf, type Secret } from '../../guards/secrets/redact';
import { tokensIn } from '../../guards/secrets/token-shapes';
import { truncate } from '../../guards/truncate';
import { diffTrees, readBlobs, readFromTree, type TreeEntry } from '../../io/git/trees';
import type { Change, CheckRun } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import { failedCheck } from '../base/failed-check';
import { secretValues, unshared } from '../base/find-secrets';
import type { RepoJobView } from '../base/job-view';

/** Where a secret is. It leaves the value out, so it is safe to show. */
export interface Leak {
  path: string;
  line: number;
  kind: string;
}

/** Stands in a check's result where its command would. */
const SEARCH = 'search for secrets';
const ADVICE =
  'Take each value out of its file, and read it from the environment. A test can build a made-up token from parts as it runs. If a value is harmless and has to stay, say so: only the user can allow it.';
/** Each may have a megabyte, so this bounds the memory that a change with many pictures takes. */
const FILES_AT_ONCE = 200;

export const describeLeak = ({ path, line, kind }: Leak): string =>
  `${path}:${line} holds a secret (${kind})`;

/** The secrets that a file holds after the change and did not before. Binary and large files are skipped. */
export async function leaksIn(view: RepoJobView, { before, after }: Change): Promise<Leak[]> {
  const entries = (await diffTrees(view.repo, before, after)).filter(({ kind }) => kind !== 'deleted');
  const found: (Leak & Secret)[] = [];
  for (let at = 0; at < entries.length; at += FILES_AT_ONCE) {
    const some = entries.slice(at, at + FILES_AT_ONCE);
    const [texts, values] = await Promise.all([readBlobs(view.repo, some), secretValues(view)]);
    for (const entry of some)
      found.push(...(await addedTo(view, entry, texts.get(entry.blob) ?? '', before, values)));
  }
  return (await unshared(view, found)).map(({ path, line, kind }) => ({ path, line, kind }));
}

async function addedTo(
  view: RepoJobView,
  { path, blob }: TreeEntry,
  text: string,
  before: string,
  values: Secret[],
): Promise<(Leak & Secret)[]> {
  // `readBlobs` gives a large file's id in place of its text.
  if (text === blob || text.includes('\0')) return [];
  const held = [...values, ...(await tokensIn(text, path))].filter((secret) =>
    text.includes(searchTextOf(secret)),
  );
  if (held.length === 0) return [];
  const earlier = (await readFromTree(view.repo, before, path))?.toString() ?? '';
  // A token may be a variable's value too, and the variable's name says more.
  const byText = new Map(held.toReversed().map((secret) => [searchTextOf(secret), secret]));
  return [...byText]
    .filter(([sought]) => !earlier.includes(sought))
    .map(([sought, secret]) => ({
      ...secret,
      path,
      line: text.slice(0, text.indexOf(sought)).split('\n').length,
    }))
    .sort((a, b) => a.line - b.line);
}

/** The leaks as the result of a check. */
export function failedSearch(view: RepoJobView, task: TaskId, leaks: Leak[]): CheckRun {
  const failures = leaks.map(describeLeak);
  const whole = [...failures, ADVICE].join('\n');
  const output = truncate(whole, view.config.outputCharacters);
  return failedCheck(view, task, whole, { command: SEARCH, exit: 1, output, failures });
}

/** Whether the person has accepted a task although its result named this kind of secret in this file. */
export function isAccepted({ history }: RepoJobView, leak: Leak): boolean {
  // Other work may have moved the line since.
  const anyLine = (described: string): string => described.replace(/:\d+(?= holds a secret \()/, '');
  return [...history.tasks.values()]
    .flatMap(({ accepted, result, committed }) =>
      accepted && !committed?.commit ? (result?.checks ?? []) : [],
    )
    .flatMap(({ command, failures = [] }) => (command === SEARCH ? failures : []))
    .some((shown) => anyLine(shown) === anyLine(describeLeak(leak)));
}
