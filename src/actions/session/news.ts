// Gets what the person has said, and their edits of a prompt, to a session that is at work.
import { isDeepStrictEqual } from 'node:util';
import { taskHistory } from '../../history/job-history';
import type { SessionHistory } from '../../history/session-history';
import { exists } from '../../io/files';
import { readRecordFile, writeRecordFile } from '../../io/store/record-files';
import { queueMessage, sessionFolder, STEERING, takeMessages } from '../../io/store/session-files';
import type { Pin } from '../../model/events';
import { taskWithId, tasksOf } from '../../model/queries';
import { isBusy } from '../../model/state';
import type { TaskId } from '../../model/task-id';
import { findTask, journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import { watchedTasks, auditIfPinned, audit } from '../changes/audit-changes';
import { pinRequestFor } from '../changes/pin';
import { promptGiven, promptNow, changeTicket } from './ticket';

/** A longer prompt is left for the worker to read again. */
const MOST_QUOTED = 8000;

/** Queues a message if the task has an open session. Any later session has it in its briefing. */
export function tellSession(view: RepoJobView, id: TaskId, text: string): boolean {
  const session = taskWithId(view.state, id)?.session;
  if (session) queueMessage(sessionFolder(view.repo.state, session.id), text, STEERING);
  return Boolean(session);
}

/** What a session has to hear before it may stop. Call it under the job's lock. */
export async function takeNews(view: RepoJobView, session: SessionHistory): Promise<string | null> {
  await passOnPromptEdit(view, session.task);
  const news = takeMessages(sessionFolder(view.repo.state, session.id), STEERING);
  return (
    news && `${news}\nAct on that, then end your turn as you would have, with your whole answer or report.`
  );
}

/** Tells a worker that its prompt has been edited, and takes the prompt's files and checks for its contract. */
export async function passOnPromptEdit(before: RepoJobView, id: TaskId, byPlanner = false): Promise<void> {
  const [given, now] = [promptGiven(before, id), promptNow(before, id)];
  const session = taskWithId(before.state, id)?.session;
  if (!session?.awaitsResult || !given || !now || isDeepStrictEqual(given, now)) return;
  // The planner may be half-way through its edits.
  if (!byPlanner && before.state.planner && isBusy(before.state.planner.status)) return;
  // A worker in the checkout may have made the edit itself, which gains it nothing.
  for (const other of watchedTasks(before))
    if (!taskHistory(before, other).pin?.worktree) await auditIfPinned(before, other);
  const view = loadRepoJob(before);
  if (tasksOf(view.state).some(({ strays }) => strays.some(({ path }) => path === now.file))) return;
  const { pin, prepared } = taskHistory(view, id);
  if (!pin || (pin.worktree && !prepared)) return;
  await refreshPrompt(view, id, pin);
  changeTicket(view, session.id, { prompt: now });
  const saved = view.history.saved.get(now.file);
  const isReformatted = now.words === given.words && saved?.digest === now.digest && !saved.byUser;
  if (isReformatted) return;
  takeUpContract(view, id, session.id);
  const text = view.files[now.file] ?? '';
  const quoted = text.length > MOST_QUOTED ? 'Read it again.' : `It now reads:\n\n${text}`;
  tellSession(
    view,
    id,
    `Brigade: your prompt, ${now.file}, has been changed. Bring your work in line with it. ${quoted}`,
  );
  if (!byPlanner)
    journal(view, {
      type: 'steered',
      steering: { kind: 'edit', task: id, text: `Its worker was given ${now.file} again.` },
    });
}

function takeUpContract(view: RepoJobView, id: TaskId, session: string): void {
  const hasError = view.job.problems.some(
    ({ severity, pieces }) => severity === 'error' && pieces.includes(id),
  );
  if (hasError || !findTask(view, id).planChanged) return;
  const { contract, basis } = pinRequestFor(view, id);
  journal(view, { type: 'amended', task: id, contract, basis });
  changeTicket(view, session, { adds: [], ...contract });
}

/** Updates a worktree's copy of the prompt, which may have been rewritten since, and audits the task. */
export async function refreshPrompt(view: RepoJobView, id: TaskId, pin: Pin): Promise<void> {
  const folder = folderOf(workingTreeOf(view, pin));
  if (!pin.worktree || !exists(folder)) return;
  const prompt = findTask(view, id).prompt ?? '';
  const text = view.files[prompt];
  const stale = text !== undefined && readRecordFile(folder, prompt) !== text;
  if (stale) writeRecordFile(folder, prompt, text);
  await audit(view, id, pin, { claimed: stale ? [prompt] : [] });
}
