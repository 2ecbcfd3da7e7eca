import { ownedBy } from '../../guards/file-writes';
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
import {
  awaitsCommit,
  finalReview,
  isBuiltAndReviewed,
  isFinished,
  piecesOf,
  tasksOf,
} from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import { isDone } from '../../model/state';
import { PLANNER, PROOF, taskName } from '../../model/task-id';
import { pullRequestOf, reportOf } from '../../text/report';
import { enforce } from '../base/enforce';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { loadCurrentJob } from '../changes/current-job';
import { jobChange } from '../changes/job-diff';
import { checkWave } from '../checks/check-wave';
import { commitRecord } from '../commit/commit-record';
import { whenAllowed } from '../lock/job-lock';
import { redactRecord } from '../secrets/redact-record';
import { archiveJob } from './archive';

export interface Finishing {
  pullRequest: string;
  /** Null where there is nothing that could be pushed, or nowhere to push it. */
  push: { remote: string; branch: string } | null;
  /** Names the work that the branch lacks, if there is any. Nothing is pushed then. */
  uncommitted: string | null;
  /** Brigade can commit some of that. */
  canCommit: boolean;
  /** What the person should know before they agree. */
  warnings: string[];
}

/** Gathers what the person sees before finishing the job. First proves the final commit, if that is due. */
export async function planFinish(workspace: Workspace): Promise<Finishing> {
  const first = await loadCurrentJob(loadRepoJob(workspace));
  enforce(first, { verb: 'finish' });
  return finishingOf(await withProof(first));
}

async function finishingOf(view: RepoJobView): Promise<Finishing> {
  const [remote, branch] = [await remoteOf(view.repo), currentBranch(view.repo)];
  const { names, canCommit } = await uncommittedWork(view);
  const uncommitted = names.length > 0 ? listed(names, 8) : null;
  const warnings = [
    !isFinished(view.state) && 'The job is not finished.',
    `Final review: ${verdictOf(finalReview(view.state))}.`,
    proofWords(view.state),
    view.state.run?.branch === branch && 'The move of .brigade/ to its archive is committed too.',
    uncommitted && `Not committed: ${uncommitted}.`,
  ];
  const onItsOwnBranch = remote && branch && !(await isDefaultBranch(view.repo, branch));
  return {
    pullRequest: await redacted(view, pullRequestOf(view.state)),
    push: onItsOwnBranch ? { remote, branch } : null,
    uncommitted,
    canCommit,
    warnings: warnings.flatMap((warning) => warning || []),
  };
}

/** Whatever of the job the files have and the branch has not, and whether Brigade can commit any of it. */
async function uncommittedWork(view: RepoJobView): Promise<{ names: string[]; canCommit: boolean }> {
  const { job, state, history } = view;
  const loose = tasksOf(state).filter(
    (task) => task.refusedByHook || (task.hasChange && task.committed !== 'yes' && !task.discarded),
  );
  const undone = history.undoneInFilesOnly.filter((id) => !loose.some((task) => task.id === id));
  const planner = taskHistory(view, PLANNER);
  const isBuiltLoose =
    job.kind === 'unsplit' &&
    (planner.change
      ? !planner.discarded && planner.committed?.left.length !== 0
      : !planner.committed && (await looseFiles(view)).length > 0);
  // If Brigade did not see the work being done, it cannot tell the job's files from the user's.
  const unseen = piecesOf(state).filter(({ status, hasChange }) => status === 'reported' && !hasChange);
  const files = unseen.length > 0 ? await looseFiles(view) : [];
  const reported = unseen.filter(({ owns }) => files.some(ownedBy(owns)));
  return {
    names: [
      ...(isBuiltLoose ? ["the job's work"] : []),
      ...[...loose, ...reported].map(({ id }) => taskName(id)),
      ...undone.map((id) => `the undoing of ${taskName(id)}`),
    ],
    canCommit:
      (isBuiltLoose && planner.pin !== null) ||
      undone.length > 0 ||
      loose.some(({ status, refusedByHook }) => isDone(status) || refusedByHook),
  };
}

async function withProof(view: RepoJobView): Promise<RepoJobView> {
  const { state, history } = view;
  const isDue = history.baseline && (state.proof?.together ?? 'due') === 'due' && isBuiltAndReviewed(state);
  if (!isDue || tasksOf(state).some(awaitsCommit) || history.undoneInFilesOnly.length > 0) return view;
  if (view.job.kind === 'unsplit' && (await uncommittedWork(view)).names.length > 0) return view;
  await checkWave(view, PROOF, { reuse: true });
  const proven = loadRepoJob(view);
  if (proven.state.proof?.together !== 'failed') return proven;
  throw new Refusal(
    `${proofWords(proven.state)} "brigade status" shows the next step; finishing again overrules this.`,
  );
}

async function looseFiles(view: RepoJobView): Promise<string[]> {
  const { before, after } = await jobChange(view);
  const loose = new Set(await pathsBetween(view.repo, await headTree(view.repo), after));
  return (await pathsBetween(view.repo, before, after)).filter((path) => loose.has(path));
}

/** Throws unless a push would send all of the job's work. */
export function refuseIfCannotPush({ push, uncommitted, canCommit }: Finishing): void {
  if (!push)
    throw new Refusal('There is no remote, or this is the default branch. Push it yourself.', 'setup');
  if (!uncommitted) return;
  const next = canCommit
    ? 'Commit first: "brigade finish --commit --push" does both.'
    : 'Commit or undo that first.';
  throw new Refusal(`Nothing was archived or pushed, since a push would leave out ${uncommitted}. ${next}`);
}

/**
 * Archives the job with its pull request text, and pushes the branch if `pushing` names it. Returns the
 * text's path, and what was done.
 */
export async function finishJob(
  workspace: Workspace,
  pushing: Finishing['push'],
  stop?: AbortSignal,
): Promise<{ file: string; said: string }> {
  const { repo, archive, committed } = await whenAllowed(workspace, { verb: 'finish' }, async (locked) => {
    // The person may have committed, reset or switched while the question was open.
    const view = await loadCurrentJob(locked);
    const finishing = await finishingOf(view);
    if (pushing) refuseIfCannotPush(finishing);
    if (pushing && pushing.branch !== finishing.push?.branch)
      throw new Refusal(`The checkout has left ${pushing.branch}, so nothing was archived or pushed.`);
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
    if (pushing) await push(repo, pushing.remote, pushing.branch, stop);
  } catch (error) {
    throw new Refusal(`${said} But ${messageOf(error)}`);
  }
  return {
    file,
    said: `${said} ${pushing ? `${branch} is pushed.` : `Nothing was pushed${committed ? `: the work is on ${branch}, for you to push or merge` : ''}.`}`,
  };
}
