import { join } from 'node:path';
import envPaths from 'env-paths';

/** A path in Brigade's per-user data folder, which holds trust marks, worktrees and copies of Brigade. */
export function inDataFolder(...parts: string[]): string {
  return join(envPaths('brigade', { suffix: '' }).data, ...parts);
}
