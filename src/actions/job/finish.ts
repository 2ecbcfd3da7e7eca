import { RECORD, REPORT } from '../../model/job';
import { proofWords } from '../../model/display/check-summary';
import { verdictOf } from '../../model/display/summary';
import { awaitsCommit, finalReview, PROOF, tasksOf } from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import { listed, taskName } from '../../model/display/format';
import { isDefaultBranch, push, remoteOf } from '../../io/git/branch';
import { currentBranch } from '../../io/git/head';
import { headTree } from '../../io/git/commit';
import { pathsBetween } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { isBuiltAndReviewed, isFinished } from '../../scheduler/next-steps';
import { pullRequestOf, reportOf } from '../../text/report';
import { archiveJob } from './archive';
import { commitRecord } from '../commit/commit';
import { exclusive } from '../lock/job-lock';
import { jobChange } from '../changes/job-diff';
import { refuseDuringRun, refuseWhileBusy } from '../base/refusals';
import { type Desk, deskAt, historyOf, refuseWithoutJob } from '../base/job-view';
import { checkWave } from '../checks/check-wave';
import { publish } from '../base/write-record';

export interface Finishing {
  pullRequest: string;
  /** Null where there is nothing that could be pushed, or nowhere to push it. */
  push: { remote: string; branch: string } | null;
  /** Finished work is still to be committed. */
  canCommit: boolean;
  /** What the person should know before they agree. */
  warnings: string[];
}

/** Once all its work is committed, a job's final commit is proven before it is finished. */
export async function planFinish(workspace: Workspace): Promise<Finishing> {
  const first = deskAt(workspace);
  refuseWithoutJob(first);
  refuseDuringRun(first);
  refuseWhileBusy(first.state);
  const desk = await withProof(first);
  const [remote, branch] = [await remoteOf(desk.repo), currentBranch(desk.repo)];
  const loose = tasksOf(desk.state).filter(({ hasChange, committed }) => hasChange && committed !== 'yes');
  const builtLoose =
    desk.job.kind === 'unsplit' && !historyOf(desk, 'plan').committed && (await hasLooseFiles(desk));
  const warnings = [
    !isFinished(desk.state) && 'The job is not finished.',
    `Final review: ${verdictOf(finalReview(desk.state))}.`,
    proofWords(desk.state),
    desk.state.run?.branch === branch && 'The move of .brigade/ to its archive is committed too.',
    (builtLoose || loose.length > 0) &&
      `Not committed: ${
        builtLoose
          ? "the job's work"
          : listed(
              loose.map(({ id }) => taskName(id)),
              8,
            )
      }.`,
  ];
  const onItsOwnBranch = remote && branch && !(await isDefaultBranch(desk.repo, branch));
  return {
    pullRequest: pullRequestOf(desk.state),
    push: onItsOwnBranch ? { remote, branch } : null,
    // Of a job that it did not see being built, Brigade cannot tell the user's files apart.
    canCommit: (builtLoose && historyOf(desk, 'plan').pin !== null) || loose.some(awaitsCommit),
    warnings: warnings.flatMap((warning) => warning || []),
  };
}

async function withProof(desk: Desk): Promise<Desk> {
  const { state, history } = desk;
  const isDue = history.baseline && (state.proof?.together ?? 'due') === 'due' && isBuiltAndReviewed(state);
  const isLoose =
    tasksOf(state).some(awaitsCommit) || (desk.job.kind === 'unsplit' && (await hasLooseFiles(desk)));
  if (!isDue || isLoose) return desk;
  await checkWave(desk, PROOF, { reuse: true });
  const proven = deskAt(desk);
  if (proven.state.proof?.together !== 'failed') return proven;
  throw new Refusal(
    `${proofWords(proven.state)} "brigade status" shows the next step; finishing again overrules this.`,
  );
}

async function hasLooseFiles(desk: Desk): Promise<boolean> {
  const { before, after } = await jobChange(desk);
  const loose = new Set(await pathsBetween(desk.repo, await headTree(desk.repo), after));
  return (await pathsBetween(desk.repo, before, after)).some((path) => loose.has(path));
}

/** Archives the job with its pull request text. Returns that file's path, and what was done. */
export async function finishJob(
  workspace: Workspace,
  finishing: Finishing,
  pushing: boolean,
): Promise<{ file: string; said: string }> {
  if (pushing && !finishing.push)
    throw new Refusal('There is no remote, or this is the default branch. Push it yourself.', 'setup');
  const { repo, archive, committed } = await exclusive(workspace, async (desk) => {
    refuseDuringRun(desk);
    publish(desk, { [REPORT]: reportOf(desk.state), [`${RECORD}/pull-request.md`]: finishing.pullRequest });
    return { ...(await archiveJob(desk)), committed: desk.state.run?.branch === currentBranch(desk.repo) };
  });
  const file = `${archive}/pull-request.md`;
  const branch = currentBranch(repo);
  const said = `The job is archived. Its pull request text is in ${file}.`;
  try {
    // A run has committed the record, so its move belongs on that branch too.
    if (committed) await commitRecord(workspace, "Archive the job's record");
    if (pushing && finishing.push) await push(repo, finishing.push.remote, finishing.push.branch);
  } catch (error) {
    throw new Refusal(`${said} But ${messageOf(error)}`);
  }
  return {
    file,
    said: `${said} ${pushing ? `${branch} is pushed.` : `Nothing was pushed${committed ? `: the work is on ${branch}, for you to push or merge` : ''}.`}`,
  };
}
