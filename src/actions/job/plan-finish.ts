// Gathers what the person sees before finishing a job. It changes nothing.
import { remoteOf, unpushedSubjects } from '../../io/git/branch';
import { ignoredAmong, mergeInProgress } from '../../io/git/commit';
import { findGh, pullRequestTemplate } from '../../io/git/forge';
import { currentBranch } from '../../io/git/head';
import type { Workspace } from '../../io/workspace';
import { verdictOf } from '../../model/display/summary';
import type { FinishPlan, PullRequest, PushTarget } from '../../model/finish';
import { ARCHIVE } from '../../model/job';
import { finalReview, isBuilt, isBuiltAndReviewed, isReadyForProof } from '../../model/queries';
import { pullRequestOf } from '../../text/pull-request';
import { enforce } from '../base/enforce';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { loadCurrentJob } from '../changes/current-job';
import { correctedFiles } from '../commit/corrections';
import { branchFor } from './job-branch';
import { looseWork, leftBehind } from './loose-work';
import { recordInTip, tracksRecord } from './record-in-branch';

export async function planFinish(workspace: Workspace): Promise<FinishPlan> {
  const view = await loadCurrentJob(loadRepoJob(workspace));
  enforce(view, { verb: 'finish' });
  const { state } = view;
  const [loose, push, tracks, inTip, pullRequest] = await Promise.all([
    looseWork(view, true),
    pushTarget(view),
    tracksRecord(view),
    recordInTip(view),
    draftPullRequest(view),
  ]);
  const ignoresRecord = (await ignoredAmong(view.repo, [`${ARCHIVE}/job/plan.md`])).length > 0;
  const warnings = [
    !isBuilt(state) && 'The job is not finished.',
    !isBuiltAndReviewed(state) && `Final review: ${verdictOf(finalReview(state))}.`,
    state.waiting.some(({ failsExitCode }) => failsExitCode) && 'The job has weakened a check.',
    state.unplannedShipping !== null &&
      `The goal asks for shipping ("${state.unplannedShipping.words}"), which no piece has done.`,
  ];
  return {
    branch: currentBranch(view.repo),
    loose,
    canProve: isReadyForProof(state) && loose.every(({ subject }) => subject !== null),
    corrected: correctedFiles(view),
    leftBehind: await leftBehind(view, loose),
    push,
    pushObstacle: pushObstacle(view),
    ignoresRecord,
    tracksRecord: tracks && !ignoresRecord,
    recordInBranch: inTip.length > 0,
    pullRequest,
    warnings: warnings.filter((warning) => warning !== false),
  };
}

export async function draftPullRequest(view: RepoJobView): Promise<PullRequest> {
  // Redact first: a goal that was cut short would hide its secret from the search.
  const [goal, spec] = [await redacted(view, view.state.goal), await redacted(view, view.job.spec)];
  const { title, body } = pullRequestOf({ ...view.state, goal }, spec, pullRequestTemplate(view.repo));
  return { title, body: await redacted(view, body) };
}

async function pushTarget(view: RepoJobView): Promise<PushTarget | null> {
  const { name: branch, isNew } = await branchFor(view, view.job.goal);
  const remote = await remoteOf(view.repo, branch);
  if (!remote) return null;
  return {
    remote,
    branch,
    isNew,
    commits: await unpushedSubjects(view.repo, remote),
    hasGh: findGh() !== null,
  };
}

/** Why nothing may be pushed, whatever is committed. Null if a push is possible. */
export function pushObstacle({ repo, history }: RepoJobView): string | null {
  const built = [...history.tasks.values()].filter(({ change }) => change);
  const isGone =
    built.length > 0 && built.every(({ discarded, committed }) => discarded && !committed?.commit);
  return mergeInProgress(repo) ?? (isGone ? "This branch has none of the job's work." : null);
}
