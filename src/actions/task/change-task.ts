import { posix } from 'node:path';
import type { Contract } from '../../model/events';
import { inRecord, type PieceChange } from '../../model/job';
import { worksOnFiles } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { listed, taskSubject } from '../../model/display/format';
import { changePiece } from '../../plan/edit/edit-plan';
import { post, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { isClosed } from '../../state/history/task-history';
import { exclusive } from '../lock/job-lock';
import { termsOf } from '../changes/pin';
import { checkAgainIfClear } from './strays';
import { changeTicket } from '../session/ticket';
import { type Desk, deskAt, historyOf, look, record, taskIn, type View } from '../base/job-view';
import { writeRecord } from '../base/write-record';

/** Changes the plan and, at once, the contract of a task that is under way. Only a person gets here. */
export async function changeTask(workspace: Workspace, id: string, change: PieceChange): Promise<void> {
  for (const path of [...(change.grant ?? []), ...(change.owns ?? [])])
    refuseUnownable(path, change.grant !== undefined);
  // A plan can be edited where there is no repository yet.
  if (!workspace.repo) return editPlan(look(workspace), id, change);
  await checkAgainIfClear(workspace, await exclusive(workspace, (desk) => changeContract(desk, id, change)));
}

/** Call it under the mutex. Returns the task's id. */
export function changeContract(before: Desk, id: string, change: PieceChange): string {
  const task = taskIn(before, id);
  if (!worksOnFiles(task)) throw new Refusal(`${taskSubject(task.id)} owns nothing.`, 'setup');
  if (change.checks && task.status === 'checking')
    throw new Refusal('Its check is running. Let it finish, or stop it.');
  if (task.role === 'piece') editPlan(before, task.id, change);

  const desk = deskAt(before);
  const { pin } = historyOf(desk, task.id);
  if (!pin || !(change.grant ?? change.owns ?? change.checks)) return task.id;
  const owns = [...(change.owns ?? pin.contract.owns), ...(change.grant ?? [])];
  // Whatever else has changed in the plan may be a worker's doing, and stays out of the contract.
  const basis = task.role === 'piece' && !task.planChanged ? termsOf(desk, task.id).basis : pin.basis;
  const word = change.grant
    ? `You have been granted ${listed(change.grant, 20)}. You may change it now. Go on.`
    : change.checks && `The user has changed your check to:\n${change.checks.join('\n')}`;
  amend(
    desk,
    task.id,
    { owns, checks: change.checks ?? pin.contract.checks },
    basis,
    task.refused.length > 0 || task.status === 'running' ? word : undefined,
  );
  return task.id;
}

function editPlan(view: View, id: string, change: PieceChange): void {
  writeRecord(view, changePiece(view.files, taskIn(view, id).id, change));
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
  await exclusive(workspace, (desk) => {
    const { contract, basis } = termsOf(desk, id);
    amend(desk, id, contract, basis);
  });
  await checkAgainIfClear(workspace, id);
}

function amend(desk: Desk, id: string, contract: Contract, basis: string, word?: string): void {
  record(desk, { type: 'amended', task: id, contract, basis });
  const task = historyOf(desk, id);
  const session = task.sessions.at(-1);
  if (!session) return;
  changeTicket(desk, session.id, { owns: contract.owns });
  if (word && !isClosed(task)) post(sessionFolder(desk.repo.state, session.id), word);
}
