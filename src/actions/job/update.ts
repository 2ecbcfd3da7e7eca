// Update from main: merges what has landed on the default branch into a job's own.
import { bringsDependencies } from '../../guards/lock-files';
import { isAncestor, defaultBranch, remoteOf, fetchBranch } from '../../io/git/branch';
import { headCommit } from '../../io/git/head';
import { mergeIn } from '../../io/git/merge';
import { resolveRevision } from '../../io/git/run-git';
import { matchSubmodules } from '../../io/git/submodules';
import { diffTrees, pathsBetween } from '../../io/git/trees';
import { putBackToHead } from '../../io/git/worktrees';
import type { Workspace, Repository } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { Refusal } from '../../model/refusal';
import { type RunOptions, USUAL_RUN } from '../../model/run';
import type { State } from '../../model/state';
import { checksOfWave, PROOF } from '../../model/task-id';
import { enforce } from '../base/enforce';
import { journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { noteSaved } from '../base/write-record';
import { loadCurrentJob } from '../changes/current-job';
import { checkWave } from '../checks/check-wave';
import { committing } from '../commit/commit-lock';
import { commitRecord } from '../commit/commit-record';
import { isUsersCopy } from '../job-folders/close-job-folder';
import { withJobLock } from '../lock/job-lock';
import { setUpCheckout } from '../worktrees/install-dependencies';
import { noteSteering } from './steer';

export interface Updated {
  message: string;
  /** Something was merged, so the job has to be proven again. */
  isMerged: boolean;
}

/** `branch` is the one to merge, if not the default branch. */
export async function updateJob(workspace: Workspace, branch?: string): Promise<Updated> {
  const first = await withJobLock(workspace, loadCurrentJob);
  enforce(first, { verb: 'update' });
  const { name, ref, caveat } = await newestOf(first.repo, branch);
  if (await isAncestor(first.repo, ref, 'HEAD'))
    return { message: `The job has all of ${name} already.${caveat}`, isMerged: false };
  await commitRecord(workspace, 'Record the job before its update');
  const { conflicts, changed } = await committing(workspace, async (view) => {
    enforce(view, { verb: 'update' });
    const { repo } = view;
    const before = headCommit(repo) ?? '';
    await dropUsersCopies(view, ref);
    journal(view, { type: 'merging', before });
    const merged = await mergeIn(repo, ref, name).catch((error: unknown) => {
      journal(view, { type: 'merged-in', merge: null });
      throw error;
    });
    const merge = { ...merged, from: name, before, commit: headCommit(repo) ?? '' };
    journal(view, { type: 'merged-in', merge: merged.conflicts.length > 0 ? merge : null });
    const changed = await pathsBetween(repo, before, merge.commit);
    noteSaved(view, changed);
    const clash = merged.conflicts.length > 0 ? `, with conflicts in ${listed(merged.conflicts, 8)}` : '';
    noteSteering(view, { kind: 'update', task: null, text: `${name} was merged in${clash}.` });
    return { ...merged, changed };
  });
  const stale = await matchSubmodules(first.repo.top);
  if (stale.length > 0)
    throw new Refusal(
      `${name} is merged in, but the submodule ${listed(stale)} lacks its new commit. Run "git submodule update" in ${first.repo.top}, and then "brigade run".`,
    );
  // With a conflict in a manifest, setup has to wait for the fix.
  if (changed.some(bringsDependencies) && !conflicts.some(bringsDependencies))
    await setUpCheckout(loadRepoJob(workspace), checksOfWave(PROOF));
  if (conflicts.length > 0) await checkWave(workspace, PROOF, { reuse: true });
  const next = conflicts.length > 0 ? ` Its conflicts in ${listed(conflicts, 8)} go to a fix.` : '';
  return { message: `${name} is merged in.${caveat}${next}`, isMerged: true };
}

/** The user may since have committed the spec or the settings that the job was given. The merge then brings them. */
async function dropUsersCopies(view: RepoJobView, ref: string): Promise<void> {
  const { repo } = view;
  const given = (repo.jobFolder?.given ?? []).filter((path) => isUsersCopy(view, path));
  const coming = (await diffTrees(repo, 'HEAD', ref)).filter(({ path, to }) => to && given.includes(path));
  await putBackToHead(repo, coming);
}

/** The branch here, if it has all that the remote's has. Otherwise the remote's, where a pull request goes. */
async function newestOf(
  repo: Repository,
  named?: string,
): Promise<{ name: string; ref: string; caveat: string }> {
  const name = named ?? (await defaultBranch(repo));
  if (!name)
    throw new Refusal(
      'The repository has no default branch. Name the branch: brigade update <branch>',
      'setup',
    );
  const remote = await remoteOf(repo, name);
  const isFetched = remote && (await fetchBranch(repo, remote, name));
  const [local, theirs] = await Promise.all([
    resolveRevision(repo.top, `refs/heads/${name}`),
    remote && resolveRevision(repo.top, `refs/remotes/${remote}/${name}`),
  ]);
  const ref = local && (!theirs || (await isAncestor(repo, theirs, local))) ? local : theirs;
  if (!ref) throw new Refusal(`There is no branch ${name}.`, 'setup');
  const caveat =
    theirs && !isFetched ? ` ${remote} could not be reached, so it is as it was last fetched.` : '';
  return { name: ref === local ? name : `${remote}/${name}`, ref, caveat };
}

/** The options for the run that proves an updated job: those of its last run, with no end time. */
export function optionsToGoOn({ run }: State): RunOptions {
  const last = run?.options ?? USUAL_RUN;
  // Only a flag can choose bypassPermissions.
  const permissionMode = last.permissionMode === 'bypassPermissions' ? 'auto' : last.permissionMode;
  return { ...last, until: null, host: 'headless', permissionMode };
}
