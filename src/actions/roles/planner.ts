import { plannerSentence } from '../../agents/start-sentence';
import { bounded } from '../../guards/truncate';
import { digest } from '../../model/digest';
import { piecesOf, wavesAndProof } from '../../model/queries';
import { isStuck } from '../../model/state';
import { listed, taskName } from '../../model/display/format';
import { installRuntime } from '../../io/store/install-runtime';
import type { Workspace } from '../../io/workspace';
import { plannerDigest } from '../../text/briefings';
import { outdatedCheckBriefing } from '../../text/check-briefings';
import { routeBriefing } from '../../state/route-coverage';
import { unplannedReview } from '../../state/derive-review';
import { isFinished, nextSteps } from '../../scheduler/next-steps';
import { standardReviewPrompt } from '../../text/prompts';
import type { SessionHistory } from '../../state/history/session-history';
import { promptPath } from '../../state/derive-task';
import { briefingOnProject } from '../checks/baseline';
import { exclusive } from '../lock/job-lock';
import { type How, type Launch, openSession, programFor } from '../session/open-session';
import { refuseDuringRun, refuseWhileBusy } from '../base/refusals';
import { closeSessions } from '../session/stop';
import { type Desk, historyOf, refuseWithoutJob, type View } from '../base/job-view';
import { writeRecord } from '../base/write-record';

/** Changes whenever the planner writes to the record. */
export const recordMark = (view: View): string => digest(JSON.stringify(view.files));

/** Calls the planner only for what code cannot do. Otherwise says what is next. */
export function nextWave(workspace: Workspace, how: How): Promise<Launch | string> {
  return exclusive(workspace, async (before) => {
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
      programFor(how);
      const desk = await closeSessions(before, 'plan', 'Another planner has taken over.');
      return openPlanner(desk, how, stuckFix ? outdatedCheckBriefing(state, stuckFix) : '');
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
export function callPlanner(workspace: Workspace, how: How, also = ''): Promise<Launch> {
  programFor(how);
  return exclusive(workspace, async (before) => {
    refuseWhileBusy(before.state);
    const carriesOn = before.state.planner ? historyOf(before, 'plan').sessions.at(-1) : undefined;
    return openPlanner(await closeSessions(before, 'plan', ''), how, also, carriesOn);
  });
}

export async function openPlanner(
  desk: Desk,
  how: How,
  also = '',
  carriesOn?: SessionHistory,
): Promise<Launch> {
  const { brief } = desk.history;
  const first = brief?.pending ? brief : null;
  const briefing = [
    first?.split && 'The user asks for separate sessions: split this job, whatever its size.',
    first?.route && routeBriefing(first.route),
    how.unattended &&
      'Nobody is watching, so ask nothing. Choose what the user would most likely want, and note each such choice under Decisions in context.md.',
    ...historyOf(desk, 'plan').answers.map(
      ({ text }) => `The user has answered your question: ${bounded(text, 1000)}`,
    ),
    also,
    bounded(await briefingOnProject(desk), 1800),
    !first && plannerDigest(desk.state),
  ];
  return openSession(
    desk,
    {
      task: 'plan',
      role: 'planner',
      model: 'opus',
      effort: 'medium',
      pin: null,
      carriesOn,
      briefing: briefing.filter(Boolean).join('\n\n'),
      prompt: plannerSentence(first?.goal ?? 'next'),
      mark: carriesOn?.mark ?? recordMark(desk),
      reads: installRuntime().skill,
    },
    how,
  );
}
