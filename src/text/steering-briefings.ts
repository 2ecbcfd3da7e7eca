// What the planner and the reviewers are told of the person's steering.
import { truncate } from '../guards/truncate';
import { oneLine, listed } from '../model/display/format';
import { CONTEXT, type Job } from '../model/job';
import type { Steered } from '../model/steering';
import { taskName } from '../model/task-id';
import { DECIDED } from './report';

export const changeAmendment = (text: string): string => `Later the user added: ${text}`;

export const dropAmendment = (name: string, isWorkKept: boolean): string =>
  `Later the user dropped ${name}, so what only that was for is no longer wanted.${isWorkKept ? ' What it had built stays.' : ''}`;

const REVISE_PLAN = `Revise the plan for that now, as well as its Requirements, and change as little as it takes. Pieces may be at work meanwhile.
- Leave every piece that it does not affect exactly as it is.
- Rewrite the prompt and the row of a piece that it affects. Brigade tells a worker that is at work, and reopens a finished piece with its work in place.
- Delete the row and the prompt of a piece that is no longer wanted. Brigade takes its work out of the files.
- Give new work new pieces, with numbers that were never used. Write a prompt only for one whose earlier waves are done.`;

const REVISE_WORK =
  'The job was done in one session, and has no plan. Make that change in the code yourself now, get the checks passing, and bring the requirements, paths and checks in .brigade/prompts/review-final.md up to date. Write no plan.';

/** Tells the planner of the changes that it has yet to deal with. */
export function revisionBriefing(amendments: string[], kind: Job['kind']): string {
  const how = { none: 'Plan the job with that.', planned: REVISE_PLAN, unsplit: REVISE_WORK }[kind];
  return `The goal has changed. Brigade adds this to it in the record:\n${truncate(amendments.join('\n\n'), 6300)}\n\n${how}`;
}

/** What the person has said since the goal, for a session that judges or plans the whole job. */
export function steeringDigest(steering: Steered[]): string {
  const lines = steering.flatMap(
    ({ kind, task, text, amendment }) =>
      amendment ??
      (task && (kind === 'tell' || kind === 'redo') ? `The user told ${taskName(task)}: ${text}` : []),
  );
  if (lines.length === 0) return '';
  const each = Math.max(200, 2500 / lines.length);
  return `The user has steered the job. This is part of the goal, and wins over its earlier words:\n${truncate(lines.map((line) => `- ${oneLine(line, each)}`).join('\n'), 3000)}`;
}

export const followUpBriefing = (goal: string): string =>
  `This follows up the finished job "${oneLine(goal)}", whose work is in the files. ${CONTEXT} holds that job's map and decisions. Start from it instead of exploring, and keep what still holds. Where you do the work yourself, leave that file as it is.`;

/** A follow-up's context.md: that of the earlier job, with what that job built and what was decided in it. */
export function followUpContext(goal: string, context: string, earlier: Job, decisions: string): string {
  const parts = [
    context.trim() || '# Context',
    `## The earlier job: ${oneLine(goal)}`,
    earlier.pieces.map(({ title, owns }) => `- ${oneLine(title)}: ${listed(owns, 10)}`).join('\n'),
    earlier.requirements.length > 0 &&
      `These still have to hold:\n${earlier.requirements.map((text) => `- ${oneLine(text, 300)}`).join('\n')}`,
    truncate(decisions.slice(Math.max(0, decisions.indexOf(DECIDED))).trim(), 8000).replace(/^## /gm, '### '),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
