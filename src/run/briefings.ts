import { bounded } from '../guards/output';
import type { ProseHit } from '../guards/prose/judge';
import { findingsOfJob } from '../model/check-words';
import type { Config } from '../model/config';
import type { Baseline, CheckRun, Result, Stray } from '../model/events';
import { PROGRESS } from '../model/job';
import { blocks, piecesOf, wavesAndProof } from '../model/queries';
import type { State, Task } from '../model/state';
import { listed, oneLine, taskSubject } from '../model/words';
import { stageAsks } from '../route/stages';

/** Claude Code cuts a hook's text at 10,000 characters. */
const MOST_BRIEFING = 9500;

export function failureText(runs: CheckRun[], most: number): string {
  const failures = runs.filter(blocks);
  return failures
    .map((run) => {
      const end = run.timedOut ? 'ran out of time' : `exit ${run.exit}`;
      const output = bounded(run.output.trim(), most / failures.length);
      return `$ ${run.command}\n${output}\n(${end})`;
    })
    .join('\n\n');
}

/** For a worker, who may want more than the head and the tail. */
function withLogs(runs: CheckRun[], most: number): string {
  const text = failureText(runs, most);
  const logs = runs.filter(blocks).map(({ log }) => log);
  return text.includes(' left out …]') ? `${text}\nThe whole output: ${logs.join(' ')}` : text;
}

/** What a worker inherits from the sessions before it. */
export interface Past {
  result: Result | null;
  answers: string[];
  /** Newest first. */
  handoffs: string[];
}

export const NO_PAST: Past = { result: null, answers: [], handoffs: [] };

const NOBODY_THERE =
  'Nobody is watching. If you cannot go on, end with one plain question and your recommendation. Never spend money, sign up for anything, handle credentials or contact anyone: stub such a step and note it in your entry.';

/** Told to a worker beside its prompt. The contract is repeated because a grant or an edit may have changed it. */
export function workerBriefing(
  task: Pick<Task, 'id' | 'owns' | 'checks'>,
  past: Past,
  config: Config,
  unattended: boolean,
): string {
  const name = taskSubject(task.id);
  const { result, answers, handoffs } = past;
  const parts = [
    `Brigade runs this session. You may change only: ${listed(task.owns, 60)}.`,
    `Before you finish, run each of these checks yourself, by itself. Brigade runs them again, and each must exit 0:\n${task.checks.join('\n')}`,
    'They must depend on your work. Delete, skip or loosen no test or check script unless your prompt asks for it.',
    `When you finish, or cannot go on, append an entry to ${PROGRESS} headed "## ${name}: <title>" with the line "- Status: done" (or partial, or blocked). A line "- Commit: <subject>" in the style of git log proposes the subject of your commit.`,
    unattended && NOBODY_THERE,
    ...answers.map((answer) => `An earlier question was answered so: ${bounded(answer, 1000)}`),
    handoffs.length > 0 &&
      `Earlier sessions left their work in place, and these notes (the newest first, which wins):\n\n${bounded(handoffs.join('\n\n---\n\n'), 6000)}`,
    result && `An earlier attempt left its work in place and ended so: ${result.reason}`,
    result && withLogs(result.checks, handoffs.length > 0 ? 1000 : config.outputCharacters),
  ];
  return bounded(parts.filter(Boolean).join('\n\n'), MOST_BRIEFING);
}

export function bounceText(runs: CheckRun[], strays: Stray[], isolated: boolean, config: Config): string {
  const failure = withLogs(runs, config.outputCharacters);
  const paths = listed(
    strays.map(({ path }) => path),
    20,
  );
  return [
    failure &&
      `Brigade ran your check and it failed. Mend the work, not the check, then report and stop again.\n\n${failure}`,
    isolated &&
      strays.length > 0 &&
      `You changed files that you do not own: ${paths}. Put them back (git restore, or remove those you added), or stop and say why you need them.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function doubtText(doubts: string[]): string {
  return `Your check passes, but that does not prove your work:\n${doubts.map((doubt) => `- ${doubt}`).join('\n')}\n\nPut back what you weakened and mend the code instead, or add a test that the check runs and that fails without your change. If that cannot be done within your files, say why in your progress entry and stop: the reviewer will be told.`;
}

/** What Brigade's own checks could not settle, for the reviewer to examine. */
export function findingsBriefing(state: State): string {
  const lines = (kind: 'doubts' | 'remarks'): string =>
    findingsOfJob(state, kind)
      .map(({ who, text }) => `- ${who}: ${text}`)
      .join('\n');
  const [doubts, remarks] = [lines('doubts'), lines('remarks')];
  const parts = [
    doubts &&
      `This work is unproven. Try it yourself, and report a defect where it does not work or a test was weakened to let it pass:\n${doubts}`,
    remarks && `See that the goal calls for each of these:\n${remarks}`,
  ];
  return bounded(parts.filter(Boolean).join('\n\n'), 5000);
}

/** What the planner cannot see for itself: the project checks, and how a worker's worktree differs from the checkout. */
export function projectBriefing(
  checks: string[],
  red: string[],
  local: Pick<Baseline, 'setup' | 'copied' | 'lacking'>,
): string {
  const marked = checks.map((check) => (red.includes(check) ? `${check}    # fails already` : check));
  return [
    checks.length > 0
      ? `Brigade runs these project checks after each wave and on the final commit, with every piece's check so far:\n${marked.join('\n')}`
      : "Brigade found no project checks in the project's manifests.",
    'If CLAUDE.md or the CI files rely on other commands, give the whole list in the first plan, under "## Project checks".',
    `A worker may work in a fresh worktree${local.setup && `, prepared with: ${local.setup}`}.`,
    local.lacking.length > 0 && `It will lack these, which git does not hold: ${listed(local.lacking, 15)}.`,
    local.copied.length > 0 &&
      `Of these ignored files it has only copies, which go stale: ${listed(local.copied, 15)}.`,
    'Ignored build output is never committed or passed on between pieces, so a check that needs it must build it first.',
  ]
    .filter(Boolean)
    .join('\n');
}

/** `lenses` are the review stages that the route, or the paths that really changed, call for. */
export function reviewerBriefing(
  diffFile: string,
  lenses: { stage: string; paths: string[] }[],
  findings: string,
): string {
  const asks = lenses.map(
    ({ stage, paths }) =>
      `- ${stage}: ${stageAsks(stage)}${paths.length > 0 ? ` See ${listed(paths, 8)}.` : ''}`,
  );
  return [
    `Brigade runs this review. The job's own diff, without the user's unrelated work, is in ${diffFile}. Review that rather than git diff.`,
    'You may run things, but change no project file. Your last message is saved as the review: give each defect as a list item that starts with file:line, then a line of its own, VERDICT: CLEAN or VERDICT: DEFECTS.',
    ...(findings ? [findings] : []),
    ...(asks.length > 0 ? [`Also look through these lenses:\n${asks.join('\n')}`] : []),
  ].join('\n\n');
}

export const ASK_FOR_VERDICT =
  'Your review has no verdict. Answer with one line only: VERDICT: CLEAN or VERDICT: DEFECTS.';

export function outdatedCheckBriefing(state: State, fix: Task): string {
  const failing =
    wavesAndProof(state)
      .find((wave) => wave.fix === fix)
      ?.checkRuns.filter(blocks) ?? [];
  const pieces = piecesOf(state).filter(({ checks }) =>
    failing.some(({ command }) => checks.includes(command)),
  );
  return `Checks fail on the landed work, and their fix is ${fix.status}: ${oneLine(fix.note, 400)}
${failureText(failing, 1200)}
If a later piece was asked to change what an earlier piece's check expects, replace that check under "Done when" in ${
    listed(
      pieces.flatMap(({ prompt }) => prompt ?? []),
      10,
    ) || 'its prompt'
  } with one that still tests the earlier piece's work, and say why in your last message. Otherwise change nothing. Write no later wave now.`;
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
      task.checkRuns.some(blocks) || task.status === 'failed' || task.status === 'blocked'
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
  return bounded(lines.join('\n'), 6000);
}

export function askForPlainWords(what: string, hits: ProseHit[]): string {
  const found = listed(
    hits.map(({ text }) => `"${text}"`),
    8,
  );
  return `Brigade: your ${what} leans on filler (${found}). Answer with it once more in plain words, keeping every fact. Use no tool: Brigade saves your answer itself.`;
}
