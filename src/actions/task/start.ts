// Starts, retries, resumes or redoes a piece or a fix: whichever its status calls for.
import { sentenceFor } from '../../agents/start-sentence';
import { ownedBy } from '../../guards/file-writes';
import { taskHistory } from '../../history/job-history';
import { isClosed, type TaskHistory } from '../../history/task-history';
import { submodulesIn } from '../../io/git/run-git';
import { fromTop } from '../../io/git/trees';
import { readRecordFile } from '../../io/store/record-files';
import type { Workspace } from '../../io/workspace';
import { taskSubject } from '../../model/display/format';
import type { Intent } from '../../model/intent';
import { PROGRESS } from '../../model/job';
import { earlierRoundsOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { piecesToStart } from '../../rules/session-rules';
import { startsAfresh, worksInWorktree } from '../../rules/workplace';
import { type Past, workerBriefing } from '../../text/briefings';
import { findTask, findWave, loadRepoJob, type RepoJobView } from '../base/job-view';
import { type PinRequest, pinRequestFor } from '../changes/pin';
import { ensureBaseline } from '../checks/baseline';
import { whenAllowed } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, type SessionSpec } from '../session/open-session';

export async function startTask(
  workspace: Workspace,
  intent: Intent,
  options: LaunchOptions,
): Promise<Launch> {
  const first = loadRepoJob(workspace);
  // A chat that the user opened cannot be kept waiting, so its baseline is taken later, with its check.
  if (findTask(first, intent.task).status === 'ready' && !intent.adopted)
    await ensureBaseline(workspace, { probe: intent.isolate && first.config.worktrees, stop: options.stop });
  return whenAllowed(workspace, intent, (view) =>
    openWorker(view, findTask(view, intent.task), intent, options),
  );
}

export async function startWave(
  workspace: Workspace,
  intent: Intent,
  options: LaunchOptions,
): Promise<Launch[]> {
  await ensureBaseline(workspace, { probe: loadRepoJob(workspace).config.worktrees });
  return whenAllowed(workspace, intent, async (view) => {
    const pieces = piecesToStart(view.state, findWave(view, intent.wave));
    for (const piece of pieces) await refuseInsideSubmodule(view, piece);
    const launches: Launch[] = [];
    for (const piece of pieces)
      launches.push(await openWorker(loadRepoJob(view), piece, { isolate: true }, options));
    return launches;
  });
}

/** Opens the next session of a piece or a fix. Call it under the job's lock, after asking the rulebook. */
export async function openWorker(
  view: RepoJobView,
  task: Task,
  place: Pick<Intent, 'isolate' | 'adopted'>,
  options: LaunchOptions,
): Promise<Launch> {
  const { id, role, status, prompt } = task;
  const { model, effort, continues } = task.nextAttempt;
  if (!model || !prompt) throw new Error(`${taskSubject(id)} was let through with no model or no prompt.`);
  const earlier = taskHistory(view, id);
  const pin = startsAfresh(task) ? await newPinFor(view, task, place) : undefined;
  const past: Past = {
    result: earlier.result && !isClosed(earlier) && status !== 'conflict' ? earlier.result : null,
    answers: earlier.answers.map(({ text }) => text),
    handoffs: handoffsOf(view, earlier),
    isReopened: earlierRoundsOf(view.state, id).length > 0,
  };
  const briefing = workerBriefing(
    { ...task, ...pin?.contract, projectChecks: view.state.project.commands },
    past,
    (pin ? undefined : earlier.pin?.config) ?? view.config,
    options.unattended !== undefined,
  );
  const spec: SessionSpec = {
    task: id,
    role,
    model,
    effort,
    pin,
    briefing,
    planned: { model: task.model, effort: task.effort },
    prompt: sentenceFor(id, prompt),
    attachments: [prompt, PROGRESS],
    carriesOn: continues ? earlier.sessions.at(-1) : undefined,
  };
  return openSession(view, spec, options);
}

async function newPinFor(
  view: RepoJobView,
  task: Task,
  place: Pick<Intent, 'isolate' | 'adopted'>,
): Promise<PinRequest> {
  if (task.role === 'piece') await refuseInsideSubmodule(view, task);
  // A fix has no row in the plan, so it keeps the contract that it was given.
  const old = task.role === 'fix' ? taskHistory(view, task.id).pin : null;
  const { contract, basis } = old ?? pinRequestFor(view, task.id);
  return {
    contract,
    basis,
    isolate: worksInWorktree(view.state, task, place),
    keepAttempts: task.status === 'conflict',
  };
}

/** Refuses a piece that owns part of a submodule. Git sees that as one path, so every model would fail. */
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
