// What a sentence claims about the commands in it: that they pass, that they fail, or nothing.
import { codeSpans, type Span, splice } from '../markdown/inline';
import type { Range } from '../markdown/lines';
import { isBareCommand, isSearch, neverEnds, onlyShows, type Shape, shapeOf } from './command-shape';

export interface Claim extends Range {
  command: string;
  /** `told` is an order to run it or says outright that it passes; `implied` only describes its result. */
  kind: 'told' | 'implied' | 'unclear';
}

/** Placeholder characters that mask code spans at the same length, so that code is not read as prose. */
const [COMMAND, VALUE] = ['\uE000', '\uE001'];
const CONTEXT_LENGTH = 300;

const PASS = String.raw`pass(?:es|ed|ing)?|(?:without|with no) (?:errors|failures)|succeeds?|compiles?|(?:is|are|stays?|remains?|be|comes? back|runs?) (?:all |still )?(?:green|clean(?:ly)?)|(?:exits?|returns?) (?:with )?(?:exit )?(?:code |status )?(?:0|zero|cleanly|successfully)`;
const ADVERBS =
  '(?:(?:and it|and they|which|must|should|will|still|now|also|all|both|each|again|then|has to|needs to) )*';
const PASSES = new RegExp(String.raw`^ ?(?:\([^()]*\) )?(?:[-–—:→] )?${ADVERBS}(?:${PASS})\b`, 'i');
const PASSES_SOMEWHERE = new RegExp(String.raw`\b(?:${PASS}|green|clean)\b`, 'i');
const BARE_VERB = new RegExp(String.raw` ${ADVERBS}(?:${PASS})\b`, 'i');
const FAILS =
  /\b(?:fails?|(?:is|keeps|still) failing|and returns [12]|non-?zero|(?:exits?|exiting|exit code|exit status|status code|returns? code)(?: with| is| of)?(?: exit)?(?: code| status)? [1-9]\d{0,2}|errors out|raises|throws|crashes|panics|aborts|refuses|rejects|is (?:rejected|refused|red)|(?:prints?|gives?|reports?|shows?|returns?|with) an? (?:\w+ ){0,2}error|(?:not|n['’]t|no longer) (?:pass|succeed|compile)\w*|échoue|falla|falha|fehl)\b|[→|] (?:[1-9]|errors?)\b/i;
const DENIES_FAILURE =
  /\b(?:no longer|not|never|without|no|0|zero|stops?) (?:\w+ )?(?:fail|crash|panic|rais|throw|abort)\w*|n['’]t fail/gi;
const FAILED_BEFORE =
  /\b(?:before|now|today|currently|until|at first)\b.*\b(?:pass(?:es)?|succeeds?|green)\b/i;
const FOR_NOW = /\([^()]*\b(?:now|today|currently|until|before)\b[^()]*\)/gi;
const FINDS_NOTHING = /\b(?:nothing|no (?:\w+ )?(?:match|result|hit|output|line|occurrence)\w*|empty)\b/i;
const NOT_ASKED =
  /\b(?:(?:do not|don['’]t|never|no need to|must not|without) (?:\w+ )?(?:run|use|call)\w*|optional\w*|manual\w*|by hand|not required|instead of|rather than)\b|^\W*(?:if|unless|skip|avoid|ignore)\b/i;
const MENTIONS =
  /\b(?:print|output|say|show|contain|mention|document|include|list|suggest|explain|describe|tell|read|call|invoke|define|name|recommend|replace)(?:s|ed|ing)?\b|\b(?:after|before|not|no|never|like|runs|uses|is|as|to)(?: running| run)? ?$/i;

/** The commands that one paragraph or list item wants to pass, and those it leaves in doubt. */
export function claimsIn(text: string): Claim[] {
  const spans = codeSpans(text).map((span) => {
    const code = span.code.replace(/^\$ /, '');
    return { ...span, code, shape: shapeOf(code) };
  });
  const masked = splice(
    text,
    spans.map((span) => ({ ...span, text: maskOf(span) })),
  );
  const claims = bareClaims(masked);
  const commands = spans.filter((span) => span.shape);
  for (let first = 0; first < commands.length;) {
    // "`a`, `b` and `c` pass": the words around a series hold for all of it.
    let last = first;
    while (isSeries(masked, commands[last], commands[last + 1])) last++;
    const series = commands.slice(first, last + 1);
    const before = words(
      masked.slice(Math.max(0, (series[0]?.start ?? 0) - CONTEXT_LENGTH), series[0]?.start),
    );
    const end = series.at(-1)?.end ?? 0;
    const after = words(masked.slice(end, end + CONTEXT_LENGTH));
    series.forEach(({ start, end, code, shape }, index) => {
      const kind = claimKindOf(code, shape, before, after, index === series.length - 1);
      if (kind) claims.push({ start, end, command: code, kind });
    });
    first = last + 1;
  }
  return claims.sort((a, b) => a.start - b.start);
}

/** The text that masks a code span. A number is kept, so that "exits `1`" can still be read. */
function maskOf({ start, end, code, shape }: Span & { shape: Shape }): string {
  return /^\d+$/.test(code) ? code.padEnd(end - start, '*') : (shape ? COMMAND : VALUE).repeat(end - start);
}

function words(text: string): string {
  return text
    .replaceAll('*', '')
    .replace(/([\uE000\uE001])\1+/g, '$1')
    .replace(/\s+/g, ' ');
}

function isSeries(masked: string, span: Span | undefined, next: Span | undefined): boolean {
  if (!span || !next || next.start - span.end > 40) return false;
  return /^ ?[,+&]? ?(?:(?:and|then|plus|and then|followed by) )?$/i.test(
    words(masked.slice(span.end, next.start)),
  );
}

/** How firmly the text `before` and `after` a command says that it must pass. Null if it is no check. */
function claimKindOf(
  command: string,
  shape: Shape,
  before: string,
  after: string,
  endsSeries: boolean,
): Claim['kind'] | null {
  const sentence = before.split(/[.;!?] /).at(-1) ?? '';
  const lead = sentence.split(/, |\b(?:and|then|but|while)\b/i).at(-1) ?? '';
  const result =
    after.split(
      /[.;!?](?: |$)|,? (?:and|while|but) (?=an? |the |each |every |all |no |\w+ing |\uE001)|\uE000/i,
    )[0] ?? '';
  const passes = PASSES.test(result);
  if (NOT_ASKED.test(sentence) || /^ ?\(?(?:is )?(?:optional|manual|by hand|not required)/i.test(result))
    return null;
  if (!passes && (saysItFails(result) || saysItFails(lead))) return null;
  if (isSearch(command) && FINDS_NOTHING.test(result)) return null;

  const ordered =
    /^\W*(?:(?:you|also|first|finally|now|please|can|must|should) )*(?:re-?)?(?:run|execute)\b/i.test(lead);
  const mentioned = MENTIONS.test(lead) && !ordered && !PASSES_SOMEWHERE.test(lead);
  // In "the README mentions `a` and `b` passes" only the last is said to pass.
  if (passes) return mentioned && !endsSeries ? null : 'told';
  if (mentioned || neverEnds(command) || onlyShows(command)) return null;
  if (
    ordered ||
    (PASSES_SOMEWHERE.test(lead) && /(?:\b(?:with|via|under|using|in|by|running)|[:(–—-]) ?$/i.test(lead))
  ) {
    return 'told';
  }
  const subject =
    /^\W*(?:(?:both|also|that|running|the command|finally) ?)*$|: ?$/i.test(lead) && !lead.includes(VALUE);
  const alone = /^[ .,]*(?:\([^()]*\)[ .]*)?$/.test(result);
  if (subject && shape === 'sure') return 'implied';
  if (subject && /^ ?(?:prints|outputs|reports|finds|shows|builds|completes|finishes|runs)\b/i.test(result)) {
    return shape === 'likely' || / --?\w/.test(command) ? 'implied' : 'unclear';
  }
  if (subject && alone) return shape === 'likely' || / --?\w/.test(command) ? 'implied' : 'unclear';
  return shape === 'sure' ? 'unclear' : null;
}

/** Whether the text says that a command should fail. "Fails now and passes after" does not count. */
export function saysItFails(text: string): boolean {
  return FAILS.test(text.replace(DENIES_FAILURE, '').replace(FOR_NOW, '')) && !FAILED_BEFORE.test(text);
}

/** Whether a line that introduces a list or a block says that what follows is not to be run as a check. */
export function introducesNonChecks(intro: string): boolean {
  const text =
    words(intro.slice(-CONTEXT_LENGTH))
      .split(/[.;] |, and /)
      .at(-1) ?? '';
  if (NOT_ASKED.test(text)) return true;
  if (PASSES_SOMEWHERE.test(text) && !/(?:not|n['’]t|no longer) (?:pass|succeed|compile)/i.test(text))
    return false;
  if (saysItFails(text)) return true;
  const shown = /\b(?:prints?|outputs?|shows?|says|reads|returns|contains?|like|expect\w*|example|e\.g\.)\b/i;
  // "This prints ok:" introduces a command, "which prints:" its output.
  return (
    shown.test(text) &&
    !/\b(?:this|these|following)\b.*\b(?:prints?|outputs?|shows?|returns?) [^:]/i.test(text)
  );
}

/** Finds commands without backticks: "go test ./... passes", or a list item that is only a command. */
function bareClaims(masked: string): Claim[] {
  const claims: Claim[] = [];
  if (NOT_ASKED.test(masked)) return claims;
  for (const { 0: clause, index } of masked.matchAll(/(?:"[^"\n]{0,300}"|[^,;\r\n]){1,1000}/g)) {
    if (/^\W*[\uE000\uE001]/.test(clause.slice(0, 5)) && !clause.includes(' and ')) continue;
    const parts = clause.split(/(?<= )(?:and|then)(?= )/);
    let from = index;
    const series: Claim[] = [];
    for (const part of parts) {
      const lead = /^\s*(?:[Rr]un |\$ )?/.exec(part)?.[0].length ?? 0;
      // Most sentences name no program, so the search for a verb is skipped for them.
      const verb = shapeOf(part.slice(lead)) === 'sure' ? BARE_VERB.exec(part) : null;
      const command = part
        .slice(lead, verb?.index)
        .trimEnd()
        .replace(/(?<=\w)\.$/, '');
      const start = masked.indexOf(part, from) + lead;
      from = start - lead + part.length;
      if (/[\uE000\uE001]/.test(command) || !isBareCommand(command)) series.length = 0;
      else series.push({ start, end: start + command.length, command, kind: verb ? 'told' : 'implied' });
      if (verb || (clause.length === masked.length && part === parts.at(-1) && !neverEnds(command)))
        claims.push(...series.splice(0));
    }
  }
  return claims;
}
