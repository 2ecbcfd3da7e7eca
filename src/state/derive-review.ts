import { answerBasis, type History, taskHistory } from '../history/job-history';
import { isClosed } from '../history/task-history';
import type { Entry, Job, Review } from '../model/job';
import { isUnfinished, wantsFix } from '../model/queries';
import { isDone, type ReviewState, type Task, type Wave } from '../model/state';
import { amendedAt } from '../model/steering';
import {
  fixOfReview,
  isFix,
  isSuperseded,
  PROOF,
  reviewName,
  reviewOfWave,
  type TaskId,
  type TaskRef,
  taskRef,
} from '../model/task-id';
import { listDefects, placeDefects } from './derive-defects';
import {
  type Assignment,
  BLANK,
  type DeriveContext,
  deriveTask,
  promptPath,
  READY,
  waiting,
} from './derive-task';

/** The job's reviews, with a final review added if the plan has none. */
export function reviewsOf(job: Job): Review[] {
  if (job.pieces.length === 0 || job.reviews.some(({ wave }) => wave === null)) return job.reviews;
  return [...job.reviews, unplannedReview(null)];
}

/** The review of that wave as the record has it, or a plain one where the record has none. */
export const reviewIn = (job: Job, wave: number | null): Review =>
  job.reviews.find((review) => review.wave === wave) ?? unplannedReview(wave);

function unplannedReview(wave: number | null): Review {
  return {
    id: reviewName(wave),
    wave,
    model: null,
    effort: null,
    reason: '',
    prompt: null,
    covers: [],
    checks: [],
    markedDone: false,
    answer: null,
  };
}

export function deriveReview(
  review: Review,
  waves: Wave[],
  job: Job,
  history: History,
  context: DeriveContext,
): ReviewState {
  const { id, wave, answer } = review;
  const assignment: Assignment = {
    ...BLANK,
    id: reviewOfWave(wave),

    title: wave === null ? 'Final review' : `Wave ${wave} review`,
    wave,
    model: 'opus',
    effort: review.effort ?? 'medium',
    reason: review.reason,
    prompt: review.prompt,
    covers: review.covers,
  };
  const task = deriveTask(assignment, 'reviewer', taskHistory({ history }, assignment.id), context, () => {
    if (answer) return { status: 'reported', note: '' };
    if (review.markedDone)
      return { status: 'reported', note: 'Marked done in the plan. Its answer was not kept.' };
    const unfinished = waves.findLast((other) => other.number <= (wave ?? Infinity) && isUnfinished(other));
    if (unfinished) return waiting(`Starts after wave ${unfinished.number}.`);
    return wave === null && job.outline.length > 0 ? waiting('Starts after the last wave.') : READY;
  });
  if (!answer) return { id, wave, task, answer, fix: null, outdated: false };
  const basis = answerBasis(history, answer.text);
  const defects = listDefects(answer, history);
  const fix = deriveFix(fixOfReview(wave), basis, history, context);
  const given = fix?.status === 'verified' ? (history.defectsToFix.get(basis) ?? []) : [];
  const checklist = answer.checklist.map((item) => ({
    ...item,
    isFixed: item.trial === 'not-met' && given.some(({ text }) => text.split('\n')[0] === item.requirement),
  }));
  const shown = { id, wave, task, answer: { ...answer, checklist, defects }, fix, outdated: false };
  // Defects that are still to be fixed stay on the list, even if the person has begun on them.
  const isSettled = fix ? isDone(fix.status) : !wantsFix(shown);
  const askedAt = taskHistory({ history }, task.id).reviewed?.at ?? 0;
  const judgedOtherGoal = wave === null && amendedAt(history.steering) > askedAt;
  if (!isSettled || !answer.verdict || !(history.outdated.includes(task.id) || judgedOtherGoal)) {
    const pieces = waves.flatMap((each) => each.pieces);
    return {
      ...shown,
      answer: { ...shown.answer, defects: placeDefects(defects, pieces, history, context) },
    };
  }
  return {
    ...shown,
    answer: { ...shown.answer, verdict: null, defects: [], fixPrompt: null },
    fix: null,
    outdated: true,
  };
}

function fixTitle(fix: TaskRef): string {
  const wave = fix.kind === 'review-fix' || fix.kind === 'wave-fix' ? fix.wave : null;
  if (wave === null) return 'Fix';
  return wave === PROOF ? 'Fix of the final commit' : `Fix of wave ${wave}`;
}

/** The fix with this id. Null unless it has started and was pinned for the findings that `basis` names. */
export function deriveFix(id: TaskId, basis: string, history: History, context: DeriveContext): Task | null {
  const own = history.tasks.get(id);
  const first = own?.sessions[0];
  if (!own || !first || own.pin?.basis !== basis) return null;
  const assignment: Assignment = {
    ...BLANK,
    id,

    title: fixTitle(taskRef(id)),
    model: first.model,
    effort: first.effort,
    prompt: promptPath(id),
  };
  return deriveTask(assignment, 'fix', own, context, () => ({
    status: 'interrupted',
    note: 'Its progress entry is gone.',
  }));
}

/** The finished work that no piece, review or wave shows any more. `current` holds the fixes still shown. */
export function deriveEarlierWork(
  current: (Task | null)[],
  job: Job,
  history: History,
  context: DeriveContext,
): Task[] {
  return [...history.tasks].flatMap(([id, own]) => {
    const hasWork = (own.change !== null && isClosed(own)) || own.hookRefusals > 0;
    if (!(isFix(id) || isSuperseded(id)) || !hasWork || current.some((fix) => fix?.id === id)) return [];
    const assignment = {
      ...BLANK,
      id,
      title: isFix(id) ? 'Earlier fix' : 'Earlier work',
      model: own.sessions[0]?.model ?? null,
      // An earlier fix can be reopened only after a commit hook refused it, so only then has it a prompt.
      prompt: own.hookRefusals > 0 && !isSuperseded(id) ? promptPath(id) : null,
    };
    const lastEntry = (): Entry | undefined =>
      job.entries.find(({ stamp }) => stamp === (own.accepted ?? own.result?.stamp));
    return deriveTask(assignment, 'fix', own, { ...context, lastEntry }, () => ({
      status: 'accepted',
      note: 'Its progress entry is gone.',
    }));
  });
}
