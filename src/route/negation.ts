// Finds the words that a task rules out. "Users can't log in" rules out nothing: it reports a fault.
import { type Clause, isRequest } from './clauses';
import { isAuxiliary, isPreposition } from './grammar';
import { phrases } from './phrases';
import { wordSet } from './words';

/**
 * How a task rules a word out. `untouched`: "don't touch auth", so auth is no part of the task. `forbidden`:
 * "never log passwords", where the action is ruled out but its subject still matters.
 */
export type Negation = 'untouched' | 'forbidden' | undefined;

const TOUCH =
  'touch|change|modify|alter|affect|edit|break|optimize|optimise|cache|involve|worry|bother|update|mess|impact|need';

const untouchedAfter = phrases(`without|avoid|never ${TOUCH}, ^ dont ${TOUCH}, ^ do not ${TOUCH},
  ^ not ${TOUCH}, must|should not touch|change|modify|affect, no need, no change|impact|effect to|in|on|for,
  nothing to do with, unrelated to, not related to, stay away|out from|of, ^ not, ^ skip|ignore the,
  everything|anything except`);

const untouchedWithin = phrases(`leave ... alone|untouched|unchanged, leave|keep ... as is,
  leave|keep ... as it|they is|are, keep ... unchanged|untouched, keep .. the same,
  no .. =needed|=required|necessary|=involved, no .. =changes|=change|=work|impact,
  is|its|this not a|an .. migration|bug|refactor|rewrite|release|deploy|issue|change|fix|problem,
  isnt a|an .. migration|bug|refactor|rewrite|release|deploy|issue|change|fix|problem,
  deploy|delete|drop|publish|push|refactor|rewrite|reorganise|reorganize|migrate|touch nothing`);

const untouchedBefore =
  phrases(`out of scope, off limits, not =needed|=required|necessary|=affected|=involved,
    isnt|arent =needed|=required|necessary|=affected, stay|remain unchanged|untouched, stay the same,
    stay as, is|are fine|unchanged|unaffected|untouched, not a concern|priority|goal,
    isnt a concern|priority|goal, doesnt|not matter, can wait, come|happen later, is|are already done`);

const forbiddenAfter =
  phrases(`^ dont|never|avoid|no|nothing|skip, ^ do not, without, instead of, rather than,
  hold off, refrain from, must|should not, shouldnt|mustnt, not to, with no, nothing should|must`);

/** Words that make a negation a mere condition: "Don't deploy until it is green" asks for a later deploy. */
const isCondition = wordSet('until unless before till without');
const endsScope = wordSet('when while because so since if by');

/** For each word of each clause, whether and how it is negated. */
export function negationsIn(clauses: Clause[]): Negation[][] {
  let carried: Negation;
  return clauses.map((clause, place) => {
    const { words } = clause;
    const starts = new Map<number, Negation>();
    if (continuesList(clause, clauses[place + 1])) starts.set(0, carried);
    const condition = words.findLastIndex((word) => isCondition(word.text));
    for (const { first, last } of forbiddenAfter(clause)) {
      if (condition <= first && !words[first]?.quoted) starts.set(last + 1, 'forbidden');
    }
    for (const { first, last } of untouchedAfter(clause)) {
      if (words[first]?.quoted) continue;
      starts.set(first + 1, 'untouched').set(last, 'untouched');
      starts.delete(last + 1);
    }

    let current: Negation;
    const marks = words.map((word, at) => {
      if (endsScope(word.text)) current = undefined;
      return (current = starts.get(at) ?? current);
    });
    carried = current;
    for (const { first, last } of untouchedWithin(clause)) marks.fill('untouched', first, last + 1);
    const end = untouchedBefore(clause).at(-1)?.last;
    if (end !== undefined && !isRequest(clause)) marks.fill('untouched', 0, end + 1);
    return marks;
  });
}

/** Whether a clause continues a list, and so inherits its negation: "Don't commit, push or deploy". */
function continuesList(clause: Clause, next: Clause | undefined): boolean {
  const { joint, words } = clause;
  if (joint === 'or' || joint === 'nor') return true;
  if (joint !== ',' && joint !== 'and') return false;
  if (isRequest(clause)) return joint === ',' && words.length <= 3 && next?.joint === 'or';
  return words.length <= 4 && !words.some(({ text }) => isAuxiliary(text) || isPreposition(text));
}
