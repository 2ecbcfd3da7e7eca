// What becomes of a job at its end: it is archived by Finish, or discarded.
import { resolve } from 'node:path';
import { currentBranch, headCommit } from '../../io/git/head';
import { LIST_UNLANDED } from '../../io/git/retain-trees';
import { resolveRevision } from '../../io/git/run-git';
import { noteFinishedJob } from '../../io/store/finished-jobs';
import { withJobFoldersLock } from '../../io/store/job-folders';
import { type Repository, type Workspace } from '../../io/workspace';
import { slugOf, listed } from '../../model/display/format';
import type { JobFolder } from '../../model/job-folder';
import { tasksOf } from '../../model/queries';
import { redacted } from '../base/find-secrets';
import type { RepoJobView } from '../base/job-view';
import { dropOpenMerge } from '../checks/open-merge';
import {
  closeJobFolder,
  deleteJobFolder,
  keepArchive,
  refuseIfUnsaveable,
  remainsOf,
} from '../job-folders/close-job-folder';
import { jobName } from '../job-folders/list-jobs';
import { whenAllowed } from '../lock/job-lock';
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
    tip: headCommit(repo),
    archive: resolve(root, archive),
    finishedAt: Date.now(),
  });
  const done = [`The job is archived in ${where}.`];
  if (!repo.jobFolder) return { done, archive };
  const remains = await remainsOf(view);
  const held = [...remains.loose, ...remains.unsaveable];
  const why = held.length > 0 ? `no commit holds ${listed(held)}` : isInFolder && 'you have it open';
  const folder = why
    ? `Its folder stays, as ${why}: ${root}. Discarding the job removes it.`
    : `Its folder is removed. ${(await closeJobFolder(view, remains)) ?? ''}`.trim();
  return { done: [...done, folder], archive };
}

/** Forgets a job whose folder was deleted, so that its branch can be checked out again. */
export async function discardGoneJob(repo: Repository, folder: JobFolder): Promise<string> {
  await withJobFoldersLock(repo, () => deleteJobFolder(repo, folder));
  return discardedWords(repo, folder.name, folder.branch);
}

async function discardedWords(repo: Repository, name: string, branch: string | null): Promise<string> {
  const isKept = branch && (await resolveRevision(repo.commonDir, `refs/heads/${branch}`));
  return `${name} is discarded.\n${isKept ? `Its commits stay on ${branch}.` : 'It had no commit.'}`;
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
    const update = history.openMerge && (await dropOpenMerge(view, history.openMerge));
    const loose = await closeJobFolder(view, remains);
    return [
      await discardedWords(repo, jobName(view), branch),
      update,
      loose,
      hasUnlanded && `Git keeps the work of its unfinished pieces: ${LIST_UNLANDED}`,
      archive && `Its record is in ${archive}/.`,
    ]
      .filter(Boolean)
      .join('\n');
  });
}
