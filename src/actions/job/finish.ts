// Finishes a job: commits, proves, settles the record, pushes, opens the pull request and archives. The job is
// archived last, so that after a failed step it can be finished again.
import { branchOff, push } from '../../io/git/branch';
import { currentBranch, headCommit } from '../../io/git/head';
import type { Workspace } from '../../io/workspace';
import { proofWords } from '../../model/display/check-summary';
import { namesOf } from '../../model/display/finish';
import { listed } from '../../model/display/format';
import {
  canCommitAny,
  type Finished,
  type FinishPlan,
  type LooseWork,
  type PullRequest,
  type PushTarget,
} from '../../model/finish';
import type { Agreed } from '../../model/intent';
import { PULL_REQUEST, REPORT } from '../../model/job';
import { awaitsCommit, isReadyForProof, tasksOf } from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import type { State } from '../../model/state';
import { PROOF, taskName } from '../../model/task-id';
import { pullRequestPage, withEdits } from '../../text/pull-request';
import { reportOf } from '../../text/report';
import { enforce } from '../base/enforce';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { isComparisonDue } from '../base/last-comparison';
import { writeRecord } from '../base/write-record';
import { compareWithGit } from '../changes/compare-with-git';
import { loadCurrentJob } from '../changes/current-job';
import { checkWave } from '../checks/check-wave';
import { commitAll } from '../commit/commit-all';
import { committing } from '../commit/commit-lock';
import { whenAllowed } from '../lock/job-lock';
import { redactRecord } from '../secrets/redact-record';
import { copyToArchive } from './archive';
import { looseWork } from './loose-work';
import { openPullRequest } from './open-pull-request';
import { draftPullRequest, pushObstacle } from './plan-finish';
import { putJobAway } from './put-away';
import { settleRecord } from './record-in-branch';

export interface FinishRequest extends Agreed {
  /** What the person was shown. */
  plan: FinishPlan;
  commit: boolean;
  push: boolean;
  pullRequest: boolean;
  keepRecord: boolean;
  /** The person has the job's own folder open, in a window or a terminal. */
  isInFolder?: boolean;
  /** The pull request's text as the person has edited it, and the draft that they began with. */
  edits?: { draft: PullRequest; edited: PullRequest };
  stop?: AbortSignal;
  /** Told of each step as it begins. */
  onStep?: (doing: string) => void;
}

async function isProofDue(view: RepoJobView): Promise<boolean> {
  const { state } = view;
  if (!isReadyForProof(state) || (state.proof?.together ?? 'due') !== 'due') return false;
  return (
    !tasksOf(state).some(awaitsCommit) &&
    headCommit(view.repo) !== null &&
    (await looseWork(view)).length === 0
  );
}

/** Proves the final commit, if that is due. Refuses if it fails, which it does only once for a commit. */
export async function proveIfDue(workspace: Workspace, stop?: AbortSignal): Promise<void> {
  const view = await loadCurrentJob(loadRepoJob(workspace));
  enforce(view, { verb: 'finish' });
  if (!(await isProofDue(view))) return;
  await checkWave(view, PROOF, { reuse: true, stop });
  const { state } = loadRepoJob(view);
  if (state.proof?.together === 'failed') throw new ProofFailed(proofWords(state));
}

export class ProofFailed extends Refusal {}

/** Where a push would go. Throws unless it would send all of the job's work. */
export function refuseIfCannotPush(
  { push: target, pushObstacle: obstacle, loose }: Pick<FinishPlan, 'push' | 'pushObstacle' | 'loose'>,
  commits: boolean,
): PushTarget {
  if (!target) throw new Refusal('There is no remote to push to. Add one with "git remote add".', 'setup');
  if (obstacle) throw new Refusal(`Nothing was archived or pushed. ${obstacle}`);
  const lacking = loose.filter(({ subject }) => !commits || subject === null);
  if (lacking.length === 0) return target;
  const next = canCommitAny({ loose: lacking })
    ? 'Commit first: "brigade finish --commit --push" does both.'
    : 'Commit or undo that first.';
  throw new Refusal(
    `Nothing was archived or pushed, since a push would leave out ${namesOf(lacking)}. ${next}`,
  );
}

type Outcome = Finished & { text: PullRequest };

export async function finishJob(workspace: Workspace, request: FinishRequest): Promise<Outcome> {
  const done: string[] = [];
  try {
    return await takeSteps(workspace, request, done);
  } catch (error) {
    // The error keeps its class, since the caller may ask the person something and try again.
    if (error instanceof Error && done.length > 0) error.message = `${done.join(' ')} ${error.message}`;
    throw error;
  }
}

/** Adds a sentence to `done` after each step that has changed something. */
async function takeSteps(workspace: Workspace, request: FinishRequest, done: string[]): Promise<Outcome> {
  const { plan, stop, commitMine } = request;
  const target = request.push ? refuseIfCannotPush(plan, request.commit) : null;
  const branch = target?.branch ?? plan.branch;
  const where = branch ?? 'a detached HEAD';
  const begin = (doing: string): void => {
    if (stop?.aborted) throw new Refusal('Finish was stopped, and the job is still open.');
    request.onStep?.(doing);
  };

  const { repo, history } = await whenAllowed(workspace, { verb: 'finish' }, async (view) => {
    // An earlier try, which ended in a question to the person, may have made the new branch already.
    if (currentBranch(view.repo) === branch) return view;
    refuseIfSwitched(view, plan.branch);
    if (target) refuseIfCannotPush({ ...plan, pushObstacle: pushObstacle(view) }, request.commit);
    if (target) await branchOff(view.repo, target.branch);
    return view;
  });
  if (target?.isNew) done.push(`Your checkout is now on the new branch ${branch}.`);

  if (request.commit && canCommitAny(plan)) {
    begin('Committing');
    await commitAll(workspace, { commitMine });
    const committed = await committedOf(workspace, plan);
    if (committed.length > 0) done.push(`Committed on ${where}: ${listed(committed, 8)}.`);
  }
  begin('Checking the final commit');
  await proveIfDue(workspace, stop);

  // Once the record has left the tip, its files are in the way of the rebase that a refused push may call for.
  if (target && plan.recordInBranch) await push(repo, target, { stop, dryRun: true }).catch(pushFailed);

  begin("Putting the job's record away");
  const { text, loose, state, refused } = await committing(workspace, (view) =>
    closeRecord(view, request, branch),
  );
  if (state.proof) done.push(proofWords(state));

  if (target) {
    begin(`Pushing ${branch}`);
    await push(repo, target, { stop }).catch(pushFailed);
    done.push(`${branch} is pushed to ${target.remote}.`);
  } else
    done.push(
      `Nothing was pushed${loose.length > 0 ? '' : `: the work is on ${where}, for you to push or merge`}.`,
    );
  let opened: Omit<Finished, 'file'> | undefined;
  if (target && request.pullRequest) {
    begin('Opening the pull request');
    opened = await openPullRequest(repo, target, text);
    done.push(...opened.done);
  }

  begin('Archiving');
  const putAway = await whenAllowed(workspace, { verb: 'finish' }, (view) => {
    if (view.history.job !== history.job)
      throw new Refusal('Another job has begun here, so nothing was archived.');
    return putJobAway(view, request);
  });
  done.push(...putAway.done);
  const left = [
    loose.length > 0 && `Not committed: ${namesOf(loose)}.`,
    ...plan.leftBehind,
    refused,
    ...(opened?.left ?? []),
  ];
  return {
    done,
    left: left.filter((words) => typeof words === 'string'),
    hasFailed: Boolean(refused ?? opened?.hasFailed),
    link: opened?.link ?? null,
    file: `${putAway.archive}/pull-request.md`,
    text,
  };
}

/** The plan's loose work that is committed by now, each with its commit. */
async function committedOf(workspace: Workspace, plan: FinishPlan): Promise<string[]> {
  const view = await loadCurrentJob(loadRepoJob(workspace));
  const still = new Set((await looseWork(view)).map(({ name }) => name));
  const commits = new Map(tasksOf(view.state).map(({ id, commit }) => [taskName(id), commit]));
  return plan.loose.flatMap(({ name }) =>
    still.has(name) ? [] : commits.get(name) ? `${name} (${commits.get(name)})` : name,
  );
}

/** Writes the report and the text, and settles the record on the branch. Call it under the commit's lock. */
async function closeRecord(
  locked: RepoJobView,
  request: FinishRequest,
  branch: string | null,
): Promise<{ text: PullRequest; loose: LooseWork[]; state: State; refused: string | null }> {
  // The person may have committed, reset or switched since they were asked.
  if (isComparisonDue(locked)) await compareWithGit(locked);
  const view = loadRepoJob(locked);
  enforce(view, { verb: 'finish' });
  refuseIfSwitched(view, branch);
  const loose = await looseWork(view);
  if (request.push)
    refuseIfCannotPush({ push: request.plan.push, loose, pushObstacle: pushObstacle(view) }, false);
  if (await isProofDue(view)) throw new Refusal('The branch has moved since it was checked. Finish again.');

  const text = await finalText(view, request);
  writeRecord(view, { [REPORT]: reportOf(view.state), [PULL_REQUEST]: pullRequestPage(text) });
  await redactRecord(view);
  let refused: string | null = null;
  try {
    await settleRecord(view, request.keepRecord ? await copyToArchive(view) : null);
  } catch (error) {
    // With nothing to push, a hook or a merge that is in the way of this commit need not keep the job open.
    if (request.push || !(error instanceof Refusal)) throw error;
    refused = `The record's move is not committed: ${error.message}`;
  }
  return { text, loose, state: view.state, refused };
}

function pushFailed(error: unknown): never {
  throw new Refusal(`${messageOf(error)}\nThe job is not archived, so you can finish it again.`);
}

function refuseIfSwitched({ repo }: RepoJobView, branch: string | null): void {
  if (currentBranch(repo) !== branch)
    throw new Refusal(`The checkout has left ${branch ?? 'its commit'}, so nothing was archived or pushed.`);
}

/** The draft as it reads now that the commit is made and checked, with the person's edits. */
async function finalText(view: RepoJobView, { edits }: FinishRequest): Promise<PullRequest> {
  const draft = await draftPullRequest(view);
  if (!edits) return draft;
  const { title, body } = withEdits(view.state, draft, edits.draft, edits.edited);
  return { title: await redacted(view, title), body: await redacted(view, body) };
}
