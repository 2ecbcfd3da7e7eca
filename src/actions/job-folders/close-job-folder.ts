// Removes a job's own folder once the job has left it. Whatever no commit holds is saved first.
import { join, posix } from 'node:path';
import { matchesFingerprint, fingerprint, exists, copyOver, leaveFolder } from '../../io/files';
import { headTree } from '../../io/git/commit';
import { retainForGood } from '../../io/git/retain-trees';
import { movedSubmodules } from '../../io/git/submodules';
import { fromTop, diffTrees } from '../../io/git/trees';
import { jobFolderOf, withJobFoldersLock } from '../../io/store/job-folders';
import { noteClosedState } from '../../io/store/prune';
import { freePath } from '../../io/store/record-files';
import { sharedArchive, usersRoot } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { inRecord } from '../../model/job';
import { Refusal } from '../../model/refusal';
import type { RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { findLocalFiles } from '../worktrees/untracked-files';
import { deleteJobFolder } from './make-job-folder';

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

export async function remainsOf(view: RepoJobView): Promise<Remains> {
  const { repo, root } = view;
  const users = usersRoot(view);
  const isUsers = (path: string): boolean =>
    matchesFingerprint(join(root, path), fingerprint(join(users, path)));
  const head = await headTree(repo);
  const seen = await snapshotOf(view, repo);
  const { files } = await findLocalFiles(view, repo.top, seen.tree);
  const own = files
    .map((path) => fromTop(repo, path))
    .filter((path) => !path.startsWith('../') && !isUsers(path))
    .sort((a, b) => a.split('/').length - b.split('/').length)
    .slice(0, MOST_LOCAL_SAVED);
  const { tree } = own.length > 0 ? await snapshotOf(view, repo, own) : seen;
  const changed = await diffTrees(repo, head, seen.tree);
  const moved = await movedSubmodules(repo, head, seen.tree);
  return {
    tree,
    loose: changed.map(({ path }) => path).filter((path) => !inRecord(path) && !isUsers(path)),
    local: own,
    unsaveable: [
      ...Object.keys(seen.unseen).filter((path) => !isUsers(path)),
      ...moved.map(({ path }) => path),
    ],
  };
}

/** Call it under the job's lock. Returns how to get loose files back, if there were any. */
export async function closeJobFolder(view: RepoJobView, remains: Remains | null): Promise<string | null> {
  const { repo } = view;
  const folder = jobFolderOf(repo);
  if (!folder) return null;
  if (remains && remains.loose.length + remains.local.length > 0) await retainForGood(repo, remains.tree);
  // Git cannot be run in the folder that it deletes, and the checkout may be gone.
  // This process may have been started there, as a supervisor is.
  leaveFolder(repo.top, repo.commonDir);
  const from = { ...repo, top: exists(folder.checkout) ? folder.checkout : repo.commonDir };
  await withJobFoldersLock(repo, () => deleteJobFolder(from, folder));
  noteClosedState(repo);
  return remains?.loose.length
    ? `No commit holds ${listed(remains.loose, 8)}. To get a file back: git restore --source=${remains.tree.slice(0, 12)} -- <file>`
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
      `Git cannot keep ${listed(unsaveable)} for you, so the job's folder stays. Move or delete that in ${root}, then try again.`,
    );
}
