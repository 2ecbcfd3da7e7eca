// The list of the worktrees that Brigade has made for subagents: one small file each, which hooks can read.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { jsonIn } from '../../model/json';
import { realTarget, statOf } from '../paths';
import { isInside } from '../process/platform';

export interface SubagentWorktree {
  session: string;
  top: string;
  /** The root of the working tree that this one was copied from, and that its work is merged into. */
  parent: string;
  /** The git tree that the subagent's changes are measured against. */
  base: string;
  /** When the worktree became ready for the subagent. */
  preparedAt: number;
}

const listFolder = (state: string): string => join(state, 'subagent-worktrees');

export const subagentWorktreeFile = (state: string, top: string): string =>
  join(listFolder(state), `${basename(top)}.json`);

export function subagentWorktrees(state: string): SubagentWorktree[] {
  const folder = listFolder(state);
  const names = statOf(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.flatMap((name) => {
    try {
      return jsonIn<SubagentWorktree>(readFileSync(join(folder, name), 'utf8')) ?? [];
    } catch {
      // Another process has just removed the file.
      return [];
    }
  });
}

export function subagentWorktreeAt(state: string, path: string): SubagentWorktree | undefined {
  return subagentWorktrees(state).find(({ top }) => isInside(top, realTarget(path)));
}
