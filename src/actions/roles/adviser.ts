import { join, posix } from 'node:path';
import { NO_REPLY, type Reply } from '../../agents/claude/hook-events';
import { ownedBy } from '../../guards/file-writes';
import { humanOnlyTopicIn } from '../../route/human-only-topics';
import { taskHistory } from '../../history/job-history';
import { statOf } from '../../io/paths';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { CONTEXT, inRecord, PLAN } from '../../model/job';
import { isOutside, isPattern, ownersOf } from '../../model/path-patterns';
import type { Task } from '../../model/state';
import { adviserOf, PLAN_REVIEW, PLANNER, type TaskId, taskRef } from '../../model/task-id';
import { readAnswer } from '../../plan/read-review';
import {
  type Advice,
  PLAN_REVIEW_FILE,
  PLAN_REVIEW_PROMPT,
  questionPrompt,
  readAdvice,
} from '../../text/adviser-prompt';
import { findTask, journal, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { withJobLock } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, type SessionSpec } from '../session/open-session';
import type { TurnEnd } from '../session/turn';
import { changeContract } from '../task/change-task';

/** Opens an adviser: a short, read-only session that reviews the plan or answers a blocked task. */
export function startAdviser(workspace: Workspace, about: TaskId, options: LaunchOptions): Promise<Launch> {
  return withJobLock(workspace, (view) => {
    const ofPlan = about === PLANNER;
    const prompt = ofPlan
      ? PLAN_REVIEW_PROMPT
      : questionPrompt(findTask(view, about), taskHistory(view, about).question);
    const last = taskHistory(view, adviserOf(about)).sessions.at(-1);
    const spec: SessionSpec = {
      task: adviserOf(about),
      role: 'adviser',
      model: 'opus',
      effort: ofPlan ? 'medium' : 'low',
      prompt,
      briefing: '',
      attachments: [
        PLAN,
        CONTEXT,
        ...(ofPlan ? view.job.pieces.slice(0, 8) : [findTask(view, about)]).map(({ prompt }) => prompt),
      ],
      carriesOn: last?.awaitsResult ? last : undefined,
    };
    return openSession(view, spec, options);
  });
}

export function adviserStopped({ view, session, message, note }: TurnEnd): Reply {
  if (!session.awaitsResult) return NO_REPLY;
  const adviser = taskRef(session.task);
  const ofPlan = session.task === PLAN_REVIEW;
  if (ofPlan) writeRecord(view, { [PLAN_REVIEW_FILE]: `${message.trim()}\n` });
  else if (adviser.kind === 'adviser') takeAdvice(view, findTask(view, adviser.about), readAdvice(message));
  note({
    type: 'answered',
    session: session.id,
    note: (ofPlan && readAnswer('', message).verdict) || undefined,
  });
  return NO_REPLY;
}

/** Applies the adviser's answer, or parks the task if only the person may give that answer or grant. */
function takeAdvice(view: RepoJobView, task: Task, advice: Advice): void {
  const { id, note: question } = task;
  if (task.status !== 'blocked') return;
  const park = (why: string): void =>
    journal(view, { type: 'parked', task: id, reason: `(${why})`, afterNote: true });
  if (advice.kind === 'defer') return park(advice.reason);
  const reserved = humanOnlyTopicIn(advice.answer);
  if (reserved) return park(`The answer would involve ${reserved}, which is never decided for you.`);
  const grant = advice.grant.map((path) => posix.normalize(path)).filter((path) => !ownedBy(task.owns)(path));
  const barred = grant.find((path) => !isGrantable(view, path));
  if (barred) return park(`It needs ${barred}, which only you can grant.`);
  if (grant.length > 0) changeContract(view, id, { grant });
  const text = grant.length > 0 ? `${advice.answer} You may now change ${listed(grant, 20)}.` : advice.answer;
  journal(view, { type: 'told', task: id, text, decision: { question, reason: advice.reason } });
}

/** Whether an adviser may grant the path: one unowned project file with no agent settings or secrets. */
function isGrantable(view: RepoJobView, path: string): boolean {
  const plainFile =
    !isPattern(path) &&
    !isOutside(path) &&
    !path.startsWith('!') &&
    !statOf(join(view.root, path))?.isDirectory();
  const guarded =
    inRecord(path) ||
    /(^|\/)(\.git|\.claude|\.husky|\.mcp\.json|\.env(?!\.(example|sample)$)[^/]*|CLAUDE\.md)(\/|$)/i.test(
      path,
    );
  return plainFile && !guarded && ownersOf(view.job.pieces, path).length === 0;
}
