// Works out the goal and the branch of a requested run, and whether it can start.
import { canCommit, freeBranch, isDefaultBranch } from '../../io/git/branch';
import { mergeInProgress } from '../../io/git/commit';
import { currentBranch } from '../../io/git/head';
import { findTmux } from '../../io/process/tmux';
import { CLAUDE, CODEX } from '../../model/agents';
import { slugOf } from '../../model/display/format';
import { isFinished } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { Approval } from '../../model/route';
import type { RunOptions } from '../../model/run';
import { driverFor } from '../agents/drivers';
import { redacted } from '../base/find-secrets';
import { type JobView, refuseWithoutJob, type RepoJobView } from '../base/job-view';
import { briefOf, type JobRequest } from '../job/new-job';

export interface RunRequest {
  options: RunOptions;
  /** The new job to plan. Without one, the run continues the present job. */
  job?: JobRequest;
  approvals?: Approval[];
}

/** The new job's goal and route. Null to continue the present job, also if its goal is given again. */
export function newBrief(view: JobView, { job }: RunRequest): ReturnType<typeof briefOf> | null {
  const brief = job && briefOf(view, job);
  if (brief && (brief.goal !== view.history.brief?.goal || isFinished(view.state))) return brief;
  if (!view.history.brief?.pending) refuseWithoutJob(view);
  return null;
}

/** The branch that a run commits to, and whether it has to be made. */
export async function branchFor(view: RepoJobView, goal: string): Promise<{ name: string; isNew: boolean }> {
  const current = currentBranch(view.repo);
  if (current && !(await isDefaultBranch(view.repo, current))) return { name: current, isNew: false };
  const slug = slugOf(await redacted(view, goal.replace(/\.md$/i, '')));
  return { name: await freeBranch(view.repo, `brigade/${slug}`), isNew: true };
}

/** Refuses a run that would stop at once, while the person is still there to see why. */
export async function refuseIfCannotRun(view: RepoJobView, { options }: RunRequest): Promise<void> {
  driverFor(CLAUDE).locate(options.claude);
  if (options.codex) driverFor(CODEX).locate();
  const obstacle =
    mergeInProgress(view.repo) ??
    (options.host === 'tmux' && !findTmux()
      ? 'tmux is not installed. Install it, or run without --host tmux.'
      : null) ??
    ((await canCommit(view.repo)) ? null : NO_IDENTITY);
  if (obstacle) throw new Refusal(obstacle, 'setup');
}

const NO_IDENTITY =
  'Git does not know who you are, so nothing can be committed. Set user.name and user.email with "git config --global".';
