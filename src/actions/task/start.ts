import { sentenceFor } from '../../agents/start-sentence';
import { ownedBy } from '../../guards/file-writes';
import { progressDigest } from '../../history/job-history';
import { isClosed, type TaskHistory } from '../../history/task-history';
import { exists } from '../../io/files';
import { submodulesIn } from '../../io/git/run-git';
import { fromTop } from '../../io/git/trees';
import { readRecordFile, writeRecordFile } from '../../io/store/record-files';
import { readTicket, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { taskName, taskSubject } from '../../model/display/format';
import type { Pin } from '../../model/events';
import { tasksOf, worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isBusy, isDone, type Task } from '../../model/state';
import { attemptFor } from '../../state/next-attempt';
import { workerBriefing } from '../../text/briefings';
import { findTask, type JobView, loadRepoJob, type RepoJobView, taskHistory } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import { audit, auditIfPinned } from '../changes/audit-changes';
import { pinRequestFor, pinTask } from '../changes/pin';
import { ensureBaseline } from '../checks/baseline';
import { waveIn } from '../checks/check-wave';
import { entriesOf } from '../checks/verification';
import { withJobLock } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, programFor } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { dropWorktree } from '../worktrees/task-worktree';

/** The piece could start in a worktree, but not in the checkout, where another is at work. */
export class CheckoutBusy extends Refusal {}

export function busyWorkers(view: JobView): Task[] {
  return tasksOf(view.state).filter(
    (task) =>
      worksOnFiles(task) && (isBusy(task.status) || (task.status === 'needs-you' && task.session !== null)),
  );
}

/** Starts, retries, resumes or redoes a piece or a fix: whichever its status calls for. */
export async function startTask(workspace: Workspace, id: string, options: LaunchOptions): Promise<Launch> {
  programFor(options);
  const first = loadRepoJob(workspace);
  // A chat that the user opened cannot be kept waiting, so its baseline is taken with its check.
  if (findTask(first, id).status === 'ready' && options.mode !== 'adopted')
    await ensureBaseline(workspace, { probe: options.isolate && first.config.worktrees });
  return withJobLock(workspace, (view) => openWorker(view, findTask(view, id), options));
}

export async function startWave(
  workspace: Workspace,
  number: number | undefined,
  options: LaunchOptions,
): Promise<Launch[]> {
  programFor(options);
  const first = loadRepoJob(workspace);
  if (waveIn(first, number).pieces.some(({ status }) => status === 'ready'))
    await ensureBaseline(workspace, { probe: first.config.worktrees });
  return withJobLock(workspace, async (view) => {
    const ready = waveIn(view, number).pieces.filter(({ status }) => status === 'ready');
    if (ready.length === 0) throw new Refusal(`No piece of wave ${number} is ready to start.`);
    const launches: Launch[] = [];
    for (const piece of view.state.worktrees ? ready : ready.slice(0, 1)) {
      launches.push(
        await openWorker(loadRepoJob(view), piece, { ...options, isolate: view.state.worktrees }),
      );
    }
    return launches;
  });
}

export async function openWorker(before: RepoJobView, task: Task, options: LaunchOptions): Promise<Launch> {
  const { id, status, prompt } = task;
  const earlier = taskHistory(before, id);
  const last = earlier.sessions.at(-1);
  const { model, effort, carriesOn } = attemptFor(task, last);
  refuseUnlessStartable(task);
  if (!model || !prompt) throw new Refusal(whyNoAttempt(task));

  const fresh =
    status === 'conflict' ||
    (task.role === 'piece' && (status === 'ready' || (!last && earlier.strays.length === 0)));
  const isolate = fresh
    ? // A worktree's HEAD holds the user's uncommitted work, which must never be what is pushed.
      (options.isolate ?? status === 'conflict') &&
      options.mode !== 'adopted' &&
      !task.covers.includes('ship') &&
      !before.state.project.noWorktrees
    : task.worktree !== null && !earlier.landed?.all;
  refuseUnlessRoom(before, task, isolate, fresh, options);
  if (fresh && task.role === 'piece') await refuseInsideSubmodule(before, task);

  let view = await closeSessions(before, id, 'Another session has taken over.');
  const old = taskHistory(view, id).pin;
  if (old?.worktree && (fresh || earlier.landed?.all)) await dropWorktree(view, id, old);
  view = loadRepoJob(view);
  const terms = task.role === 'fix' && old ? old : pinRequestFor(view, id);
  if (fresh)
    await pinTask(view, id, {
      contract: terms.contract,
      basis: terms.basis,
      isolate,
      keepAttempts: status === 'conflict',
    });
  else if (old?.worktree && earlier.prepared && !earlier.landed?.all)
    await refreshPrompt(view, id, old, prompt);
  // What changed while it rested is not its doing; its own strays stay strays.
  else await auditIfPinned(view, id);
  view = loadRepoJob(view);

  const { pin, prepared } = taskHistory(view, id);
  const result = earlier.result && !isClosed(earlier) && status !== 'conflict' ? earlier.result : null;
  return openSession(
    view,
    {
      task: id,
      role: task.role,
      model,
      effort,
      pin,
      prompt: sentenceFor(id, prompt),
      briefing: workerBriefing(
        { ...task, ...pin?.contract, projectChecks: view.state.project.commands },
        { result, answers: earlier.answers.map(({ text }) => text), handoffs: handoffsOf(view, earlier) },
        pin?.config ?? view.config,
        options.unattended !== undefined,
      ),
      mark: progressDigest(prepared ? entriesOf(view, id) : view.job.entries, id),
      // The old conversation knows the old worktree.
      carriesOn:
        carriesOn && (status === 'conflict' || workedIn(view, carriesOn.id) !== workingTreeOf(view, pin).top)
          ? { ...carriesOn, chat: null }
          : carriesOn,
    },
    options,
  );
}

const workedIn = ({ repo }: RepoJobView, session: string): string =>
  readTicket(sessionFolder(repo.state, session)).top;

/** The planner or the person may have rewritten the prompt since the worktree got its copy. */
async function refreshPrompt(view: RepoJobView, id: string, pin: Pin, prompt: string): Promise<void> {
  const folder = folderOf(workingTreeOf(view, pin));
  if (!exists(folder)) return;
  const text = view.files[prompt];
  const stale = text !== undefined && readRecordFile(folder, prompt) !== text;
  if (stale) writeRecordFile(folder, prompt, text);
  await audit(view, id, pin, stale ? [prompt] : []);
}

function refuseUnlessStartable({ id, role, status, note, checks, session }: Task): void {
  const name = taskSubject(id);
  if (role !== 'piece' && role !== 'fix') throw new Refusal(`${name} is not a piece.`, 'setup');
  if (isDone(status)) throw new Refusal(`${name} is already ${status}.`);
  if (isBusy(status) || (status === 'needs-you' && session)) throw new Refusal(`${name} is already running.`);
  if (status === 'waiting' || status === 'needs-you' || checks.length === 0) {
    throw new Refusal(`${name} cannot start yet. ${note}`);
  }
}

function whyNoAttempt({ id, prompt, model }: Task): string {
  const name = taskSubject(id);
  if (!prompt) return `${name} has no prompt yet. Next wave writes it.`;
  if (!model) return `${name} has no model that Brigade knows. Choose haiku, sonnet or opus in the plan.`;
  return `${name} has failed on opus, and no model is tried twice. Next wave plans it anew.`;
}

function refuseUnlessRoom(
  view: RepoJobView,
  task: Task,
  isolate: boolean,
  fresh: boolean,
  options: LaunchOptions,
): void {
  if (isolate && options.mode === 'adopted') {
    throw new Refusal(`${taskSubject(task.id)} works in a worktree of its own. Resume it from the board.`);
  }
  if (isolate && fresh && !view.config.worktrees) {
    throw new Refusal('Worktrees are turned off in .brigade/config.json, so pieces run one at a time.');
  }
  const other = busyWorkers(view).find(({ id, worktree }) => id !== task.id && (fresh || !worktree));
  // A chat that the user opened is already where it is.
  if (isolate || !other || options.mode === 'adopted') return;
  const message = `${taskSubject(other.id)} is at work`;
  if (fresh && view.state.worktrees)
    throw new CheckoutBusy(
      `${message}. To run side by side, ${taskName(task.id)} needs a worktree of its own.`,
    );
  const { noWorktrees } = view.state.project;
  const why = noWorktrees ? ` Pieces work there one at a time. ${noWorktrees}` : '';
  throw new Refusal(`${message} in your checkout. Let it finish, or stop it.${why}`);
}

/** Git sees a submodule as one thing, so each model in turn would fail for changing it. */
async function refuseInsideSubmodule({ repo }: RepoJobView, { id, owns }: Task): Promise<void> {
  for (const folder of (await submodulesIn(repo.top)).map((path) => fromTop(repo, path))) {
    const inside = owns.find((path) => path.startsWith(`${folder}/`));
    if (inside && !ownedBy(owns)(folder))
      throw new Refusal(
        `${taskSubject(id)} owns ${inside}, inside the submodule ${folder}. Give it the whole folder, or open the submodule as the workspace.`,
      );
  }
}

/** The notes that its earlier sessions left when they handed off, newest first. */
function handoffsOf(view: RepoJobView, { sessions }: TaskHistory): string[] {
  return sessions
    .flatMap(({ handoff }) => (handoff?.file ? (readRecordFile(view.root, handoff.file) ?? []) : []))
    .reverse();
}
