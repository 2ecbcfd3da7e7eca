import { join, posix } from 'node:path';
import { PLAN_ON, plannerSentence } from '../../agents/start-sentence';
import { truncate } from '../../guards/truncate';
import { taskHistory } from '../../history/job-history';
import type { SessionHistory } from '../../history/session-history';
import { readText } from '../../io/files';
import { installRuntime } from '../../io/store/install-runtime';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { CONTEXT, JOB_DIR, PLAN, DECISIONS } from '../../model/job';
import { isFinished, piecesOf, wavesAndProof } from '../../model/queries';
import { isStuck } from '../../model/state';
import { awaitsPlanner, amendmentsIn } from '../../model/steering';
import { PLANNER, reviewOfWave, taskName } from '../../model/task-id';
import { readJob } from '../../plan/read-job';
import { hasWorkForPlanner } from '../../scheduler/due-work';
import { nextSteps } from '../../scheduler/next-steps';
import { reviewIn } from '../../state/derive-review';
import { promptPath } from '../../state/derive-task';
import { routeBriefing, shippingBriefing } from '../../state/route-coverage';
import { briefingWith, plannerDigest, promptsDueBriefing } from '../../text/briefings';
import { outdatedCheckBriefing } from '../../text/check-briefings';
import { standardReviewPrompt } from '../../text/prompts';
import {
  revisionBriefing,
  followUpBriefing,
  steeringDigest,
  followUpContext,
} from '../../text/steering-briefings';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { briefingOnProject } from '../checks/baseline';
import { whenAllowed } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession } from '../session/open-session';
import { keepGoal } from './copy-goal';

const COPIES_GOAL =
  'Brigade copies the goal into the record, word for word. Leave out the Goal section of plan.md or review-final.md.';

/** The result of Next wave: a planner session, or a message if there is nothing to plan. */
export type NextWave = { kind: 'planner'; launch: Launch } | { kind: 'nothing-to-plan'; message: string };

export function nextWave(workspace: Workspace, options: LaunchOptions): Promise<NextWave> {
  return whenAllowed(workspace, { verb: 'next-wave' }, async (view): Promise<NextWave> => {
    const { state } = view;
    // A fix may have met a check that later work has outdated.
    const stuckFix = wavesAndProof(state).find(({ fix }) => fix && isStuck(fix.status))?.fix;
    if (!stuckFix && !hasWorkForPlanner(state))
      return { kind: 'nothing-to-plan', message: nothingToPlanMessage(view) };
    const also = stuckFix ? outdatedCheckBriefing(state, stuckFix) : '';
    return { kind: 'planner', launch: await openPlanner(view, options, also) };
  });
}

/** Says what is next. Where that is a review with no prompt, it writes the standard one. */
function nothingToPlanMessage(view: RepoJobView): string {
  const { state, job } = view;
  const ready = piecesOf(state).filter(({ status }) => status === 'ready');
  if (ready.length > 0)
    return `The prompts are already written. Start ${listed(ready.map(({ id }) => taskName(id)))}.`;
  if (isFinished(state)) return 'The job is finished.';
  const due = state.reviews.find(({ task }) => task.status === 'ready');
  if (due) {
    const review = reviewIn(job, due.wave);
    if (!review.prompt) writeRecord(view, { [promptPath(due.task.id)]: standardReviewPrompt(job, review) });
    return `There is nothing left to plan. Start the ${due.task.title.toLowerCase()}.`;
  }
  const [next] = nextSteps(state);
  return `There is nothing to plan.${next ? ` Next: ${next.label}${next.task ? ` (${taskName(next.task)})` : ''}.` : ''}`;
}

/** Resumes an interrupted planner, or starts a new one. `also` is added to its briefing. */
export function callPlanner(workspace: Workspace, options: LaunchOptions, also = ''): Promise<Launch> {
  return whenAllowed(workspace, { verb: 'start', task: PLANNER }, (view) => {
    const carriesOn = view.state.planner ? taskHistory(view, PLANNER).sessions.at(-1) : undefined;
    return openPlanner(view, options, also, carriesOn);
  });
}

export async function openPlanner(
  before: RepoJobView,
  options: LaunchOptions,
  also = '',
  carriesOn?: SessionHistory,
): Promise<Launch> {
  const view = withEarlierMap(before);
  const { brief } = view.history;
  const { unplannedShipping } = view.state;
  const first = brief?.pending ? brief : null;
  const last = taskHistory(view, PLANNER).sessions.at(-1);
  const changes = view.state.steering.filter(awaitsPlanner);
  const revise =
    changes.length > 0 ? revisionBriefing(amendmentsIn(changes), first ? 'none' : view.job.kind) : '';
  const briefing = [
    first?.follows && followUpBriefing(first.follows.goal),
    first?.split && 'The user asks for separate sessions: split this job, whatever its size.',
    first && keepGoal(view, first.goal, carriesOn !== undefined) && COPIES_GOAL,
    first?.route && routeBriefing(first.route),
    unplannedShipping?.isLeftToUser === false && shippingBriefing(unplannedShipping.words),
    options.unattended &&
      'Nobody is watching, so ask nothing. Choose what the user would most likely want, and note each such choice: under Decisions in context.md if you split the job, and else under "Decisions" at the end of its review prompt.',
    ...taskHistory(view, PLANNER).answers.map(
      ({ text }) => `The user has answered your question: ${truncate(text, 1000)}`,
    ),
    also,
    !first && promptsDueBriefing(view.state),
    truncate(await briefingOnProject(view), 1800),
    steeringDigest(view.state.steering.filter((each) => !changes.includes(each))),
    !first && plannerDigest(view.state),
  ];
  return openSession(
    view,
    {
      task: PLANNER,
      role: 'planner',
      model: 'opus',
      effort: 'medium',
      carriesOn,
      briefing: briefingWith(revise, briefing.filter(Boolean).join('\n\n')),
      prompt: plannerSentence(first?.goal ?? 'next'),
      follows: !first && last?.outcome === 'passed' ? { session: last, prompt: PLAN_ON } : undefined,
      reads: installRuntime().skill,
    },
    options,
  );
}

/** Starts a follow-up's context.md from the record of the job that it follows. Returns a fresh view. */
function withEarlierMap(view: RepoJobView): RepoJobView {
  const follows = view.history.brief?.pending && view.history.brief.follows;
  if (!follows || CONTEXT in view.files) return view;
  const read = (file: string): string => readText(join(follows.archive, posix.relative(JOB_DIR, file))) ?? '';
  const job = readJob(
    Object.fromEntries(
      [PLAN, promptPath(reviewOfWave(null))].flatMap((file) => (read(file) ? [[file, read(file)]] : [])),
    ),
  );
  writeRecord(view, { [CONTEXT]: followUpContext(follows.goal, read(CONTEXT), job, read(DECISIONS)) });
  return loadRepoJob(view);
}
