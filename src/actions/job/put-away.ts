// What becomes of a job at its end: it is archived, discarded, or moved to the user's checkout.
import { join, resolve } from 'node:path';
import { bringsDependencies } from '../../guards/lock-files';
import { namesIn, copyOver, exists } from '../../io/files';
import { switchTo } from '../../io/git/branch';
import { currentBranch } from '../../io/git/head';
import { LIST_UNLANDED, handOverTrees } from '../../io/git/retain-trees';
import { resolveRevision } from '../../io/git/run-git';
import { noteFinishedJob } from '../../io/store/finished-jobs';
import { appendEvents, readEvents } from '../../io/store/journal';
import { usersWorkspace, type Workspace } from '../../io/workspace';
import { slugOf, listed, oneLine } from '../../model/display/format';
import { ANY_JOB } from '../../model/events';
import { JOB_DIR, ARCHIVE, isRecordSetting } from '../../model/job';
import type { FinishedJob } from '../../model/job-folder';
import { holdsJob, tasksOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { enforce } from '../base/enforce';
import { redacted } from '../base/find-secrets';
import type { RepoJobView } from '../base/job-view';
import { loadCurrentJob } from '../changes/current-job';
import { dropOpenMerge } from '../checks/open-merge';
import { closeJobFolder, keepArchive, refuseIfUnsaveable, remainsOf } from '../job-folders/close-job-folder';
import { jobName } from '../job-folders/list-jobs';
import { whenAllowed, withJobLock } from '../lock/job-lock';
import { archiveJob } from './archive';
import { trackedArchives } from './record-in-branch';

/**
 * Finish's last step. It archives the job, notes it for a follow-up, and removes its own folder unless that
 * is still needed. Call it under the job's lock. `archive` is relative to the workspace, if it lies there.
 */
export async function putJobAway(
  before: RepoJobView,
  { keepRecord, isInFolder }: { keepRecord: boolean; isInFolder?: boolean },
): Promise<{ done: string[]; archive: string }> {
  const { repo, root } = before;
  const goal = await redacted(before, before.job.goal);
  const name = repo.jobFolder?.name ?? slugOf(goal);
  const view = await archiveJob(before, keepRecord);
  const archive = repo.jobFolder ? keepArchive(view, view.archive) : view.archive;
  const where = (await trackedArchives(view)).has(view.archive)
    ? `${view.archive}/, which stays on the branch`
    : `${archive}/, on this machine only`;
  const { prefix } = repo;
  noteFinishedJob(repo, {
    name,
    goal,
    prefix,
    branch: currentBranch(repo),
    archive: resolve(root, archive),
    finishedAt: Date.now(),
  });
  const done = [`The job is archived in ${where}.`];
  if (!repo.jobFolder) return { done, archive };
  const remains = await remainsOf(view);
  const held = [...remains.loose, ...remains.unsaveable];
  if (held.length === 0 && !isInFolder) await closeJobFolder(view, remains);
  const why = held.length > 0 ? `no commit holds ${listed(held)}` : 'you have it open';
  const folder =
    held.length === 0 && !isInFolder
      ? 'Its folder is removed.'
      : `Its folder stays, as ${why}: ${root}. Discarding the job removes it.`;
  return { done: [...done, folder], archive };
}

/** Removes a job's own folder. Its branch stays, and git keeps whatever no commit holds. */
export function discardJob(workspace: Workspace): Promise<string> {
  return whenAllowed(workspace, { verb: 'discard' }, async (view) => {
    const { repo, history, state } = view;
    const remains = await remainsOf(view);
    refuseIfUnsaveable(remains, view);
    const branch = currentBranch(repo);
    const hasUnlanded = tasksOf(state).some(
      ({ worktreeStage, files }) => worktreeStage === 'in-use' && files.length > 0,
    );
    const archive = view.job.hasFiles && keepArchive(view, (await archiveJob(view, false)).archive);
    // The branch is left without the conflicts of an update that was never finished.
    if (history.openMerge) await dropOpenMerge(view, history.openMerge);
    const loose = await closeJobFolder(view, remains);
    const isKept = branch && (await resolveRevision(repo.commonDir, `refs/heads/${branch}`));
    return [
      `${jobName(view)} is discarded.`,
      isKept ? `Its commits stay on ${branch}.` : 'It had no commit.',
      loose,
      hasUnlanded && `Git keeps the work of its unfinished pieces: ${LIST_UNLANDED}`,
      archive && `Its record is in ${archive}/.`,
    ]
      .filter(Boolean)
      .join('\n');
  });
}

/** Switches the user's checkout to the job's branch, and moves the job there with all that is known of it. */
export function checkOutJob(workspace: Workspace): Promise<string> {
  return whenAllowed(workspace, { verb: 'check-out' }, (stale) =>
    withJobLock(usersWorkspace(workspace), async (users) => {
      const view = await loadCurrentJob(stale);
      enforce(view, { verb: 'check-out' });
      const branch = currentBranch(view.repo) ?? view.repo.jobFolder?.branch ?? '';
      const remains = await remainsOf(view);
      refuseIfUnsaveable(remains, view);
      if (remains.loose.length > 0)
        throw new Refusal(
          `No commit holds the changes to ${listed(remains.loose)} in ${view.root}. Commit or undo them there first.`,
        );
      refuseIfTaken(users);
      await switchTo(view.repo, null);
      await switchUsersCheckout(users, branch).catch(async (error: unknown) => {
        await switchTo(view.repo, branch);
        throw error;
      });
      const isOpen = holdsJob(view.state);
      if (isOpen) await moveJob(view, users);
      await closeJobFolder(view, remains);
      const installs = tasksOf(view.state).some(({ files }) =>
        files.some(({ path }) => bringsDependencies(path)),
      );
      return `Your checkout is on ${branch}${isOpen ? ', and the job goes on there' : ''}.${installs ? ' It has changed the dependencies, so install them again.' : ''}`;
    }),
  );
}

/** Switches the user's checkout to the branch of a job that has been finished. */
export function checkOutFinished(workspace: Workspace, { name, branch }: FinishedJob): Promise<string> {
  return withJobLock(usersWorkspace(workspace), async (users) => {
    if (!branch) throw new Refusal(`${name} was finished on no branch.`);
    refuseIfTaken(users);
    await switchUsersCheckout(users, branch);
    return `Your checkout is on ${branch}.`;
  });
}

function refuseIfTaken({ state }: RepoJobView): void {
  if (holdsJob(state))
    throw new Refusal(
      `Your checkout has a job of its own${state.goal && `, "${oneLine(state.goal, 80)}"`}. Finish that first.`,
    );
}

/** Git carries the user's uncommitted changes along, and refuses where they are in the way. */
async function switchUsersCheckout({ repo }: RepoJobView, branch: string): Promise<void> {
  await switchTo(repo, branch, true).catch((error: unknown) => {
    // A failing post-checkout hook does not undo the switch.
    if (currentBranch(repo) !== branch) throw error;
  });
}

async function moveJob(view: RepoJobView, users: RepoJobView): Promise<void> {
  for (const name of namesIn(join(view.root, JOB_DIR))) {
    const path = `${JOB_DIR}/${name}`;
    if (path !== ARCHIVE && !isRecordSetting(path)) copyOver(join(view.root, path), join(users.root, path));
  }
  for (const name of ['sessions', 'logs', 'file-copies', 'replaced'])
    if (exists(join(view.repo.state, name)))
      copyOver(join(view.repo.state, name), join(users.repo.state, name));
  await handOverTrees(view.repo, users.repo);
  // One write, so that the checkout has all of the job's journal or none.
  appendEvents(users.repo.state, ANY_JOB, { type: 'archived' }, ...readEvents(view.repo.state));
}
