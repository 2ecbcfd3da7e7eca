import { join } from 'node:path';
import envPaths from 'env-paths';

/** Brigade's folder for this user, outside any repository: trust, worktrees and its own running copies. */
export function inDataFolder(...parts: string[]): string {
  return join(envPaths('brigade', { suffix: '' }).data, ...parts);
}
