// Makes a worktree and a branch for a new job. Call all of this under the lock of the job folders.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { copyFiles } from '../../io/copy-files';
import { makeFolder, exists, remove } from '../../io/files';
import { branchOff, switchTo, deleteBranchAt } from '../../io/git/branch';
import { resolveRevision } from '../../io/git/run-git';
import { linkOf } from '../../io/git/worktree-links';
import { worktreePath } from '../../io/git/worktree-location';
import { addWorktree, removeWorktree } from '../../io/git/worktrees';
import { notedJobFolders, noteJobFolder } from '../../io/store/job-folders';
import { jobFolderNote, openWorkspace, type Repository } from '../../io/workspace';
import { RECORD_SETTINGS } from '../../model/job';
import type { JobFolder } from '../../model/job-folder';
import { holdsJob } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { loadRepoJob, type RepoJobView } from '../base/job-view';

const SLOTS_PER_JOB = 100;

export interface FolderRequest {
  name: string;
  branch: string;
  /** The branch is made at the checkout's HEAD. Otherwise it is there already. */
  isNew: boolean;
  /** The workspace's spec file, which the job has to see even if no commit holds it. */
  spec: string | null;
}

/** The folder is unlisted until the job has its goal, so that a kill leaves nothing half made on the list. */
export async function makeJobFolder(users: RepoJobView, request: FolderRequest): Promise<RepoJobView> {
  const { repo, root } = users;
  const { name, branch, isNew, spec } = request;
  const commit = await resolveRevision(repo.top, isNew ? 'HEAD' : `refs/heads/${branch}`);
  if (!commit) throw new Refusal(`There is no commit for ${branch} to start from.`);
  const top = worktreePath(
    repo,
    `${name.replace(/[^\w-]/g, '').slice(0, 24)}-${randomBytes(3).toString('hex')}`,
  );
  const taken = [
    ...notedJobFolders(repo).map(({ firstSlot }) => firstSlot),
    ...(holdsJob(users.state) ? [0] : []),
  ];
  let firstSlot = 0;
  while (taken.includes(firstSlot)) firstSlot += SLOTS_PER_JOB;
  const start = isNew ? commit : null;
  const { prefix } = repo;
  noteJobFolder(repo, {
    name,
    top,
    checkout: repo.top,
    prefix,
    branch,
    start,
    madeAt: Date.now(),
    firstSlot,
    stage: 'unlisted',
  });
  await addWorktree(repo, top, commit);
  // The workspace may be a folder that no commit holds yet.
  makeFolder(join(top, prefix));
  const view = loadRepoJob(openWorkspace(join(top, prefix)));
  await (isNew ? branchOff(view.repo, branch) : switchTo(view.repo, branch));
  for (const path of [...RECORD_SETTINGS, ...(spec ? [spec] : [])]) {
    if (!exists(join(root, path))) continue;
    remove(join(view.root, path));
    await copyFiles(root, view.root, [path]);
  }
  return loadRepoJob(view);
}

/** Clears away the folders that a killed process was making or removing, and the notes of deleted ones. */
export async function clearLeftFolders(repo: Repository): Promise<void> {
  for (const folder of notedJobFolders(repo)) {
    const link = linkOf(repo, folder.top);
    if (folder.stage === 'unlisted' || link === 'gone' || link === 'foreign')
      await deleteJobFolder(repo, folder);
  }
}

/** Deletes the folder and its note, and its branch if that never got a commit. Nothing in it is saved. */
export async function deleteJobFolder(repo: Repository, folder: JobFolder): Promise<void> {
  const { top, branch, start } = folder;
  const isOwn = linkOf(repo, top) !== 'foreign';
  noteJobFolder(repo, { ...folder, stage: 'unlisted' });
  await removeWorktree(repo, top);
  if (start && isOwn) await deleteBranchAt(repo, branch, start);
  remove(jobFolderNote(repo, top));
}
