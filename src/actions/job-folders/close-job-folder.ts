// Removes a job's own folder once the job has left it. Whatever no commit holds is saved first.
import { join, posix } from 'node:path';
import { matchesFingerprint, fingerprint, exists, copyOver, leaveFolder, remove } from '../../io/files';
import { isAncestor, deleteBranchAt } from '../../io/git/branch';
import { headTree, mergeInProgress } from '../../io/git/commit';
import { currentBranch } from '../../io/git/head';
import { retainForGood } from '../../io/git/retain-trees';
import { submodulesAhead } from '../../io/git/submodules';
import { fromTop, diffTrees, GITLINK } from '../../io/git/trees';
import { linkOf } from '../../io/git/worktree-links';
import { removeWorktree } from '../../io/git/worktrees';
import { statOf } from '../../io/paths';
import { jobFolderOf, notedJobFolders, noteJobFolder, withJobFoldersLock } from '../../io/store/job-folders';
import { noteClosedState } from '../../io/store/prune';
import { freePath } from '../../io/store/record-files';
import { jobFolderNote, type Repository, sharedArchive, usersCheckout, usersRoot } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { inRecord } from '../../model/job';
import type { JobFolder } from '../../model/job-folder';
import { Refusal } from '../../model/refusal';
import type { RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { findLocalFiles } from '../worktrees/untracked-files';
import { dropSpareInstalls } from '../../io/git/spare-installs';

/** More local files than this are a build's output, and are not saved. */
const MOST_LOCAL_SAVED = 500;

export interface Remains {
  /** The folder's files, as a tree. */
  tree: string;
  /** The files that differ from the branch, besides the record and what came from the user's checkout. */
  loose: string[];
  /** Ignored files that were made or changed in the folder. The tree holds them too. */
  local: string[];
  /** What no tree can hold, such as a nested repository or a submodule's edits. */
  unsaveable: string[];
}

/** Whether a file of the folder is still the copy that it was given, which keeps its time, or is as the user's. */
export function isUsersCopy(view: RepoJobView, path: string): boolean {
  const [own, theirs] = [join(view.root, path), join(usersRoot(view), path)];
  const { given = [], madeAt = 0 } = view.repo.jobFolder ?? {};
  const isUnchanged = (statOf(own)?.mtimeMs ?? Infinity) < madeAt && (given.includes(path) || exists(theirs));
  return isUnchanged || matchesFingerprint(own, fingerprint(theirs));
}

export async function remainsOf(view: RepoJobView): Promise<Remains> {
  const { repo } = view;
  const isOwn = (path: string): boolean => !inRecord(path) && !isUsersCopy(view, path);
  const seen = await snapshotOf(view, repo);
  const { files } = await findLocalFiles(view, repo.top, seen.tree, { all: true });
  const local = files
    .map((path) => fromTop(repo, path))
    .filter(isOwn)
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MOST_LOCAL_SAVED);
  const { tree } = local.length > 0 ? await snapshotOf(view, repo, local) : seen;
  const changed = await diffTrees(repo, await headTree(repo), seen.tree);
  const branch = currentBranch(repo) ?? repo.jobFolder?.branch;
  const isOnBranch =
    currentBranch(repo) !== null ||
    (await isAncestor(repo, 'HEAD', `refs/heads/${branch}`).catch(() => false));
  return {
    tree,
    loose: changed.flatMap(({ path, mode }) => (mode !== GITLINK && isOwn(path) ? path : [])),
    local,
    unsaveable: [
      ...Object.keys(seen.unseen).filter(isOwn),
      ...(await submodulesAhead(repo.top, usersCheckout(repo))).map(
        (path) => `the commits of the submodule ${path}`,
      ),
      ...(mergeInProgress(repo)
        ? ['a merge or rebase that is in progress']
        : isOnBranch
          ? []
          : ['commits that are on no branch']),
    ],
  };
}

/** Call it under the job's lock. Returns how to get back the files that no commit holds, if there were any. */
export async function closeJobFolder(view: RepoJobView, remains: Remains | null): Promise<string | null> {
  const { repo } = view;
  const folder = jobFolderOf(repo);
  if (!folder) return null;
  const saved = remains ? [...remains.loose, ...remains.local] : [];
  if (remains && saved.length > 0) await retainForGood(repo, remains.tree);
  // A supervisor was started there.
  leaveFolder(repo.top, repo.commonDir);
  // Git cannot be run in the folder that it deletes, and the checkout may be gone.
  const from = { ...repo, top: exists(folder.checkout) ? folder.checkout : repo.commonDir };
  await withJobFoldersLock(repo, () => deleteJobFolder(from, folder));
  noteClosedState(repo);
  dropSpareInstalls(repo);
  return remains && saved.length > 0
    ? `No commit holds ${listed(saved, 5)}. To get a file back: git restore --source=${remains.tree.slice(0, 12)} -- <file>`
    : null;
}

/** Moves an archived record out of the folder, to where the repository keeps those of its jobs' folders. */
export function keepArchive({ root, repo }: RepoJobView, archive: string): string {
  const shared = sharedArchive(repo);
  const kept = join(shared, freePath(shared, posix.basename(archive)));
  copyOver(join(root, archive), kept);
  return kept;
}

export function refuseIfUnsaveable({ unsaveable }: Remains, { root }: RepoJobView): void {
  if (unsaveable.length > 0)
    throw new Refusal(
      `Git cannot keep ${listed(unsaveable)} for you, so the job's folder stays. Settle that in ${root}, then try again.`,
    );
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
