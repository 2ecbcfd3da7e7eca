// A subagent with `isolation: "worktree"`. Claude Code will not let it work in the session's own folder, so
// Brigade makes the worktree, merges the work back when the subagent stops, and removes the worktree.
import { randomUUID } from 'node:crypto';
import type { SessionHistory } from '../../history/session-history';
import { remove, writeText } from '../../io/files';
import { retainForGood, retainTrees } from '../../io/git/retain-trees';
import {
  type SubagentWorktree,
  subagentWorktreeAt,
  subagentWorktreeFile,
  subagentWorktrees,
} from '../../io/git/subagent-worktrees';
import { linkOf } from '../../io/git/worktree-links';
import { worktreePath } from '../../io/git/worktree-location';
import { removeWorktree } from '../../io/git/worktrees';
import { isAlive } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import type { Ticket } from '../../model/ticket';
import { loadRepoJob } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { makeWorktree } from './task-worktree';

export function saveSubagentWorktree(state: string, worktree: SubagentWorktree): void {
  writeText(subagentWorktreeFile(state, worktree.top), JSON.stringify(worktree));
}

/** Copies the folder that holds `cwd`, uncommitted work and all, on no branch. Returns the copy's top. */
export async function addSubagentWorktree(
  workspace: Workspace,
  ticket: Ticket,
  cwd: string,
): Promise<string> {
  const view = loadRepoJob(workspace);
  const { repo } = view;
  const { session, task, owns, config } = ticket;
  const parent = subagentWorktreeAt(repo.state, cwd)?.top ?? ticket.top;
  const top = worktreePath(repo, `subagent-${randomUUID().slice(0, 8)}`);
  const { tree } = await snapshotOf(view, { top: parent, prefix: repo.prefix }, owns);
  // Recorded before it is made, so that it is removed even if this process is killed.
  saveSubagentWorktree(repo.state, { session, top, parent, base: tree, preparedAt: 0 });

  const copy = { top, prefix: repo.prefix };
  const where = { tree: copy, task, timeoutSeconds: config.checkTimeoutSeconds };
  // If setup fails, the subagent may still do without it.
  await makeWorktree(view, where, { top: parent, prefix: repo.prefix }, tree);
  const base = (await snapshotOf(view, copy, owns)).tree;
  await retainTrees(repo, base);
  saveSubagentWorktree(repo.state, { session, top, parent, base, preparedAt: Date.now() });
  return top;
}

/**
 * Removes the subagent worktrees of finished sessions, and of the session `ending`. Until then a subagent may
 * be resumed. It does not take the job's lock, which the caller may already hold.
 */
export async function dropSubagentWorktrees(workspace: Workspace, ending?: string): Promise<void> {
  const worktrees = workspace.repo ? subagentWorktrees(workspace.repo.state) : [];
  if (worktrees.length === 0) return;
  const view = loadRepoJob(workspace);
  const { repo, history } = view;
  for (const { session, top, base, preparedAt } of worktrees) {
    if (session !== ending && !isOver(history.sessions.get(session))) continue;
    // Save the files first: the work of a killed or unmerged subagent exists nowhere else.
    const last =
      preparedAt && linkOf(repo, top) === 'linked'
        ? await snapshotOf(view, { top, prefix: repo.prefix })
        : null;
    if (last && last.tree !== base) await retainForGood(repo, last.tree);
    await removeWorktree(repo, top);
    remove(subagentWorktreeFile(repo.state, top));
  }
}

function isOver(session: SessionHistory | undefined): boolean {
  if (!session || session.endedAt !== null || !isAlive(session.proc)) return true;
  return !session.awaitsResult && (session.unattended || session.outcome === 'passed');
}
