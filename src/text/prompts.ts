// The prompts that Brigade writes itself: for a standard review, and for fixes.
import { truncate } from '../guards/truncate';
import { failureCauses } from '../model/display/check-summary';
import { fileAndLine, listed, taskSubject } from '../model/display/format';
import type { Contract } from '../model/events';
import { CONTEXT, type Job, PLAN, PROGRESS, type Review } from '../model/job';
import { checksOf, keptDefects } from '../model/queries';
import type { ReviewState, Wave } from '../model/state';
import { PROOF, type TaskId, taskName } from '../model/task-id';
import { ticksAround } from '../plan/markdown/inline';

/** Wraps text in a code fence that is longer than any run of backticks inside it. */
export function fenced(text: string, language = ''): string {
  const fence = ticksAround(text, 3);
  return `${fence}${language}\n${text.trim()}\n${fence}`;
}

/** The standard prompt for a review that the planner wrote no prompt for. */
export function standardReviewPrompt(job: Job, review: Review): string {
  const checks = checksOf(job.pieces.filter(({ wave }) => wave <= (review.wave ?? Infinity)));
  const since = job.baseCommit ? ` since commit ${job.baseCommit}, untracked files included` : '';
  return `# Review: ${review.wave === null ? 'final' : `wave ${review.wave}`}

Other sessions built this. Decide whether it does what the user asked. Change no file.

Read the user's goal in ${PLAN}, then ${CONTEXT}, ${PROGRESS} and the job's changes${since}.${review.wave === null ? '' : ` Later waves are not built yet: judge waves up to ${review.wave}.`}
${checks.length > 0 ? `\nRun:\n${fenced(checks.join('\n'), 'sh')}\n` : ''}
Go through the goal point by point, and through each "Done when" in the prompts. Then look where pieces meet, at failure paths and odd input, and at tests that could not fail. Report what you can show to be wrong, not matters of taste.

Answer with ${review.wave === null ? `a short "Summary" of what the change does and why, then under "Requirements" each of the goal's with **met**, **not met** or **not tried** and what you ran, then under "Defects" ` : ''}a numbered list of defects, each starting with \`file:line\` and saying what goes wrong. Then one line, either \`VERDICT: CLEAN\` or \`VERDICT: DEFECTS\`. After DEFECTS, add instructions for the fix in a fenced block, and the line \`Fix with: claude --model sonnet --effort medium\` (opus where a wrong fix would do real damage).
`;
}

/** A review's findings as text for the fix prompt. Dismissed defects are left out. */
export function findingsOf(review: ReviewState): string {
  const { answer } = review;
  const kept = keptDefects(review);
  const untouched = kept.length === answer?.defects.length;
  const defects = kept.map(({ file, line, text, severity }, index) => {
    const place = file ? `${fileAndLine(file, line)}: ` : '';
    return `${index + 1}. ${place}${severity ? `(${severity}) ` : ''}${text.replaceAll('\n', '\n   ')}`;
  });
  return [
    untouched
      ? `A review found defects. Its whole answer is in ${answer.file}.`
      : 'A review found these defects. The user has dismissed its others: leave those alone.',
    truncate(defects.join('\n'), 40_000),
    // The reviewer's instructions are left out after a dismissal, as they would bring that defect back.
    untouched && answer.fixPrompt && `The reviewer's instructions:\n${fenced(answer.fixPrompt)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function findingsOfWave(wave: Wave, failure: string): string {
  if (wave.conflicts.length > 0)
    return `Another branch has been merged into this job's, and left conflicts in ${listed(wave.conflicts, 50)}:\n${fenced(failure)}\n\nResolve each so that both sides keep what they were for, and remove the markers. The merge is committed already, so run no git merge or commit: \`git log --merges -1\` shows its two parents. Let the package manager mend a lock file.`;
  const where =
    wave.number === PROOF ? 'In a fresh checkout of the final commit' : 'With all the work so far in place';
  const landed = wave.pieces.map(({ id }) => taskName(id));
  const causes = failureCauses(wave);
  return [
    `${where}, these checks fail:\n${fenced(failure)}`,
    wave.culprits.length > 0 && `What broke it: ${listed(wave.culprits.map(taskName), 10)}.`,
    wave.culprits.length === 0 &&
      landed.length > 0 &&
      `The last work to land was that of ${listed(landed, 10)}.`,
    causes.join(' '),
    wave.ignored.length > 0 &&
      'Where such a file is source, make .gitignore let it through or move it. Where it is build output, a check must build it.',
    'Keep what each piece was asked to build. If a check is out of date, because a later piece was asked to change what it expects, bend nothing to it: report blocked and say so, and the planner replaces that check.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function fixPrompt(task: TaskId, findings: string, contract: Contract): string {
  const name = taskSubject(task);
  return `# ${name}

Mend what is listed here and nothing else. Read ${CONTEXT} first, if it exists.

${findings}

## You own
${fenced(contract.owns.join('\n'))}

## Done when
${fenced(contract.checks.join('\n'), 'sh')}

When you finish, append to ${PROGRESS} an entry headed "## ${name}: <what you mended>" with the line "- Status: done" (or partial, or blocked).
`;
}
