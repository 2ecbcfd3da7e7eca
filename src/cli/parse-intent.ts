// Turns what a person typed after a command into the typed parts of an intent.
import { loadJob } from '../actions/base/job-view';
import { APPROVAL_WORDS } from '../model/display/holds';
import { Refusal } from '../model/refusal';
import { APPROVALS } from '../model/route';
import { isLive } from '../model/run';
import { parseTaskId, PLANNER, reviewOfWave, type TaskId } from '../model/task-id';
import { nextSteps } from '../scheduler/next-steps';
import type { Flags } from './confirm';
import { pickJob } from './pick-job';

const spelledOut = (word: string): string =>
  word
    .replace(/^planner$/i, PLANNER)
    .replace(/^review$/i, 'final')
    .replace(/^(final|w\d+)$/i, 'review-$1');

/** Parses a task id as it was typed: `2` is piece `02`, `planner` is `plan`, and `final` its review. */
export function taskTyped(word: string | undefined): TaskId | undefined {
  const id = word === undefined ? undefined : parseTaskId(spelledOut(word));
  if (id !== null) return id;
  throw new Refusal(`The job has no ${word}. "brigade status" lists what it has.`, 'setup');
}

/** Parses `final`, `w2`, `2` or `review-w2`. With no word, gives the due review, else the final one. */
export function reviewTyped(word: string | undefined, verb: 'review' | 'fix', flags: Flags): TaskId {
  if (word === undefined) {
    const due = nextSteps(loadJob(pickJob(flags, { fits: ({ state }) => !isLive(state.run) })).state).find(
      (step) => step.verb === verb,
    );
    return due?.task ?? reviewOfWave(null);
  }
  const [, final, wave] = /^(?:review-)?(?:(final)|w?(\d+))$/i.exec(word) ?? [];
  if (final ?? wave) return reviewOfWave(final ? null : Number(wave));
  throw new Refusal(`There is no review "${word}". Name final, or a wave such as w1.`, 'setup');
}

/** `ship` and `ship-approved` are one approval. The rulebook refuses any other word. */
export const approvalTyped = (word: string | undefined): string | undefined =>
  APPROVALS.find((approval) => APPROVAL_WORDS[approval] === word) ?? word;
