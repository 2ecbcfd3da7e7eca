// A person's change to a task's model, files or check.
import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { queueMessage, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import type { Contract } from '../../model/events';
import type { JobFiles, PieceChange, Problem } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { type TaskId, taskName } from '../../model/task-id';
import { changePiece } from '../../plan/edit/edit-plan';
import { readJob } from '../../plan/read-job';
import { fileMovesFor, whyUnmovable } from '../../rules/file-moves';
import { enforce } from '../base/enforce';
import { findTask, type JobView, journal, loadJob, loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { auditIfPinned } from '../changes/audit-changes';
import { pinRequestFor } from '../changes/pin';
import { whenAllowed, withJobLock } from '../lock/job-lock';
import { changeTicket, promptNow } from '../session/ticket';
import { checkAgainIfClear } from './strays';

/** Changes the plan, and the contract of a started task. `move` takes files from other pieces of its wave. */
export async function changeTask(
  workspace: Workspace,
  id: TaskId,
  change: PieceChange,
  move = false,
): Promise<void> {
  // A plan can be edited where there is no repository yet.
  if (!workspace.repo) {
    const view = loadJob(workspace);
    return editPlan(view, editsFor(view, id, change, move));
  }
  await withJobLock(workspace, async (before) => {
    // Whether a file can be moved depends on what its owner has written by now.
    for (const { from } of fileMovesFor(before.state, findTask(before, id), change))
      await auditIfPinned(before, from.id);
    const view = loadRepoJob(before);
    enforce(view, { verb: 'set', task: id, change, move });
    changeContract(view, id, change, move);
  });
  await checkAgainIfClear(workspace, id);
}

interface TaskEdit {
  task: Task;
  change: PieceChange;
  /** What its worker is told, if it is at work or has been refused a file. */
  message?: string;
}

function editsFor(view: JobView, id: TaskId, change: PieceChange, move: boolean): TaskEdit[] {
  const task = findTask(view, id);
  const moves = move ? fileMovesFor(view.state, task, change).filter((each) => !whyUnmovable(each)) : [];
  const message = change.grant
    ? `You have been granted ${listed(change.grant, 20)}. You may change it now. Go on.`
    : change.checks && `The user has changed your check to:\n${change.checks.join('\n')}`;
  return [
    ...moves.map(({ from, paths, keeps }) => ({
      task: from,
      change: { owns: keeps },
      message: `The user has moved ${listed(paths, 20)} to ${taskName(id)}. You no longer own it.`,
    })),
    { task, change, message },
  ];
}

/** Edits the plan and amends the contracts that the change affects. Call it under the job's lock. */
export function changeContract(before: RepoJobView, id: TaskId, change: PieceChange, move = false): void {
  const edits = editsFor(before, id, change, move);
  editPlan(before, edits);
  const view = loadRepoJob(before);
  for (const { task, change, message } of edits) {
    const { pin } = taskHistory(view, task.id);
    if (!pin || !(change.grant ?? change.owns ?? change.checks)) continue;
    const owns = [...(change.owns ?? pin.contract.owns), ...(change.grant ?? [])];
    // Whatever else has changed in the plan may be a worker's doing, and stays out of the contract.
    const basis = task.role === 'piece' && !task.planChanged ? pinRequestFor(view, task.id).basis : pin.basis;
    const isListening = task.refused.length > 0 || task.status === 'running';
    amend(
      view,
      task.id,
      { ...pin.contract, owns, checks: change.checks ?? pin.contract.checks },
      basis,
      isListening ? message : undefined,
    );
  }
}

/** Writes all the edits or none, and never a plan with an error that it did not have before. */
function editPlan(view: JobView, edits: TaskEdit[]): void {
  const changed: JobFiles = {};
  for (const { task, change } of edits.filter(({ task }) => task.role === 'piece'))
    Object.assign(changed, changePiece({ ...view.files, ...changed }, task.id, change));
  const keyOf = ({ code, pieces }: Problem): string => `${code} ${pieces.join()}`;
  const known = new Set(view.job.problems.filter(({ severity }) => severity === 'error').map(keyOf));
  const added = readJob({ ...view.files, ...changed }).problems.find(
    (problem) => problem.severity === 'error' && !known.has(keyOf(problem)),
  );
  if (added) throw new Refusal(`Nothing was changed, as the plan would have an error: ${added.message}`);
  writeRecord(view, changed);
}

/** Takes the plan's files and checks, as they now stand, for the task's contract. */
export async function usePlan(workspace: Workspace, id: TaskId): Promise<void> {
  await whenAllowed(workspace, { verb: 'use-plan', task: id }, (view) => {
    const { contract, basis } = pinRequestFor(view, id);
    amend(view, id, contract, basis);
  });
  await checkAgainIfClear(workspace, id);
}

function amend(view: RepoJobView, id: TaskId, contract: Contract, basis: string, word?: string): void {
  journal(view, { type: 'amended', task: id, contract, basis });
  const task = taskHistory(view, id);
  const session = task.sessions.at(-1);
  if (!session) return;
  changeTicket(view, session.id, {
    owns: contract.owns,
    adds: contract.adds,
    ...(word && { prompt: promptNow(view, id) }),
  });
  if (word && !isClosed(task)) queueMessage(sessionFolder(view.repo.state, session.id), word);
}
