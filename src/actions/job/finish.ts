import { taskHistory } from '../../history/job-history';
import { isDefaultBranch, push, remoteOf } from '../../io/git/branch';
import { headTree } from '../../io/git/commit';
import { currentBranch } from '../../io/git/head';
import { pathsBetween } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { proofWords } from '../../model/display/check-summary';
import { listed } from '../../model/display/format';
import { verdictOf } from '../../model/display/summary';
import { JOB_DIR, REPORT } from '../../model/job';
import { awaitsCommit, finalReview, isBuiltAndReviewed, isFinished, tasksOf } from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import { PLANNER, PROOF, taskName } from '../../model/task-id';
import { pullRequestOf, reportOf } from '../../text/report';
import { enforce } from '../base/enforce';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { jobChange } from '../changes/job-diff';
import { checkWave } from '../checks/check-wave';
import { commitRecord } from '../commit/commit';
import { whenAllowed } from '../lock/job-lock';
import { redactRecord } from '../secrets/redact-record';
import { archiveJob } from './archive';

export interface Finishing {
  pullRequest: string;
  /** Null where there is nothing that could be pushed, or nowhere to push it. */
  push: { remote: string; branch: string } | null;
  /** Finished work is still to be committed. */
  canCommit: boolean;
  /** What the person should know before they agree. */
  warnings: string[];
}

/** Gathers what the person sees before finishing the job. First proves the final commit, if that is due. */
export async function planFinish(workspace: Workspace): Promise<Finishing> {
  const first = loadRepoJob(workspace);
  enforce(first, { verb: 'finish' });
  const view = await withProof(first);
  const [remote, branch] = [await remoteOf(view.repo), currentBranch(view.repo)];
  const loose = tasksOf(view.state).filter(({ hasChange, committed }) => hasChange && committed !== 'yes');
  const builtLoose =
    view.job.kind === 'unsplit' && !taskHistory(view, PLANNER).committed && (await hasLooseFiles(view));
  const warnings = [
    !isFinished(view.state) && 'The job is not finished.',
    `Final review: ${verdictOf(finalReview(view.state))}.`,
    proofWords(view.state),
    view.state.run?.branch === branch && 'The move of .brigade/ to its archive is committed too.',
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
  const onItsOwnBranch = remote && branch && !(await isDefaultBranch(view.repo, branch));
  return {
    pullRequest: await redacted(view, pullRequestOf(view.state)),
    push: onItsOwnBranch ? { remote, branch } : null,
    // If Brigade did not see the job being built, it cannot tell the job's files from the user's.
    canCommit: (builtLoose && taskHistory(view, PLANNER).pin !== null) || loose.some(awaitsCommit),
    warnings: warnings.flatMap((warning) => warning || []),
  };
}

async function withProof(view: RepoJobView): Promise<RepoJobView> {
  const { state, history } = view;
  const isDue = history.baseline && (state.proof?.together ?? 'due') === 'due' && isBuiltAndReviewed(state);
  if (!isDue || tasksOf(state).some(awaitsCommit)) return view;
  if (view.job.kind === 'unsplit' && (await hasLooseFiles(view))) return view;
  await checkWave(view, PROOF, { reuse: true });
  const proven = loadRepoJob(view);
  if (proven.state.proof?.together !== 'failed') return proven;
  throw new Refusal(
    `${proofWords(proven.state)} "brigade status" shows the next step; finishing again overrules this.`,
  );
}

async function hasLooseFiles(view: RepoJobView): Promise<boolean> {
  const { before, after } = await jobChange(view);
  const loose = new Set(await pathsBetween(view.repo, await headTree(view.repo), after));
  return (await pathsBetween(view.repo, before, after)).some((path) => loose.has(path));
}

/** Archives the job with its pull request text. Returns that file's path, and what was done. */
export async function finishJob(
  workspace: Workspace,
  finishing: Finishing,
  pushing: boolean,
  stop?: AbortSignal,
): Promise<{ file: string; said: string }> {
  if (pushing && !finishing.push)
    throw new Refusal('There is no remote, or this is the default branch. Push it yourself.', 'setup');
  const { repo, archive, committed } = await whenAllowed(workspace, { verb: 'finish' }, async (view) => {
    writeRecord(view, {
      [REPORT]: reportOf(view.state),
      [`${JOB_DIR}/pull-request.md`]: finishing.pullRequest,
    });
    await redactRecord(view);
    return { ...(await archiveJob(view)), committed: view.state.run?.branch === currentBranch(view.repo) };
  });
  const file = `${archive}/pull-request.md`;
  const branch = currentBranch(repo);
  const said = `The job is archived. Its pull request text is in ${file}.`;
  try {
    // A run has committed the record, so its move belongs on that branch too.
    if (committed) await commitRecord(workspace, "Archive the job's record");
    if (pushing && finishing.push) await push(repo, finishing.push.remote, finishing.push.branch, stop);
  } catch (error) {
    throw new Refusal(`${said} But ${messageOf(error)}`);
  }
  return {
    file,
    said: `${said} ${pushing ? `${branch} is pushed.` : `Nothing was pushed${committed ? `: the work is on ${branch}, for you to push or merge` : ''}.`}`,
  };
}
