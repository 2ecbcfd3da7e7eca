// Decides whether a piece's prompt asked for a test or check to be removed or changed.
import { posix } from 'node:path';
import { isInWordList } from '../commands/call';
import type { ChangedFile, Finding } from './changes';

const REMOVING =
  /(?<![\w`./-])(remov(e|ed|ing)|delet(e|ed|ing)|drop(ped|ping)?|skip(ped|ping)?|(replac|disabl|retir|exclud|ignor|migrat|rewrit)(e|ed|ing)|rewritten|switch|swap|narrow|relax|loosen|xfail|quarantine|(get|getting) rid of|(comment|take|rip) out|turn off)(?![\w`(/-]|\.\w)/;
const UPDATING =
  /\b(update|adjust|adapt|revise|change) ([\w`"./-]+ ){0,4}\S*(tests?|specs?|expectations?)\b/i;
const NEGATION =
  /\b(never|(do|must|should|may|shall|can) ?not|(don|mustn|shouldn|can)['’]t|avoid|without|instead of|rather than)\b|\b(no|not|nor|nothing)\b(?! longer)[^,:]*$/;
const CLAUSE_BREAK =
  /;| - | — |,? \b(?:so|but|then|until|because|while|and (?=make|keep|fix|run|check|ensure|add|update|leave))\b|, (?=keep|leav)/;
const FILLER =
  'the and its their test tests spec with from for all any that this also src lib old function feature file support together along them';

const wordsOf = (text: string): string[] =>
  (
    text
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .toLowerCase()
      .match(/[a-z]{3,}/g) ?? []
  )
    .filter((word) => !isInWordList(word, FILLER))
    .map((word) => word.replace(/(ing|s)$/, ''));
const plain = (text: string): string => text.toLowerCase().replace(/["'`“”]/g, '');

function mentions(text: string, name: string): boolean {
  const escaped = plain(name).replace(/[^\w\s]/g, '\\$&');
  return name !== '' && new RegExp(`(?<![\\w-])${escaped}(?![\\w-])`).test(plain(text));
}

/** What a clause asks to have removed or replaced. Null where it asks no such thing. */
function removedBy(clause: string, names: string[]): string | null {
  // Blank out test names first, so that a test called "drop empty rows" is not read as an instruction.
  const lower = names.reduce(
    (text, name) =>
      name.includes(' ') ? text.replaceAll(name.toLowerCase(), '_'.repeat(name.length)) : text,
    clause.toLowerCase(),
  );
  const verb = REMOVING.exec(lower);
  if (!verb || NEGATION.test(lower.slice(0, verb.index))) return null;
  const [lead, rest] = [lower.slice(0, verb.index), clause.slice(verb.index + verb[0].length)];
  if (/\bbe $/.test(lead) || /^ (it|them|both)\b/.test(rest)) return clause;
  return verb[0].endsWith('ed')
    ? null
    : (rest.split(/\b(?:not|never|without|except)\b(?![^"]*"[^"]*$)/)[0] ?? '');
}

/** Splits a prompt into sentences. A wrapped line continues one; a list item or label starts a new one. */
const sentencesOf = (prompt: string): string[] =>
  prompt.split(/(?<=[.!?])\s+|\n(?=\s*(?:[-*#\n]|\d+\.|[A-Z]))/).map((one) => one.replace(/\s+/g, ' '));

export const asksToUpdateTests = (prompt: string): boolean =>
  sentencesOf(prompt).some((sentence) => {
    const at = sentence.search(UPDATING);
    return at >= 0 && !NEGATION.test(sentence.slice(0, at).toLowerCase());
  });

/** Whether the prompt asks for what a finding reports. `testNames` are all the old tests of its file. */
export function isAskedFor(
  finding: Finding,
  prompt: string,
  source: ChangedFile[],
  testNames: string[],
): boolean {
  const { path, names = [], code = '' } = finding;
  const oldText = source.map(({ before }) => before ?? '').join('\n');
  const declared = (text: string): Set<string> => new Set(text.match(/\w+/g));
  const [used, had, has] = [
    declared(code),
    declared(oldText),
    declared(source.map(({ after }) => after ?? '').join('\n')),
  ];
  const isRemovedCode = (word: string): boolean =>
    used.has(word) &&
    had.has(word) &&
    !has.has(word) &&
    new RegExp(
      `\\b(function|def|fn|func|class|const|let|type|struct|exports)[ .]${word}\\b|\\b${word}\\([^()]*\\)[^\\n;]*\\{`,
    ).test(oldText);
  const about = new Set(
    wordsOf(
      `${posix.basename(path).replace(/\.\w+$/, '')} ${names.join(' ')} ${code.match(/\w+(?=\()/g)?.join(' ') ?? ''}`,
    ),
  );

  return sentencesOf(prompt).some((sentence) =>
    sentence
      .replace(/\b(you own|checks?( commands?)?:).*/i, '')
      .split(CLAUSE_BREAK)
      .some((clause) => {
        const object = removedBy(clause, [...names, ...testNames]);
        if (object === null || /\b(pass|passes|green)\W*$/.test(object)) return false;
        if (names.some((name) => mentions(object, name)) || (object.match(/\w+/g) ?? []).some(isRemovedCode))
          return true;
        // A request to remove one named test does not cover the other tests in its file.
        const quoted = testNames.filter((name) => /[ _]|^Test/.test(name) || object.includes(`"${name}"`));
        if (quoted.some((name) => mentions(object, name))) return false;
        const isManifest = /package\.json$|makefile$/i.test(path);
        if (!isManifest && mentions(object, posix.basename(path))) return true;
        if (
          /\b(its|their|the (related|corresponding|associated)) (\w+ )?(tests?|specs?)\b|\btests? (for|of|that cover) (it|them)\b/i.test(
            object,
          )
        )
          return wordsOf(
            sentence.replace(/\S+\/\S+/g, (file) =>
              source.some((one) => one.after !== null && file.includes(one.path)) ? '' : file,
            ),
          ).some((word) => about.has(word));
        const topic =
          /^ (?:all )?(?:the )?((?:[\w`-]+ ){1,3})tests?\b|^ (?:all )?(?:the )?tests? (?:for|of|about) (.*)/i.exec(
            object,
          );
        return wordsOf(topic?.[1] ?? topic?.[2] ?? '').some((word) => about.has(word));
      }),
  );
}
