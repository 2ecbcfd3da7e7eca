import { plannerSentence } from '../../agents/start-sentence';
import { truncate } from '../../guards/truncate';
import type { SessionHistory } from '../../history/session-history';
import { installRuntime } from '../../io/store/install-runtime';
import type { Workspace } from '../../io/workspace';
import { digest } from '../../model/digest';
import { listed, taskName } from '../../model/display/format';
import { piecesOf, wavesAndProof } from '../../model/queries';
import { isStuck } from '../../model/state';
import { isFinished, nextSteps } from '../../scheduler/next-steps';
import { unplannedReview } from '../../state/derive-review';
import { promptPath } from '../../state/derive-task';
import { routeBriefing } from '../../state/route-coverage';
import { plannerDigest } from '../../text/briefings';
import { outdatedCheckBriefing } from '../../text/check-briefings';
import { standardReviewPrompt } from '../../text/prompts';
import { type JobView, refuseWithoutJob, type RepoJobView, taskHistory } from '../base/job-view';
import { refuseDuringRun, refuseWhileBusy } from '../base/refusals';
import { writeRecord } from '../base/write-record';
import { briefingOnProject } from '../checks/baseline';
import { withJobLock } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, programFor } from '../session/open-session';
import { closeSessions } from '../session/stop';

/** Changes whenever the planner writes to the record. */
export const recordMark = (view: JobView): string => digest(JSON.stringify(view.files));

/** Calls the planner only for what code cannot do. Otherwise says what is next. */
export function nextWave(workspace: Workspace, options: LaunchOptions): Promise<Launch | string> {
  return withJobLock(workspace, async (before) => {
    const { state, job } = before;
    refuseWithoutJob(before);
    refuseDuringRun(before);
    refuseWhileBusy(state);
    const steps = nextSteps(state);
    const ready = piecesOf(state).filter(({ status }) => status === 'ready');
    const stuck = piecesOf(state).some(({ status }) => status === 'failed' || status === 'blocked');
    // A fix may have met a check that later work has outdated.
    const stuckFix = wavesAndProof(state).find(({ fix }) => fix && isStuck(fix.status))?.fix;
    const replan = steps.some(({ verb }) => verb === 'next-wave') || (stuck && ready.length === 0);
    const toWrite = state.waves.find(({ pieces }) =>
      pieces.some(({ prompt, status }) => !prompt && status === 'waiting'),
    );
    const unplanned =
      (toWrite ?? state.outline[0]) !== undefined &&
      !piecesOf(state).some(({ status }) => status === 'ready' || isStuck(status));

    if (replan || unplanned || stuckFix) {
      programFor(options);
      const view = await closeSessions(before, 'plan', 'Another planner has taken over.');
      return openPlanner(view, options, stuckFix ? outdatedCheckBriefing(state, stuckFix) : '');
    }
    if (ready.length > 0)
      return `The prompts are already written. Start ${listed(ready.map(({ id }) => taskName(id)))}.`;
    if (isFinished(state)) return 'The job is finished.';
    const due = state.reviews.find(({ task }) => task.status === 'ready');
    if (!due)
      return steps[0]
        ? `There is nothing to plan. Next: ${steps[0].label}${steps[0].task ? ` (${taskName(steps[0].task)})` : ''}.`
        : 'There is nothing to plan.';
    const review = job.reviews.find(({ id }) => id === due.id) ?? unplannedReview(due.id);
    if (!review.prompt) writeRecord(before, { [promptPath(due.task.id)]: standardReviewPrompt(job, review) });
    return `There is nothing left to plan. Start the ${due.task.title.toLowerCase()}.`;
  });
}

/** Carries on a planner that was cut short, or calls a new one. `also` is told to it beside the job's state. */
export function callPlanner(workspace: Workspace, options: LaunchOptions, also = ''): Promise<Launch> {
  programFor(options);
  return withJobLock(workspace, async (before) => {
    refuseWhileBusy(before.state);
    const carriesOn = before.state.planner ? taskHistory(before, 'plan').sessions.at(-1) : undefined;
    return openPlanner(await closeSessions(before, 'plan', ''), options, also, carriesOn);
  });
}

export async function openPlanner(
  view: RepoJobView,
  options: LaunchOptions,
  also = '',
  carriesOn?: SessionHistory,
): Promise<Launch> {
  const { brief } = view.history;
  const first = brief?.pending ? brief : null;
  const briefing = [
    first?.split && 'The user asks for separate sessions: split this job, whatever its size.',
    first?.route && routeBriefing(first.route),
    options.unattended &&
      'Nobody is watching, so ask nothing. Choose what the user would most likely want, and note each such choice under Decisions in context.md.',
    ...taskHistory(view, 'plan').answers.map(
      ({ text }) => `The user has answered your question: ${truncate(text, 1000)}`,
    ),
    also,
    truncate(await briefingOnProject(view), 1800),
    !first && plannerDigest(view.state),
  ];
  return openSession(
    view,
    {
      task: 'plan',
      role: 'planner',
      model: 'opus',
      effort: 'medium',
      pin: null,
      carriesOn,
      briefing: briefing.filter(Boolean).join('\n\n'),
      prompt: plannerSentence(first?.goal ?? 'next'),
      mark: carriesOn?.mark ?? recordMark(view),
      reads: installRuntime().skill,
    },
    options,
  );
}
