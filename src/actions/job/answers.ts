// What a person says to things that wait on them.
import { bounded } from '../../guards/truncate';
import { ANY_JOB } from '../../model/events';
import type { Intent } from '../../model/intent';
import { tasksOf, worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { APPROVALS } from '../../model/route';
import { isLive } from '../../model/run';
import { isStuck } from '../../model/state';
import { capitalised, taskName, taskSubject } from '../../model/display/format';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { GATE_NAMES } from '../../state/approvals';
import { answerBasis, approvalsOf } from '../../state/history/history';
import { exclusive } from '../lock/job-lock';
import type { How, Launch } from '../session/open-session';
import { resume } from '../roles/resume';
import { closeSessions } from '../session/stop';
import { changeTicket } from '../session/ticket';
import { deskAt, record, refuseWithoutJob, taskIn } from '../base/job-view';

const MOST_ANSWER_CHARACTERS = 10_000;

/** Releases held stages, for sessions that are already running too. */
export function approve(workspace: Workspace, name: string | undefined): Promise<string> {
  const approval = APPROVALS.find((each) => each === name || each === `${name}-approved`);
  if (!approval) throw new Refusal('Say what to approve: ship or destructive.', 'setup');
  return exclusive(workspace, (desk) => {
    refuseWithoutJob(desk);
    record(desk, { type: 'approved', approval });
    for (const { session, ...task } of tasksOf(desk.state)) {
      if (session && worksOnFiles(task))
        changeTicket(desk, session.id, { approvals: [...approvalsOf(desk.history), approval] });
    }
    return `${capitalised(GATE_NAMES[approval])} is approved for this job.`;
  });
}

/** A live run resumes the task itself. Otherwise its session is resumed here. */
export async function answerTask(
  workspace: Workspace,
  id: string,
  words: string | undefined,
  how: How,
): Promise<Launch[] | string> {
  const text = words?.trim() ?? '';
  if (!text || text.length > MOST_ANSWER_CHARACTERS)
    throw new Refusal(`An answer has 1 to ${MOST_ANSWER_CHARACTERS} characters.`, 'setup');
  const live = await exclusive(workspace, async (desk) => {
    const { status } = taskIn(desk, id);
    if (!isStuck(status)) throw new Refusal(`${taskSubject(id)} is ${status}, and has no question.`);
    await closeSessions(desk, id, '');
    appendEvents(desk.repo.state, id === 'plan' ? ANY_JOB : desk.history.job, {
      type: 'told',
      task: id,
      text,
    });
    return isLive(desk.state.run);
  });
  return live ? `The run goes on with ${taskName(id)}.` : [await resume(workspace, id, how)];
}

export function dismiss(workspace: Workspace, item: string | undefined, dismissed: boolean): void {
  if (item) record(deskAt(workspace), { type: 'dismissed', item, dismissed });
}

/** A defect of the person's own joins those of the review's answer. */
export function addDefect(workspace: Workspace, { task, text, paths, line }: Intent): void {
  const desk = deskAt(workspace);
  const review = desk.state.reviews.find((each) => each.task.id === task);
  if (!review?.answer || review.fix)
    throw new Refusal('A defect is added to a review that has answered and has no fix yet.');
  if (!text?.trim()) throw new Refusal('Say what is wrong.', 'setup');
  const defect = {
    file: paths?.[0] ?? null,
    line: line ?? null,
    text: bounded(text.trim(), MOST_ANSWER_CHARACTERS),
  };
  record(desk, { type: 'defect-added', basis: answerBasis(desk.history, review.answer.text), defect });
}
