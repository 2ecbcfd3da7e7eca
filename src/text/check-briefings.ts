// What sessions are told of the project checks, and of work that a passing check has not proven.
import { truncate } from '../guards/truncate';
import { findingsOfJob, resultWords } from '../model/display/check-summary';
import { listed, oneLine } from '../model/display/format';
import type { Baseline, CheckRun } from '../model/events';
import { isBlockingFailure, piecesOf, wavesAndProof } from '../model/queries';
import type { State, Task } from '../model/state';
import { failureText } from './briefings';

export function doubtText(doubts: string[]): string {
  return `Your check passes, but that does not prove your work:\n${doubts.map((doubt) => `- ${doubt}`).join('\n')}\n\nPut back what you weakened and mend the code instead, or add a test that the check runs and that fails without your change. If that cannot be done within your files, say why in your progress entry and stop: the reviewer will be told.`;
}

/** For the reviewer: the project checks' results, and the doubts and remarks from Brigade's experiments. */
export function findingsBriefing(state: State): string {
  const lines = (kind: 'doubts' | 'remarks'): string =>
    findingsOfJob(state, kind)
      .map(({ who, text }) => `- ${who}: ${text}`)
      .join('\n');
  const [doubts, remarks] = [lines('doubts'), lines('remarks')];
  const latest = state.waves.findLast(({ checkRuns }) => checkRuns.length > 0);
  const results = (latest?.fix ?? latest)?.checkRuns
    .filter(({ command }) => state.project.commands.includes(command))
    .map((run) => `- ${run.command}: ${resultWords(run)}`);
  const parts = [
    doubts &&
      `This work is unproven. Try it yourself, and report a defect where it does not work or a test was weakened to let it pass:\n${doubts}`,
    remarks && `See that the goal calls for each of these:\n${remarks}`,
    results?.length && `Brigade has run the project checks on the landed work:\n${results.join('\n')}`,
  ];
  return truncate(parts.filter(Boolean).join('\n\n'), 5000);
}

export interface ProjectFacts extends Pick<Baseline, 'setup' | 'copied' | 'lacking'> {
  checks: string[];
  /** The results of the checks that already fail, by command. */
  red: Map<string, CheckRun>;
  worktrees: boolean;
  isFirstPlan: boolean;
}

/** For the planner: the project checks, and how a worker's worktree differs from the checkout. */
export function projectBriefing(facts: ProjectFacts): string {
  const { checks, red, setup, copied, lacking } = facts;
  const marked = checks.map((check) => {
    const run = red.get(check);
    const cause = run?.failures?.[0] ?? run?.output.trim().split('\n').at(-1) ?? '';
    return run ? `${check}    # fails already: ${oneLine(cause, 120)}` : check;
  });
  const ofWorktrees = [
    `A worker may work in a fresh worktree${setup && `, prepared with: ${setup}`}.`,
    lacking.length > 0 && `It will lack these, which git does not hold: ${listed(lacking, 15)}.`,
    copied.length > 0 && `Of these ignored files it has only copies, as they are now: ${listed(copied, 15)}.`,
  ];
  return [
    checks.length > 0
      ? `Brigade runs these project checks after each wave and on the final commit, with every piece's check so far:\n${marked.join('\n')}`
      : 'The job has no project checks.',
    red.size > 0 && 'In one that fails already, only a new failure counts.',
    facts.isFirstPlan &&
      'If CLAUDE.md or the CI files rely on other commands, give the whole list in the plan, under "## Project checks".',
    ...(facts.worktrees ? ofWorktrees : ["Pieces work in the user's checkout, one at a time."]),
    'What a piece builds into ignored folders reaches no other piece, so a check that needs build output must build it first.',
  ]
    .filter(Boolean)
    .join('\n');
}

export function outdatedCheckBriefing(state: State, fix: Task): string {
  const failing =
    wavesAndProof(state)
      .find((wave) => wave.fix === fix)
      ?.checkRuns.filter(isBlockingFailure) ?? [];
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
  } with one that still tests the earlier piece's work, and say why in your last message. If a piece was asked to rename or retire a project check, give the whole new list in the plan, under "## Project checks". Otherwise change nothing. Write no later wave now.`;
}
