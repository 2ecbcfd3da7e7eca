// Drafts a pull request's text from the job's state, for a teammate who has not seen the job.
import { replayEdit } from '../guards/replay-edit';
import { flakyChecks } from '../model/display/check-summary';
import { capitalised, listed, oneLine } from '../model/display/format';
import { heading } from '../model/display/status-style';
import type { CheckRun } from '../model/events';
import type { FileVersion } from '../model/file-version';
import type { PullRequest } from '../model/finish';
import type { Defect } from '../model/job';
import {
  finalReview,
  isBlockingFailure,
  keptDefects,
  piecesOf,
  tasksOf,
  worksOnFiles,
} from '../model/queries';
import { hasPassed, isDone, type ReviewState, type State } from '../model/state';
import { fillTemplate, type Part } from './pull-request-template';
import { checklistItems, defectItem } from './review-markdown';
import { bullets, code, safeBlock, safeLine } from './safe-markdown';

/** A longer goal, such as a spec, is cut after a paragraph. */
const MOST_GOAL_CHARACTERS = 1200;
const MOST_SUMMARY_CHARACTERS = 2000;
/** With this many in each list, the text stays below GitHub's limit of 65,536 characters. */
const MOST_ITEMS = 25;

function list(items: string[]): string {
  const more = items.length > MOST_ITEMS ? [`And ${items.length - MOST_ITEMS} more.`] : [];
  return bullets([...items.slice(0, MOST_ITEMS), ...more]);
}

const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');
const labelled = (label: string, items: string[]): string | false =>
  items.length > 0 && `${label}\n${list(items)}`;

/** `spec` is the goal in the user's words, and `template` the repository's own, if it has one. */
export function pullRequestOf(state: State, spec: string, template: string | null): PullRequest {
  const final = finalReview(state);
  const parts: Part[] = [
    { topic: 'what', title: 'What and why', text: whatItDoes(state) },
    { topic: 'why', title: null, text: whyItIsDone(state, spec) },
    { topic: 'requirements', title: 'Requirements', text: final ? requirementsOf(final) : '' },
    { topic: 'checks', title: 'How it was checked', text: howItWasChecked(state) },
    { topic: 'review', title: 'Review', text: whatReviewsFound(state) },
    { topic: 'open', title: 'Open', text: list(whatIsOpen(state)) },
    {
      topic: 'open',
      title: 'Decisions',
      text: list(
        state.decisions.map(({ question, answer }) => `${safeLine(question, 300)} ${safeLine(answer, 300)}`),
      ),
    },
  ];
  const filled = parts.filter(({ text }) => text);
  // The goal of a job done in one session may go on for sentences.
  const [sentence = ''] = state.goal.split(/(?<=\p{Ll}{3})\.(?: (?=\p{Lu})|$)/u, 1);
  return { title: capitalised(oneLine(sentence, 200)), body: fillTemplate(template ?? '', filled) };
}

function requirementsOf(final: ReviewState): string {
  const items = list(checklistItems(final));
  return items && paragraphs(final.outdated && 'As they were tried before the last edit:', items);
}

function opening(text: string, most: number): string {
  if (text.length <= most) return text;
  const end = text.lastIndexOf('\n\n', most);
  return `${end > most / 4 ? `${text.slice(0, end)}\n\n` : text.slice(0, most)}…`;
}

function whatItDoes(state: State): string {
  const summary = finalReview(state)?.answer?.summary;
  if (summary) return safeBlock(opening(summary, MOST_SUMMARY_CHARACTERS));
  const built = piecesOf(state).filter(({ status }) => isDone(status));
  return list(built.map(({ title }) => safeLine(capitalised(title), 120))) || safeLine(state.goal);
}

function whyItIsDone({ goal }: State, spec: string): string {
  if (spec.trim() === goal) return '';
  // A spec's headings would be the largest text on the page.
  const words = opening(spec.trim(), MOST_GOAL_CHARACTERS).replace(/^#{1,6} +(.+)$/gm, '**$1**');
  return `The goal:\n\n${safeBlock(words).replace(/^/gm, '> ').replace(/ +$/gm, '')}`;
}

function howItWasChecked(state: State): string {
  const { proof, project, waves } = state;
  const isProof = proof?.together === 'passed' || proof?.together === 'failed';
  const runs = isProof
    ? proof.checkRuns
    : [...piecesOf(state), ...waves.flatMap((wave) => [wave, wave.fix ?? []].flat())].flatMap(
        ({ checkRuns }) => checkRuns,
      );
  const latest = [...new Map(runs.map((run) => [run.command, run])).values()];
  const flaky = flakyChecks(state);
  const noteOn = (run: CheckRun): string => {
    if (flaky.includes(run.command)) return ': flaky, as it has also failed on the same files';
    if (run.inCheckout) return ": only in the author's checkout";
    return run.withoutRecord ? ': only without `.brigade/`' : '';
  };
  const [passing, failing] = [latest.filter(({ exit }) => exit === 0), latest.filter(isBlockingFailure)];
  const redBefore = latest.filter(({ exit, alreadyRed }) => exit !== 0 && alreadyRed);
  const notRun = [...new Set([...project.overruled, ...project.refused])];
  const [pass, fail] = isProof
    ? [
        'These pass in a fresh checkout of the final commit:',
        '**These fail** in a fresh checkout of the final commit:',
      ]
    : ['These passed while it was being built:', '**These failed** while it was being built:'];
  return paragraphs(
    !isProof && 'The final commit has not been checked.',
    isProof && latest.length === 0 && 'The job has no checks.',
    labelled(
      fail,
      failing.map(({ command }) => code(command)),
    ),
    labelled(
      pass,
      passing.map((run) => code(run.command) + noteOn(run)),
    ),
    labelled(
      'These fail without this change too:',
      redBefore.map(({ command }) => code(command)),
    ),
    isProof &&
      project.setupFails &&
      "Setup fails without this change too, so the author's dependencies were used.",
    notRun.length > 0 && `Left out: ${listed(notRun.map(code), 10)}.`,
  );
}

const isFixed = ({ fix }: ReviewState): boolean => fix?.status === 'verified';
/** The fix has moved the lines. */
const withoutLine = (defect: Defect): string => defectItem({ ...defect, line: null });

function whatReviewsFound(state: State): string {
  const final = finalReview(state);
  const fixed = [
    ...state.fixedEarlier.map(withoutLine),
    ...state.reviews.filter(isFixed).flatMap((review) =>
      keptDefects(review).map((defect) => {
        const isUntouched = defect.file && !review.fix?.files.some(({ path }) => path === defect.file);
        return `${withoutLine(defect)}${isUntouched ? ' (the fix did not change this file)' : ''}`;
      }),
    ),
  ];
  const dismissed = state.reviews
    .flatMap(({ answer }) => answer?.defects ?? [])
    .filter((each) => each.dismissed && !each.own);
  return paragraphs(
    finalWords(final),
    labelled('Found and fixed:', fixed),
    labelled('Found, and dismissed by the author:', dismissed.map(defectItem)),
  );
}

function finalWords(final: ReviewState | undefined): string {
  if (final?.outdated) return 'The work or its goal has changed since the last review.';
  if (!final?.answer?.verdict) return 'The finished change has not been reviewed.';
  const found = final.answer.verdict === 'CLEAN' ? 'asked for no fix' : 'found defects';
  const after = isFixed(final) ? ' A fix followed, and was not reviewed again.' : '';
  return `A fresh model session reviewed the change last, and ${found}.${after}`;
}

function whatIsOpen(state: State): string[] {
  const unverified = tasksOf(state).filter((task) => worksOnFiles(task) && !hasPassed(task.status));
  const why = {
    accepted: 'accepted although its check did not pass',
    reported: 'its check has not been run',
  };
  return [
    ...state.reviews
      .filter((review) => !isFixed(review))
      .flatMap((review) =>
        keptDefects(review).map(
          (defect) =>
            `${defectItem(defect)} (${review.fix ? 'no check shows that it is fixed' : 'not fixed'})`,
        ),
      ),
    ...([...tasksOf(state), ...state.waves].some(({ weakened }) => weakened)
      ? ['**The change weakens a test or a check.**']
      : []),
    ...[...state.waves, ...tasksOf(state)].flatMap((work) =>
      work.doubts.map(
        (doubt) =>
          `${'title' in work ? safeLine(capitalised(work.title), 120) : 'The change'} is unproven. ${safeLine(doubt)}`,
      ),
    ),
    ...unverified.map(
      (task) =>
        `${safeLine(heading(task), 120)}: ${task.status === 'accepted' || task.status === 'reported' ? why[task.status] : 'not finished'}.`,
    ),
    ...state.outline.map((line) => `Not built: ${safeLine(line, 200)}`),
  ];
}

/** The text as `pull-request.md` holds it. */
export const pullRequestPage = ({ title, body }: PullRequest): string => `# ${title}\n\n${body.trim()}\n`;

/** Carries what the person has changed in one draft over to a newer one. Where both differ, they win. */
export function withEdits(
  state: State,
  newer: PullRequest,
  draft: PullRequest,
  edited: PullRequest,
): PullRequest {
  const version = ({ body }: PullRequest): FileVersion => ({
    mode: 0o100644,
    bytes: Buffer.from(`${body.trim()}\n`),
  });
  const { file, conflicts } = replayEdit(
    version(newer),
    { from: version(draft), to: version(edited) },
    { prefer: 'edit' },
  );
  const title = edited.title === draft.title ? '' : oneLine(edited.title, 256);
  // What they wrote of the checks before those failed must not stand alone.
  const failures = conflicts && state.proof?.together === 'failed' && howItWasChecked(state);
  return { title: title || newer.title, body: paragraphs(file?.bytes.toString().trim(), failures) };
}
