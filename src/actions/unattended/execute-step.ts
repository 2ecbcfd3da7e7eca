import { bounded } from '../../guards/truncate';
import { ANY_JOB, type EventBody } from '../../model/events';
import { Refusal } from '../../model/refusal';
import type { Run } from '../../model/run';
import { listed, taskName } from '../../model/display/format';
import { appendEvents } from '../../io/store/journal';
import { relayed } from '../../io/process/argv-file';
import { openWindow } from '../../io/process/tmux';
import type { Workspace } from '../../io/workspace';
import { PLAN_REVIEW_FILE } from '../../text/adviser-prompt';
import { outdatedCheckBriefing } from '../../text/check-briefings';
import type { Move } from '../../scheduler/schedule';
import { startAdviser } from '../roles/adviser';
import { ensureBaseline } from '../checks/baseline';
import { bringUp } from '../session/spawn-session';
import { commitInRun, SentBack } from '../commit/commit';
import { startFix, startWaveFix } from '../roles/fix';
import type { How, Launch } from '../session/open-session';
import { callPlanner } from '../roles/planner';
import { resume } from '../roles/resume';
import { Stopped } from '../base/run-command';
import { runSession } from '../drivers/run-session';
import { settle } from '../checks/verify';
import { stop } from '../session/stop';
import { type Desk, deskAt, historyOf, record, taskIn } from '../base/job-view';
import { checkWave } from '../checks/check-wave';

/** Carries out one move of a run, to its end. What Brigade refuses parks that task; any other fault ends the run. */
export async function makeMove(
  workspace: Workspace,
  move: Move,
  run: Run,
  ending: AbortSignal,
): Promise<void> {
  const began = Date.now();
  try {
    const launch = await carryOut(workspace, move, run, ending);
    if (launch?.mode === 'chat')
      await bringUp(workspace, launch, () =>
        openWindow(deskAt(workspace).repo, launch.task, relayed(launch.command)),
      );
    else if (launch) await runSession(workspace, launch);
  } catch (error) {
    if (error instanceof Stopped || error instanceof SentBack) return;
    if (!(error instanceof Refusal) || move.do === 'baseline') throw error;
    const desk = deskAt(workspace);
    const reason = bounded(error.message, 1000);
    const last = historyOf(desk, move.task).sessions.at(-1);
    // The person was quicker, or the run itself has ended it.
    const overtaken = last && last.heardAt >= began && (last.endedAt === null || last.cause !== null);
    if (move.do === 'commit') record(desk, { type: 'commit-failed', task: move.task, reason });
    else if (!overtaken) park(desk, move.task, reason);
  }
}

function park(desk: Desk, task: string, reason: string): void {
  // The planner may be parked before its job has a name.
  appendEvents(desk.repo.state, task === 'plan' ? ANY_JOB : desk.history.job, {
    type: 'parked',
    task,
    reason,
  });
}

async function carryOut(
  workspace: Workspace,
  move: Move,
  { options }: Run,
  ending: AbortSignal,
): Promise<Launch | void> {
  const desk = deskAt(workspace);
  const how: How = {
    ...move.staffing,
    mode: options.host === 'tmux' && move.staffing?.standIn !== 'codex' ? 'chat' : 'headless',
    claude: options.claude,
    isolate: desk.state.worktrees,
    unattended: options.permissionMode,
  };
  switch (move.do) {
    case 'work':
    case 'review':
      return resume(workspace, move.task, how);
    case 'fix':
      return startFix(workspace, move.task.replace('fix-', ''), how);
    case 'fix-wave':
      return startWaveFix(workspace, move.wave, how);
    case 'advise':
      return startAdviser(workspace, move.about, how);
    case 'plan': {
      const { why } = move;
      const launch = await callPlanner(workspace, how, tellPlanner(desk, why));
      // Only now, or the run would take the planner's one turn for spent and go on without it.
      const asked = typeof why === 'string' ? [] : 'replan' in why ? why.replan : [why.outdated];
      record(desk, ...asked.map((task): EventBody => ({ type: 'replanning', task })));
      return launch;
    }
    case 'check':
      return void (await settle(workspace, move.task, null, ending));
    case 'baseline':
      return ensureBaseline(workspace, { probe: desk.config.worktrees, forRun: true, stop: ending });
    case 'check-wave':
      return checkWave(workspace, move.wave, { reuse: true, stop: ending });
    case 'commit':
      return commitInRun(workspace, move.task);
    case 'close':
      return stop(workspace, move.task, move.reason, move.cause);
    case 'park':
      return park(desk, move.task, move.reason);
  }
}

function tellPlanner(desk: Desk, why: Extract<Move, { do: 'plan' }>['why']): string {
  if (why === 'next') return '';
  if (why === 'findings') {
    return `A fresh session has reviewed your plan before anything was built. Correct the plan and the prompts where it is right, and write no later wave:\n${bounded(desk.files[PLAN_REVIEW_FILE] ?? '', 2500)}`;
  }
  if ('outdated' in why) return outdatedCheckBriefing(desk.state, taskIn(desk, why.outdated));
  return `Plan ${listed(why.replan.map(taskName), 10)} anew: it has failed on opus.`;
}
