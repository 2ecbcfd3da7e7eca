import { join } from 'node:path';
import { ANY_JOB, type EventBody } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { runDetached } from '../../io/process/run-program';
import { branchOff } from '../../io/git/branch';
import { appendEvents } from '../../io/store/journal';
import { procOf } from '../../io/process/process-identity';
import { brigadeCommand } from '../../io/process/argv-file';
import { attachLine } from '../../io/process/tmux';
import { journalBell } from '../../io/store/watch';
import type { Workspace } from '../../io/workspace';
import { CLEAN_ENV } from '../base/run-command';
import { exclusive } from '../lock/job-lock';
import { setGoal } from '../job/new-job';
import { refuseDuringRun } from '../base/refusals';
import { branchFor, newBrief, refuseUnfit, type RunRequest } from './run-request';
import { deskAt, look, record, type View } from '../base/job-view';

/** Claims the workspace for a run. A `detached` supervisor is started here; otherwise this process must `supervise`. */
export function startRun(workspace: Workspace, request: RunRequest, detached: boolean): Promise<string> {
  return exclusive(workspace, async (before) => {
    refuseDuringRun(before);
    await refuseUnfit(before, request);
    const brief = newBrief(before, request);
    const desk = brief ? await setGoal(before, brief, true) : before;
    const branch = await branchFor(desk, desk.job.goal || (desk.history.brief?.goal ?? ''));
    if (branch.isNew) await branchOff(desk.repo, branch.name);
    // With a new goal they are part of its route.
    if (!brief)
      record(
        desk,
        ...(request.approvals ?? []).map((approval): EventBody => ({ type: 'approved', approval })),
      );
    const proc = detached
      ? runDetached(
          { ...brigadeCommand(['supervise'], desk.root), env: CLEAN_ENV },
          join(desk.repo.state, 'logs', 'supervisor.log'),
        )
      : procOf(process.pid);
    appendEvents(desk.repo.state, ANY_JOB, {
      type: 'run-started',
      proc,
      options: request.options,
      branch: branch.name,
    });
    const attach = request.options.host === 'tmux' ? ` To see its workers: ${attachLine(desk.repo)}` : '';
    return `Running unattended on ${branch.name}.${attach}`;
  });
}

export function steerRun(workspace: Workspace, to: 'running' | 'paused' | 'stopping'): string {
  const desk = deskAt(workspace);
  if (!isLive(desk.state.run)) throw new Refusal('No unattended run is going on.');
  appendEvents(desk.repo.state, ANY_JOB, { type: 'run-asked', to });
  return {
    running: 'The run goes on.',
    paused: 'The run is paused. Running pieces finish, and nothing new starts.',
    stopping: 'The run is stopping.',
  }[to];
}

/** Calls `onView` now and at each change, until no run is live or `signal` is aborted. Returns the last view. */
export async function followRun(
  workspace: Workspace,
  onView: (view: View) => void,
  signal?: AbortSignal,
): Promise<View> {
  const bell = journalBell(deskAt(workspace).repo.state);
  signal?.addEventListener('abort', bell.ring);
  try {
    for (;;) {
      const view = look(workspace);
      onView(view);
      if (!isLive(view.state.run) || signal?.aborted) return view;
      // A killed supervisor writes no event.
      await bell.rung(1000);
    }
  } finally {
    bell.close();
  }
}
