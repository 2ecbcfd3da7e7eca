// Reads a task's text: its path signal, and the words that raise each other signal.
import { oneLine } from '../model/display/format';
import { type Clause, isRequest, parseTask, type Reading } from './clauses';
import { type Negation, negationsIn } from './negation';
import { administration, isFollowUp, repository, writingIn } from './path-signal';
import type { Span } from './phrases';
import { signalsOfFile } from './review-focus';
import { auth, exposure, migration, perf, ui } from './risk-areas';
import { destroy, ship } from './ship-and-destroy';
import { type PathSignal, type RouteSignal, SIGNALS } from './signals';
import { wordSet } from './words';
import { bug, build, findFaultReport } from './work-kinds';

export interface TaskSignals {
  path: PathSignal;
  pathCause: string;
  causes: Map<RouteSignal, string>;
}

/** A clause, with what the rest of the task says about it. */
interface Part {
  clause: Clause;
  before: Clause | undefined;
  negations: Negation[];
  /** The words that make the clause a documentation task, if it is one. */
  writing: string | undefined;
}

type Finders = Partial<Record<RouteSignal, (clause: Clause, before: Clause | undefined) => Span[]>>;

const FINDERS: Finders = {
  bug,
  'auth-surface': auth,
  'ui-touched': ui,
  'perf-surface': perf,
  migration,
  'destructive-op': destroy,
  'ship-requested': ship,
  'significant-build': build,
};

/** The signals that a documentation task can raise. Writing about a crash or a button changes neither. */
const FINDERS_IN_WRITING: Finders = {
  'auth-surface': exposure,
  'destructive-op': destroy,
  'ship-requested': ship,
};

/** Signals that count even in a prohibition: "never log passwords" is still about security. */
const countsWhenForbidden = wordSet('auth-surface perf-surface');
const isCodeCommit = wordSet('feat fix refactor perf');
const isDocsScope = wordSet('doc docs documentation readme changelog guide');

export function signalsOfTask(task: string, docsCause?: string): TaskSignals {
  const reading = parseTask(task);
  const negations = negationsIn(reading.clauses);
  const parts = reading.clauses.map((clause, at): Part => {
    const span = writingIn(clause);
    const marks = negations[at] ?? [];
    const writing = span && !marks[span.last] ? textOfSpan(task, clause, span) : undefined;
    return { clause, before: reading.clauses[at - 1], negations: marks, writing };
  });
  const [path, pathCause] = docsCause ? (['docs', docsCause] as const) : pathOf(reading, parts);

  const causes = new Map<RouteSignal, string>();
  for (const signal of SIGNALS) {
    for (const part of parts) {
      const find = (path === 'docs' || part.writing ? FINDERS_IN_WRITING : FINDERS)[signal];
      const span = find?.(part.clause, part.before).find((found) => survivesNegation(signal, part, found));
      if (!span) continue;
      causes.set(signal, textOfSpan(task, part.clause, span));
      break;
    }
  }
  const opening = parts[0];
  // A complaint about speed is no defect.
  if (opening && !opening.writing && path !== 'docs' && !causes.has('bug') && !causes.has('perf-surface')) {
    const span = findFaultReport(reading.clauses);
    if (span && survivesNegation('bug', opening, span))
      causes.set('bug', textOfSpan(task, opening.clause, span));
  }
  for (const part of parts) {
    if (path === 'docs' || part.writing) continue;
    part.clause.words.forEach((word, at) => {
      if (word.kind !== 'file' || part.negations[at]) return;
      const file = task.slice(word.from, word.to);
      for (const signal of signalsOfFile(file)) {
        if (!causes.has(signal)) causes.set(signal, oneLine(file));
      }
    });
  }
  return { path, pathCause, causes };
}

/** Whether a match still raises its signal once negations are taken into account. */
function survivesNegation(signal: RouteSignal, { negations }: Part, { first, last }: Span): boolean {
  const negation = negations[first] ?? negations[last];
  return negation === undefined || (negation === 'forbidden' && countsWhenForbidden(signal));
}

function pathOf({ task, prefix }: Reading, parts: Part[]): [PathSignal, string] {
  if (prefix && (isDocsScope(prefix.type) || isDocsScope(prefix.scope))) return ['docs', prefix.typed];
  if (prefix && isCodeCommit(prefix.type)) return ['code', prefix.typed];

  const writing = parts.find((part) => part.writing)?.writing;
  if (writing && !parts.some(isOtherWork)) return ['docs', writing];

  const others = parts.filter((part) => !part.writing);
  const firstOf = (find: (clause: Clause) => Span[]): string | undefined => {
    for (const { clause, negations } of others) {
      const span = find(clause).find(({ first }) => !negations[first]);
      if (span) return textOfSpan(task, clause, span);
    }
    return undefined;
  };
  const machine = firstOf(administration);
  if (!machine) return ['code', 'default'];
  const source = firstOf(repository);
  return source ? ['code', source] : ['system', machine];
}

/** Whether a clause asks for work other than writing documentation, or committing and publishing it. */
function isOtherWork({ clause, before, negations, writing }: Part): boolean {
  if (writing || negations[clause.verbAt + 1] || negations[clause.verbAt]) return false;
  if (!isRequest(clause)) {
    // A fault that opens the task is work too: "The export crashes. Fix it and update the changelog."
    return (
      !before &&
      (bug(clause).length > 0 || findFaultReport([clause]) !== undefined) &&
      clause.words.length > 1
    );
  }
  if (isFollowUp(clause) && before) return false;
  if (ship(clause, before).length > 0) return false;
  if (destroy(clause, before).length > 0) return migration(clause).length > 0;
  // "Explain how to install and configure it" is one request.
  const isExplained = clause.joint !== '' && clause.joint !== 'then' && before && explains(before);
  return !isExplained;
}

function explains(clause: Clause): boolean {
  return clause.words.some((word, at) => word.text === 'how' && clause.words[at + 1]?.text === 'to');
}

function textOfSpan(task: string, { words }: Clause, { first, last }: Span): string {
  return oneLine(task.slice(words[first]?.from, words[last]?.to));
}
