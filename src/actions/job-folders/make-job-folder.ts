// Makes a worktree and a branch for a new job. Call all of this under the lock of the job folders.
import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { copyFiles } from '../../io/copy-files';
import { makeFolder, exists, remove } from '../../io/files';
import { branchOff, switchTo } from '../../io/git/branch';
import { currentBranch } from '../../io/git/head';
import { resolveRevision } from '../../io/git/run-git';
import { matchSubmodules } from '../../io/git/submodules';
import { worktreePath } from '../../io/git/worktree-location';
import { addWorktree } from '../../io/git/worktrees';
import { realTarget } from '../../io/paths';
import { isInside } from '../../io/process/platform';
import { notedJobFolders, noteJobFolder } from '../../io/store/job-folders';
import { openWorkspace } from '../../io/workspace';
import { RECORD_SETTINGS } from '../../model/job';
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
  const given = [...RECORD_SETTINGS, ...(spec ? [spec] : [])].filter((path) => exists(join(root, path)));
  noteJobFolder(repo, {
    name,
    top,
    checkout: repo.top,
    prefix,
    branch,
    start,
    from: currentBranch(repo),
    given,
    madeAt: Date.now(),
    firstSlot,
    stage: 'unlisted',
  });
  await addWorktree(repo, top, commit);
  await matchSubmodules(top);
  // The workspace may be a folder that no commit holds yet.
  makeFolder(join(top, prefix));
  const view = loadRepoJob(openWorkspace(join(top, prefix)));
  await (isNew ? branchOff(view.repo, branch) : switchTo(view.repo, branch));
  // A folder that is a link may lead to the user's own file, which the job then sees anyway.
  for (const path of given.filter((each) => isInside(top, realTarget(dirname(join(view.root, each)))))) {
    remove(join(view.root, path));
    await copyFiles(root, view.root, [path]);
  }
  return loadRepoJob(view);
}
