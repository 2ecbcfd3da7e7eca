import { posix } from 'node:path';
import { isClosed } from '../../history/task-history';
import { queueMessage, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { listed, taskSubject } from '../../model/display/format';
import type { Contract } from '../../model/events';
import { inRecord, type PieceChange } from '../../model/job';
import { worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { changePiece } from '../../plan/edit/edit-plan';
import {
  findTask,
  type JobView,
  journal,
  loadJob,
  loadRepoJob,
  type RepoJobView,
  taskHistory,
} from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { pinRequestFor } from '../changes/pin';
import { withJobLock } from '../lock/job-lock';
import { changeTicket } from '../session/ticket';
import { checkAgainIfClear } from './strays';

/** Changes the plan and, at once, the contract of a task that is under way. Only a person gets here. */
export async function changeTask(workspace: Workspace, id: string, change: PieceChange): Promise<void> {
  for (const path of [...(change.grant ?? []), ...(change.owns ?? [])])
    refuseUnownable(path, change.grant !== undefined);
  // A plan can be edited where there is no repository yet.
  if (!workspace.repo) return editPlan(loadJob(workspace), id, change);
  await checkAgainIfClear(
    workspace,
    await withJobLock(workspace, (view) => changeContract(view, id, change)),
  );
}

/** Call it under the mutex. Returns the task's id. */
export function changeContract(before: RepoJobView, id: string, change: PieceChange): string {
  const task = findTask(before, id);
  if (!worksOnFiles(task)) throw new Refusal(`${taskSubject(task.id)} owns nothing.`, 'setup');
  if (change.checks && task.status === 'checking')
    throw new Refusal('Its check is running. Let it finish, or stop it.');
  if (task.role === 'piece') editPlan(before, task.id, change);

  const view = loadRepoJob(before);
  const { pin } = taskHistory(view, task.id);
  if (!pin || !(change.grant ?? change.owns ?? change.checks)) return task.id;
  const owns = [...(change.owns ?? pin.contract.owns), ...(change.grant ?? [])];
  // Whatever else has changed in the plan may be a worker's doing, and stays out of the contract.
  const basis = task.role === 'piece' && !task.planChanged ? pinRequestFor(view, task.id).basis : pin.basis;
  const word = change.grant
    ? `You have been granted ${listed(change.grant, 20)}. You may change it now. Go on.`
    : change.checks && `The user has changed your check to:\n${change.checks.join('\n')}`;
  amend(
    view,
    task.id,
    { owns, checks: change.checks ?? pin.contract.checks },
    basis,
    task.refused.length > 0 || task.status === 'running' ? word : undefined,
  );
  return task.id;
}

function editPlan(view: JobView, id: string, change: PieceChange): void {
  writeRecord(view, changePiece(view.files, findTask(view, id).id, change));
}

function refuseUnownable(path: string, granted: boolean): void {
  if (/^(\/|\w:|\.\.(\/|$))/.test(posix.normalize(path))) {
    throw new Refusal(`${path} is outside the workspace, so no piece can own it.`, 'setup');
  }
  if (granted && inRecord(path) && !path.endsWith('/context.md')) {
    throw new Refusal(`${path} is part of the job's record, which no piece may change.`, 'setup');
  }
}

/** Takes the plan's files and checks, as they now stand, for the task's contract. */
export async function usePlan(workspace: Workspace, id: string): Promise<void> {
  await withJobLock(workspace, (view) => {
    const { contract, basis } = pinRequestFor(view, id);
    amend(view, id, contract, basis);
  });
  await checkAgainIfClear(workspace, id);
}

function amend(view: RepoJobView, id: string, contract: Contract, basis: string, word?: string): void {
  journal(view, { type: 'amended', task: id, contract, basis });
  const task = taskHistory(view, id);
  const session = task.sessions.at(-1);
  if (!session) return;
  changeTicket(view, session.id, { owns: contract.owns });
  if (word && !isClosed(task)) queueMessage(sessionFolder(view.repo.state, session.id), word);
}
