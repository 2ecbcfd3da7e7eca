import { truncate } from '../../guards/truncate';
import { relayed } from '../../io/process/argv-file';
import { openWindow } from '../../io/process/tmux';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { listed, taskName } from '../../model/display/format';
import { ANY_JOB, type EventBody } from '../../model/events';
import { Refusal } from '../../model/refusal';
import type { Run } from '../../model/run';
import type { ScheduledStep } from '../../scheduler/schedule';
import { PLAN_REVIEW_FILE } from '../../text/adviser-prompt';
import { outdatedCheckBriefing } from '../../text/check-briefings';
import { findTask, journal, loadRepoJob, type RepoJobView, taskHistory } from '../base/job-view';
import { Stopped } from '../base/run-command';
import { ensureBaseline } from '../checks/baseline';
import { checkWave } from '../checks/check-wave';
import { verify } from '../checks/verify';
import { commitInRun, SentBack } from '../commit/commit';
import { runSession } from '../drivers/run-session';
import { startAdviser } from '../roles/adviser';
import { startFix, startWaveFix } from '../roles/fix';
import { callPlanner } from '../roles/planner';
import { resume } from '../roles/resume';
import type { Launch, LaunchOptions } from '../session/open-session';
import { spawnSession } from '../session/spawn-session';
import { stop } from '../session/stop';

/** Carries out one move of a run, to its end. What Brigade refuses parks that task; any other fault ends the run. */
export async function executeStep(
  workspace: Workspace,
  move: ScheduledStep,
  run: Run,
  ending: AbortSignal,
): Promise<void> {
  const began = Date.now();
  try {
    const launch = await carryOut(workspace, move, run, ending);
    if (launch?.mode === 'chat')
      await spawnSession(workspace, launch, () =>
        openWindow(loadRepoJob(workspace).repo, launch.task, relayed(launch.command)),
      );
    else if (launch) await runSession(workspace, launch);
  } catch (error) {
    if (error instanceof Stopped || error instanceof SentBack) return;
    if (!(error instanceof Refusal) || move.do === 'baseline') throw error;
    const view = loadRepoJob(workspace);
    const reason = truncate(error.message, 1000);
    const last = taskHistory(view, move.task).sessions.at(-1);
    // The person was quicker, or the run itself has ended it.
    const overtaken = last && last.heardAt >= began && (last.endedAt === null || last.cause !== null);
    if (move.do === 'commit') journal(view, { type: 'commit-failed', task: move.task, reason });
    else if (!overtaken) park(view, move.task, reason);
  }
}

function park(view: RepoJobView, task: string, reason: string): void {
  // The planner may be parked before its job has a name.
  appendEvents(view.repo.state, task === 'plan' ? ANY_JOB : view.history.job, {
    type: 'parked',
    task,
    reason,
  });
}

async function carryOut(
  workspace: Workspace,
  move: ScheduledStep,
  run: Run,
  ending: AbortSignal,
): Promise<Launch | void> {
  const view = loadRepoJob(workspace);
  const options: LaunchOptions = {
    ...move.staffing,
    mode: run.options.host === 'tmux' && move.staffing?.standIn !== 'codex' ? 'chat' : 'headless',
    claude: run.options.claude,
    isolate: view.state.worktrees,
    unattended: run.options.permissionMode,
  };
  switch (move.do) {
    case 'work':
    case 'review':
      return resume(workspace, move.task, options);
    case 'fix':
      return startFix(workspace, move.task.replace('fix-', ''), options);
    case 'fix-wave':
      return startWaveFix(workspace, move.wave, options);
    case 'advise':
      return startAdviser(workspace, move.about, options);
    case 'plan': {
      const { why } = move;
      const launch = await callPlanner(workspace, options, tellPlanner(view, why));
      // Only now, or the run would take the planner's one turn for spent and go on without it.
      const asked = typeof why === 'string' ? [] : 'replan' in why ? why.replan : [why.outdated];
      journal(view, ...asked.map((task): EventBody => ({ type: 'replanning', task })));
      return launch;
    }
    case 'check':
      return void (await verify(workspace, move.task, null, ending));
    case 'baseline':
      return ensureBaseline(workspace, { probe: view.config.worktrees, forRun: true, stop: ending });
    case 'check-wave':
      return checkWave(workspace, move.wave, { reuse: true, stop: ending });
    case 'commit':
      return commitInRun(workspace, move.task);
    case 'close':
      return stop(workspace, move.task, move.reason, move.cause);
    case 'park':
      return park(view, move.task, move.reason);
  }
}

function tellPlanner(view: RepoJobView, why: Extract<ScheduledStep, { do: 'plan' }>['why']): string {
  if (why === 'next') return '';
  if (why === 'findings') {
    return `A fresh session has reviewed your plan before anything was built. Correct the plan and the prompts where it is right, and write no later wave:\n${truncate(view.files[PLAN_REVIEW_FILE] ?? '', 2500)}`;
  }
  if ('outdated' in why) return outdatedCheckBriefing(view.state, findTask(view, why.outdated));
  return `Plan ${listed(why.replan.map(taskName), 10)} anew: it has failed on opus.`;
}
