// Commit messages in the repository's own convention, with no help from a model.
import { capitalised, oneLine } from '../model/display/format';

export interface Convention {
  /** The subjects of the latest commits, newest first. */
  subjects: string[];
  /** The commit-msg hook or a linter's settings ask for Conventional Commits. */
  enforced: boolean;
  branch: string;
}

export interface CommitFacts {
  /** What the worker or the planner proposed. */
  proposed: string | null;
  title: string;
  kind: 'piece' | 'fix' | 'record';
  paths: string[];
  body: string;
}

const TYPES = 'feat|fix|docs|test|refactor|perf|style|build|ci|chore|revert';
const CONVENTIONAL = new RegExp(`^(${TYPES})(\\(([^()]+)\\))?!?: +(?=\\S)`, 'i');
const TICKET = /\b[A-Z][A-Z0-9]+-\d+\b/;
/** `[area] `, `ABC-12: `, `area: ` or an emoji at the start of a subject. */
const PREFIX =
  /^(\[[^\]]+\]:?|[A-Z][A-Z0-9]+-\d+:?|[\w/.-]+(\([^()]*\))?:|:\w+:|\p{Extended_Pictographic}\uFE0F?) +/u;
const LONGEST_SUBJECT = 72;

export const asksForConventional = (hookText: string): boolean =>
  /commitlint|conventional|commitizen|\bcz\b|\bcog\b|feat\\?\|fix|fix\\?\|feat/i.test(hookText);

/** The message that fits best, and then others to try if a commit-msg hook refuses it. */
export function commitMessages(facts: CommitFacts, convention: Convention): string[] {
  const { subjects, enforced, branch } = convention;
  const most = (pattern: RegExp): boolean =>
    subjects.filter((subject) => pattern.test(subject)).length * 2 >= Math.max(1, subjects.length);
  const given = oneLine(facts.proposed ?? facts.title, 500) || 'Apply the changes of the job';
  const [typed = '', givenType, givenScope = ''] = CONVENTIONAL.exec(given) ?? [];
  const words = given.slice(typed.length).replace(/\.$/, '');
  const type = givenType?.toLowerCase() ?? typeOf(facts, words);

  const conventional = typed
    ? `${typed.replace(/^\w+/, type)}${lowerCased(words)}`
    : `${type}: ${lowerCased(words)}`;
  const asItIs = typed !== '' || facts.proposed !== null || PREFIX.test(given);
  const plain = asItIs ? given : most(/^\p{Ll}/u) ? lowerCased(given) : capitalised(given);
  const scopes = [
    givenScope.slice(1, -1),
    ...subjects.flatMap((subject) => CONVENTIONAL.exec(subject)?.[3] ?? []),
  ].filter(Boolean);
  const scope =
    scopes.find((each) => facts.paths.some((path) => path.split('/').includes(each))) ?? scopes[0];
  const ticket = TICKET.exec(branch)?.[0];
  const lastPrefix = PREFIX.exec(subjects[0] ?? '')?.[0];
  const candidates = [
    enforced || most(CONVENTIONAL) ? conventional : plain,
    conventional,
    `${type}: ${words.toLowerCase()}`,
    `${type}(${scope ?? 'brigade'}): ${words.toLowerCase()}`,
    ticket && `${ticket}: ${capitalised(words)}`,
    // No worker can propose a subject for the record's commit, so try the last commit's prefix.
    facts.kind === 'record' && lastPrefix && `${lastPrefix}${lowerCased(words)}`,
    plain,
  ].flatMap((subject) => (subject ? shortened(subject, LONGEST_SUBJECT) : []));
  const all = [...candidates, shortened(candidates[0] ?? '', 50)];
  return [...new Set(all)].map((subject) => `${subject}\n${facts.body && `\n${facts.body}\n`}`);
}

function typeOf({ kind, paths }: CommitFacts, words: string): string {
  if (kind !== 'piece') return kind === 'fix' ? 'fix' : 'chore';
  const all = (pattern: RegExp): boolean => paths.length > 0 && paths.every((path) => pattern.test(path));
  if (all(/\.(mdx?|rst|adoc)$|(^|\/)docs?\//i)) return 'docs';
  if (all(/(^|[/._])_*(tests?|specs?)_*[/._]/i)) return 'test';
  if (/^(fix|mend|repair|correct)\b/i.test(words)) return 'fix';
  return /^(refactor|rename|move|extract|split|simplify)\b/i.test(words) ? 'refactor' : 'feat';
}

/** Lower-cases the first letter, except in a name such as `API` or `GitHub`. */
const lowerCased = (text: string): string =>
  text.replace(/^\p{Lu}(?=\p{Ll}*(?!\p{L}))/u, (letter) => letter.toLowerCase());

const shortened = (subject: string, most: number): string =>
  subject.length <= most ? subject : subject.slice(0, most + 1).replace(/[\s,;:.]+\S*$|.$/, '');
