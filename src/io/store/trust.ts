// Records which workspaces the user has trusted, as one marker file each.
import { digest } from '../../model/digest';
import { exists, writeText } from '../files';
import { usersRoot, type Workspace } from '../workspace';
import { inDataFolder } from './data-folder';

/** A job's own folder is trusted as far as the checkout that it was cut from is. */
const trustFileOf = (workspace: Workspace): string => inDataFolder('trusted', digest(usersRoot(workspace)));

export function isTrusted(workspace: Workspace): boolean {
  return exists(trustFileOf(workspace));
}

export function trust(workspace: Workspace): void {
  if (!isTrusted(workspace)) writeText(trustFileOf(workspace), `${usersRoot(workspace)}\n`);
}
