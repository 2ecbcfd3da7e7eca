// Records which workspaces the user has trusted, as one marker file each.
import { digest } from '../../model/digest';
import { exists, writeText } from '../files';
import { inDataFolder } from './data-folder';

const trustFileOf = (root: string): string => inDataFolder('trusted', digest(root));

export function isTrusted(root: string): boolean {
  return exists(trustFileOf(root));
}

export function trust(root: string): void {
  if (!isTrusted(root)) writeText(trustFileOf(root), `${root}\n`);
}
