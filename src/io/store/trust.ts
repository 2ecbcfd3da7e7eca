// Records which workspaces the user has trusted, as one marker file each.
import { digest } from '../../model/digest';
import { exists, writeText } from '../files';
import { enclosingFolderOf } from '../git/worktree-location';
import { usersRoot, type Workspace } from '../workspace';
import { inDataFolder } from './data-folder';

/**
 * A job's own folder is trusted as far as the checkout that it was cut from is. The note that says so is in
 * the git folder, which a stranger may have written, so it counts only for a folder of Brigade's own.
 */
const trustedRoot = (workspace: Workspace): string =>
  workspace.repo?.jobFolder && enclosingFolderOf(workspace.repo.top) ? usersRoot(workspace) : workspace.root;

const trustFileOf = (workspace: Workspace): string => inDataFolder('trusted', digest(trustedRoot(workspace)));

export function isTrusted(workspace: Workspace): boolean {
  return exists(trustFileOf(workspace));
}

export function trust(workspace: Workspace): void {
  if (!isTrusted(workspace)) writeText(trustFileOf(workspace), `${trustedRoot(workspace)}\n`);
}
