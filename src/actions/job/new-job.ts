import { relative, resolve } from 'node:path';
import { exists, readText } from '../../io/files';
import { realTarget, slashed, statOf } from '../../io/paths';
import { isInside } from '../../io/process/platform';
import { appendEvents } from '../../io/store/journal';
import type { Workspace } from '../../io/workspace';
import { ANY_JOB, type EventBody } from '../../model/events';
import type { FinishedJob } from '../../model/job-folder';
import { inRecord, JOB_DIR, MOST_GOAL_CHARACTERS } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { RouteRequest } from '../../model/route';
import { PLANNER } from '../../model/task-id';
import { MAX_TASK_LENGTH, routeOf } from '../../route/route';
import { enforce } from '../base/enforce';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { makePin } from '../changes/pin';
import { withJobLock } from '../lock/job-lock';
import { openPlanner } from '../roles/planner';
import { type Launch, type LaunchOptions, locateAgent } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { archiveJob } from './archive';
import { tracksRecord } from './record-in-branch';

export interface JobRequest {
  /** The goal in the user's words, or the path of a spec file. */
  goal: string;
  /** The folder that a relative path starts from. */
  from?: string;
  archive?: boolean;
  split?: boolean;
  /** The finished job that this one follows up. */
  follows?: FinishedJob;
  /** Null plans with no route. */
  routing?: Omit<RouteRequest, 'task'> | null;
}

export function newJob(workspace: Workspace, request: JobRequest, options: LaunchOptions): Promise<Launch> {
  locateAgent(options);
  const brief = briefOf(workspace, request);
  return withJobLock(workspace, async (view) =>
    openPlanner(await setGoal(view, brief, request.archive), options),
  );
}

export type Brief = Omit<Extract<EventBody, { type: 'goal-set' }>, 'type'>;

/** The goal as the planner will get it, and its route. Refuses a wrong request before anything is changed. */
export function briefOf(workspace: Workspace, request: JobRequest): Brief {
  const goal = wordGoal(workspace, request);
  const task = readText(resolve(workspace.root, goal))?.slice(0, MAX_TASK_LENGTH) ?? goal;
  const route = request.routing === null ? null : routeOf({ ...request.routing, task });
  return { goal, route, split: request.split ?? false, follows: request.follows };
}

/** Archives any present job and journals the new goal. Call it under the job's lock. Returns a fresh view. */
export async function setGoal(before: RepoJobView, brief: Brief, archive = false): Promise<RepoJobView> {
  enforce(before, { verb: 'new-job', archive });
  let view = await closeSessions(before, PLANNER, 'A new job has begun.');
  let { goal } = brief;
  if (view.job.hasFiles) {
    const archived = await archiveJob(view, await tracksRecord(view));
    // A spec that lay in the record, such as another tool's plan.md, has just moved with it.
    const moved = archived.archive + goal.slice(JOB_DIR.length);
    if (inRecord(goal) && exists(resolve(view.root, moved))) goal = moved;
    view = archived;
  }
  // Snapshot now: a job that is done in one session has no other snapshot to be reviewed against.
  const pin = await makePin(view, PLANNER, { contract: { owns: [], checks: [] }, basis: '' });
  appendEvents(
    view.repo.state,
    ANY_JOB,
    { type: 'pinned', task: PLANNER, pin },
    { type: 'goal-set', ...brief, goal },
  );
  return loadRepoJob(view);
}

function wordGoal({ root }: Workspace, { goal, from = root }: JobRequest): string {
  const text = goal.trim();
  if (!text) throw new Refusal('The goal is empty. Say what to build, or name a spec file.', 'setup');
  if (text.length > MOST_GOAL_CHARACTERS) {
    throw new Refusal(
      `The goal is over ${MOST_GOAL_CHARACTERS} characters. Save it as a file and name that.`,
      'setup',
    );
  }
  if (text.toLowerCase() === 'next')
    throw new Refusal('To continue the job, use Next wave (brigade next).', 'setup');
  // Problems name the record's files from the root, wherever they are shown. A link would break in the archive.
  const file = inRecord(text) ? realTarget(resolve(root, text)) : resolve(from, text);
  if (statOf(file)?.isFile()) return isInside(root, file) ? slashed(relative(root, file)) : file;
  if (/^\S+\.(md|txt|rst|pdf)$/i.test(text)) throw new Refusal(`There is no spec file ${file}.`, 'setup');
  return text;
}
