// What a reviewer is told beside its prompt, and when its answer lacks something.
import { truncate } from '../guards/truncate';
import { fileAndLine, listed, oneLine } from '../model/display/format';
import type { Defect } from '../model/job';
import { MOST_HOOK_TEXT } from '../model/ticket';
import { stageAsks } from '../route/stages';

export interface ReviewFacts {
  diffFile: string;
  isFinal: boolean;
  requirements: string[];
  requirementsFile: string;
  /** The defects that the person has added, and no fix has dealt with. */
  ownDefects: Defect[];
  /** The review stages to pay attention to. */
  lenses: { stage: string; paths: string[] }[];
  findings: string;
  steering: string;
}

const CHECKLIST_FORM = `Under "## Requirements" give one numbered item for each, in one of these forms:
1. **met**: <the requirement>. Ran: <the command, and what you saw>
2. **not met**: <the requirement>. Ran: <the command, what you saw, and the file:line at fault>
3. **not tried**: <the requirement>. Why: <what kept you from running it>
Reading the code is not trying it. One that is not met counts as a defect, so do not list it again.`;

/** A longer list is left to be read in its file. */
const MOST_LISTED_CHARACTERS = 3000;

export function reviewerBriefing(facts: ReviewFacts): string {
  const { diffFile, isFinal, ownDefects, lenses, findings } = facts;
  const asks = lenses.map(
    ({ stage, paths }) =>
      `- ${stage}: ${stageAsks(stage)}${paths.length > 0 ? ` See ${listed(paths, 8)}.` : ''}`,
  );
  const own = ownDefects.map(
    ({ file, line, text }) => `- ${file ? `${fileAndLine(file, line)}: ` : ''}${oneLine(text, 300)}`,
  );
  const parts = [
    `Brigade runs this review. The job's own diff, without the user's unrelated work, is in ${diffFile}. Review that rather than git diff.`,
    'You may run things, but change no project file. Your last message is saved as the review: under "## Defects" give each defect as a list item that starts with file:line, then a line of its own, VERDICT: CLEAN or VERDICT: DEFECTS.',
    facts.steering,
    isFinal &&
      'Begin it with "## Summary": two or three sentences that tell a teammate what the change does and why. They open the pull request, so leave your findings out of them.',
    isFinal && `${whatToTry(facts)}\n${CHECKLIST_FORM}`,
    own.length > 0 &&
      `The user has found these defects, and they are not fixed yet. Brigade keeps them, so do not list them again, but look for others of their kind:\n${truncate(own.join('\n'), 2000)}`,
    findings,
    asks.length > 0 &&
      `Also look through these lenses, and put what they show under Defects:\n${asks.join('\n')}`,
  ];
  return truncate(parts.filter(Boolean).join('\n\n'), MOST_HOOK_TEXT);
}

function whatToTry({ requirements, requirementsFile }: ReviewFacts): string {
  if (requirements.length === 0)
    return "Break the user's goal into requirements, and try each by running it as a user would.";
  const list = requirements.map((text, index) => `${index + 1}. ${text}`).join('\n');
  return list.length > MOST_LISTED_CHARACTERS
    ? `Try each of the ${requirements.length} requirements in ${requirementsFile} by running it as a user would.`
    : `Try each of the goal's requirements by running it as a user would:\n${list}`;
}

export const ASK_FOR_VERDICT =
  'Your review has no verdict. Answer with one line only: VERDICT: CLEAN or VERDICT: DEFECTS.';

export const ASK_FOR_CHECKLIST = `Your review does not say how each requirement came out. Try those that you have not, then answer with only this section and a VERDICT line: Brigade keeps the rest.\n${CHECKLIST_FORM}`;
