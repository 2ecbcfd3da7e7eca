// The text that Brigade gives sessions beside their prompts, and when it sends a turn back.
import { ownedBy } from '../guards/file-writes';
import type { ProseHit } from '../guards/prose/judge';
import { truncate } from '../guards/truncate';
import type { Config } from '../model/config';
import { listed, oneLine, piecesNamed, taskSubject } from '../model/display/format';
import type { CheckRun, Pin, Result, Stray } from '../model/events';
import { CONTEXT, PROGRESS } from '../model/job';
import { awaitingPrompts, isBlockingFailure, piecesOf } from '../model/queries';
import type { State, Task } from '../model/state';
import { MOST_HOOK_TEXT } from '../model/ticket';

export function failureText(runs: CheckRun[], most: number): string {
  const failures = runs.filter(isBlockingFailure);
  return failures
    .map((run) => {
      const end = run.timedOut ? 'ran out of time' : `exit ${run.exit}`;
      const output = truncate(run.output.trim(), most / failures.length);
      return `$ ${run.command}\n${output}\n(${end})`;
    })
    .join('\n\n');
}

/** The failures' text for a worker, with the paths of the full logs if any output was shortened. */
function withLogs(runs: CheckRun[], most: number): string {
  const text = failureText(runs, most);
  const failures = runs.filter(isBlockingFailure);
  const isShortened = failures.some(
    ({ truncated, output }) => truncated || output.trim().length > most / failures.length,
  );
  return isShortened ? `${text}\nThe whole output: ${failures.map(({ log }) => log).join(' ')}` : text;
}

/** What a worker inherits from the sessions before it. */
export interface Past {
  result: Result | null;
  answers: string[];
  /** The handoff notes, newest first. */
  handoffs: string[];
  /** The piece was finished once, and has been reopened. */
  isReopened?: boolean;
}

export const NO_PAST: Past = { result: null, answers: [], handoffs: [] };

const NOBODY_THERE =
  'Nobody is watching. If you cannot go on, end with one plain question and your recommendation. Never spend money, sign up for anything, handle credentials or contact anyone: stub such a step and note it in your entry.';

export const WORKER_RULES = `Brigade runs this session, and names the files that you may change and your checks. Run each check yourself before you finish: Brigade runs them again, and each must pass. At least one must depend on your work. Delete, skip or loosen no test or check script unless your prompt asks for it.`;

/** A longer `context.md` is left for the worker to read. */
const MOST_SHARED = 30_000;

/** What every worker of the job is told in the same words, so that it is cached once for all on a model. */
export function sharedBriefing(context = ''): string {
  if (!context.trim() || context.length > MOST_SHARED) return WORKER_RULES;
  return `${WORKER_RULES}\n\nThis is ${CONTEXT}, the notes of the job's other sessions, as it was when you began. You need not read it.\n\n${context}`;
}

/** What a worker is told beside its prompt. It repeats the contract, which a grant may have changed. */
export function workerBriefing(
  task: Pick<Task, 'id' | 'owns' | 'checks'> & { adds?: string[]; projectChecks?: string[] },
  past: Past,
  config: Config,
  unattended: boolean,
): string {
  const name = taskSubject(task.id);
  const { result, answers, handoffs } = past;
  const later = (task.projectChecks ?? []).filter((check) => !task.checks.includes(check));
  const parts = [
    `You may change only: ${listed(task.owns, 60)}.`,
    task.adds?.length &&
      `You may also add whole lines to ${listed(task.adds, 20)}, as other pieces do. Change, move or delete no line that is there.`,
    `Your checks:\n${task.checks.join('\n')}`,
    later.length > 0 && `Break none of these, which run after your wave:\n${later.join('\n')}`,
    `When you finish, or cannot go on, append an entry to ${PROGRESS} headed "## ${name}: <title>" with the line "- Status: done" (or partial, or blocked). Where your prompt gives no fitting subject for your commit, add "- Commit: <subject>" in the style of git log.`,
    unattended && NOBODY_THERE,
    past.isReopened &&
      'This piece was finished once, and that work is in the files. Change only what the user now says, or what your prompt asks for and the files lack.',
    ...answers.map((answer) => `An earlier question was answered so: ${truncate(answer, 1000)}`),
    handoffs.length > 0 &&
      `Earlier sessions left their work in place, and these notes (the newest first, which wins):\n\n${truncate(handoffs.join('\n\n---\n\n'), 6000)}`,
    result && `An earlier attempt left its work in place and ended so: ${result.reason}`,
    result && withLogs(result.checks, handoffs.length > 0 ? 1000 : config.outputCharacters),
  ];
  return truncate(parts.filter(Boolean).join('\n\n'), MOST_HOOK_TEXT);
}

export function bounceText(runs: CheckRun[], strays: Stray[], { worktree, config, contract }: Pin): string {
  const isShared = ownedBy(contract.adds ?? []);
  const failure = withLogs(runs, config.outputCharacters);
  const paths = listed(
    strays.map(({ path }) => path),
    20,
  );
  return [
    failure &&
      `Brigade ran your check and it failed. Mend the work, not the check, then report and stop again.\n\n${failure}`,
    worktree &&
      strays.length > 0 &&
      `You changed files that you do not own: ${paths}. Put them back (git restore, or remove those you added), or stop and say why you need them.`,
    worktree &&
      strays.some(({ path }) => isShared(path)) &&
      'In a shared file, keep the lines that you added, and put back only those that you changed or deleted.',
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Tells the planner which prompts are due by the Needs column, while other pieces may be unfinished. */
export function promptsDueBriefing(state: State): string {
  const due = awaitingPrompts(state).map(({ id }) => id);
  if (due.length === 0) return '';
  return `Write the prompts of ${piecesNamed(due, 40)} now: what they need is done. Do so even if other pieces are unfinished, and leave those as they are, whether they are at work or stuck.`;
}

/** The job's state in a few lines, so that the planner need not work it out from the files. */
export function plannerDigest(state: State): string {
  const piece = (task: Task): string => {
    const tried = task.attempts.map(({ model, outcome }) => `${model} ${outcome}`).join(', ');
    const parts = [
      `- ${task.id} ${oneLine(task.title, 60)} (wave ${task.wave}): ${task.prompt ? task.status : 'no prompt yet'}`,
      task.doubts.join(' '),
      task.files.length > 0 &&
        `changed ${listed(
          task.files.map(({ path }) => path),
          8,
        )}`,
      task.checkRuns.some(isBlockingFailure) || task.status === 'failed' || task.status === 'blocked'
        ? `tried: ${tried || task.model}. ${task.note}\n${failureText(task.checkRuns, 1200)}`.trim()
        : null,
    ];
    return parts.filter(Boolean).join('; ');
  };
  const reviews = state.reviews.flatMap(({ id, answer, fix }) =>
    answer
      ? [
          `- review ${id}: ${answer.verdict ?? 'no verdict'} in ${answer.file}${fix ? `; fix ${fix.status}` : ''}`,
        ]
      : [],
  );
  const lines = [
    'Brigade digest of this job ("verified" means that Brigade ran the check):',
    ...piecesOf(state).map(piece),
    ...reviews,
    ...state.outline.map((line) => `- outlined: ${oneLine(line)}`),
    ...state.problems.map(({ file, line, message }) => `- problem at ${file}:${line}: ${message}`),
  ];
  return truncate(lines.join('\n'), 6000);
}

export function askForPlainWords(what: string, hits: ProseHit[]): string {
  const found = listed(
    hits.map(({ text }) => `"${text}"`),
    8,
  );
  return `Brigade: your ${what} leans on filler (${found}). Answer with it once more in plain words, keeping every fact. Use no tool: Brigade saves your answer itself.`;
}

export const remarkText = (remark: string): string =>
  `The user says this to you. Where it differs from your prompt, it wins:\n${remark}`;

/** A briefing that fits in a hook's answer. Only `rest` is cut for that. */
export const briefingWith = (first: string, rest: string): string =>
  [first, truncate(rest, MOST_HOOK_TEXT - first.length)].filter(Boolean).join('\n\n');

/** Cutting the remarks keeps their end, which is long enough for the whole of the latest. */
export function withRemarks(briefing: string, remarks: string[]): string {
  if (remarks.length === 0) return briefing;
  return briefingWith(remarkText(truncate(remarks.join('\n\nAnd later:\n'), 6300)), briefing);
}
