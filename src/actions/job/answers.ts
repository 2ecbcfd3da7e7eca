// What a person says to things that wait on them.
import { truncate } from '../../guards/truncate';
import { answerBasis, approvalsOf } from '../../history/job-history';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { capitalised, taskName, taskSubject } from '../../model/display/format';
import { ANY_JOB } from '../../model/events';
import type { Intent } from '../../model/intent';
import { tasksOf, worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { APPROVALS } from '../../model/route';
import { isLive } from '../../model/run';
import { isStuck } from '../../model/state';
import { GATE_NAMES } from '../../state/approvals';
import { findTask, journal, loadRepoJob, refuseWithoutJob } from '../base/job-view';
import { withJobLock } from '../lock/job-lock';
import { resume } from '../roles/resume';
import type { Launch, LaunchOptions } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { changeTicket } from '../session/ticket';

const MOST_ANSWER_CHARACTERS = 10_000;

/** Releases held stages, for sessions that are already running too. */
export function approve(workspace: Workspace, name: string | undefined): Promise<string> {
  const approval = APPROVALS.find((each) => each === name || each === `${name}-approved`);
  if (!approval) throw new Refusal('Say what to approve: ship or destructive.', 'setup');
  return withJobLock(workspace, (view) => {
    refuseWithoutJob(view);
    journal(view, { type: 'approved', approval });
    for (const { session, ...task } of tasksOf(view.state)) {
      if (session && worksOnFiles(task))
        changeTicket(view, session.id, { approvals: [...approvalsOf(view.history), approval] });
    }
    return `${capitalised(GATE_NAMES[approval])} is approved for this job.`;
  });
}

/** A live run resumes the task itself. Otherwise its session is resumed here. */
export async function answerTask(
  workspace: Workspace,
  id: string,
  words: string | undefined,
  options: LaunchOptions,
): Promise<Launch[] | string> {
  const text = words?.trim() ?? '';
  if (!text || text.length > MOST_ANSWER_CHARACTERS)
    throw new Refusal(`An answer has 1 to ${MOST_ANSWER_CHARACTERS} characters.`, 'setup');
  const live = await withJobLock(workspace, async (view) => {
    const { status } = findTask(view, id);
    if (!isStuck(status)) throw new Refusal(`${taskSubject(id)} is ${status}, and has no question.`);
    await closeSessions(view, id, '');
    appendEvents(view.repo.state, id === 'plan' ? ANY_JOB : view.history.job, {
      type: 'told',
      task: id,
      text,
    });
    return isLive(view.state.run);
  });
  return live ? `The run goes on with ${taskName(id)}.` : [await resume(workspace, id, options)];
}

export function dismiss(workspace: Workspace, item: string | undefined, dismissed: boolean): void {
  if (item) journal(loadRepoJob(workspace), { type: 'dismissed', item, dismissed });
}

/** A defect of the person's own joins those of the review's answer. */
export function addDefect(workspace: Workspace, { task, text, paths, line }: Intent): void {
  const view = loadRepoJob(workspace);
  const review = view.state.reviews.find((each) => each.task.id === task);
  if (!review?.answer || review.fix)
    throw new Refusal('A defect is added to a review that has answered and has no fix yet.');
  if (!text?.trim()) throw new Refusal('Say what is wrong.', 'setup');
  const defect = {
    file: paths?.[0] ?? null,
    line: line ?? null,
    text: truncate(text.trim(), MOST_ANSWER_CHARACTERS),
  };
  journal(view, { type: 'defect-added', basis: answerBasis(view.history, review.answer.text), defect });
}
