import { join, posix } from 'node:path';
import { NO_REPLY, type Reply } from '../../agents/claude/hook-events';
import { reservedIn } from '../../guards/human-only-topics';
import { ownedBy } from '../../guards/file-writes';
import { inRecord } from '../../model/job';
import { isOutside, isPattern, ownersOf } from '../../model/path-patterns';
import type { Task } from '../../model/state';
import { listed } from '../../model/display/format';
import { readAnswer } from '../../plan/read-review';
import { statOf } from '../../io/paths';
import type { Workspace } from '../../io/workspace';
import {
  type Advice,
  PLAN_REVIEW_FILE,
  PLAN_REVIEW_PROMPT,
  questionPrompt,
  readAdvice,
} from '../../text/adviser-prompt';
import { adviserOf, PLAN_REVIEW } from '../../scheduler/due-work';
import { changeContract } from '../task/change-task';
import { exclusive } from '../lock/job-lock';
import { type How, type Launch, openSession } from '../session/open-session';
import type { TurnEnd } from './end-of-turn';
import { type Desk, historyOf, record, taskIn } from '../base/job-view';
import { publish } from '../base/write-record';

/** A short session that only reads: it reviews the plan, or answers a blocked task's question. */
export function startAdviser(workspace: Workspace, about: string, how: How): Promise<Launch> {
  return exclusive(workspace, (desk) => {
    const ofPlan = about === 'plan';
    const prompt = ofPlan
      ? PLAN_REVIEW_PROMPT
      : questionPrompt(taskIn(desk, about), historyOf(desk, about).question);
    const last = historyOf(desk, adviserOf(about)).sessions.at(-1);
    const order = {
      task: adviserOf(about),
      prompt,
      briefing: '',
      mark: '',
      pin: null,
      carriesOn: last?.unsettled ? last : undefined,
    };
    return openSession(
      desk,
      { ...order, role: 'adviser', model: 'opus', effort: ofPlan ? 'medium' : 'low' },
      how,
    );
  });
}

export function adviserStopped({ desk, session, message, note }: TurnEnd): Reply {
  if (!session.unsettled) return NO_REPLY;
  const ofPlan = session.task === PLAN_REVIEW;
  if (ofPlan) publish(desk, { [PLAN_REVIEW_FILE]: `${message.trim()}\n` });
  else takeAdvice(desk, taskIn(desk, session.task.replace('advice-', '')), readAdvice(message));
  note({
    type: 'answered',
    session: session.id,
    note: ofPlan ? (readAnswer('', message).verdict ?? '') : '',
  });
  return NO_REPLY;
}

/** The adviser proposes. What may be decided, and which files may be granted, is settled here. */
function takeAdvice(desk: Desk, task: Task, advice: Advice): void {
  const { id, note: question } = task;
  if (task.status !== 'blocked') return;
  const park = (why: string): void =>
    record(desk, { type: 'parked', task: id, reason: `${question} (${why})` });
  if ('defer' in advice) return park(advice.defer);
  const reserved = reservedIn(advice.answer);
  if (reserved) return park(`The answer would involve ${reserved}, which is never decided for you.`);
  const grant = advice.grant.map((path) => posix.normalize(path)).filter((path) => !ownedBy(task.owns)(path));
  const barred = grant.find((path) => !isGrantable(desk, path));
  if (barred) return park(`It needs ${barred}, which only you can grant.`);
  if (grant.length > 0) changeContract(desk, id, { grant });
  const text = grant.length > 0 ? `${advice.answer} You may now change ${listed(grant, 20)}.` : advice.answer;
  record(desk, { type: 'told', task: id, text, decision: { question, reason: advice.reason } });
}

/** One plain file of the project that no piece owns, and that neither configures the agent nor holds secrets. */
function isGrantable(desk: Desk, path: string): boolean {
  const plainFile =
    !isPattern(path) &&
    !isOutside(path) &&
    !path.startsWith('!') &&
    !statOf(join(desk.root, path))?.isDirectory();
  const guarded =
    inRecord(path) ||
    /(^|\/)(\.git|\.claude|\.husky|\.mcp\.json|\.env(?!\.(example|sample)$)[^/]*|CLAUDE\.md)(\/|$)/i.test(
      path,
    );
  return plainFile && !guarded && ownersOf(desk.job.pieces, path).length === 0;
}
