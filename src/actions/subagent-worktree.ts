// A subagent with `isolation: "worktree"`. Claude Code will not let it work in the session's own folder, so
// Brigade makes the worktree, merges the work back when the subagent stops, and removes the worktree.
import { randomUUID } from 'node:crypto';
import type { Ticket } from '../model/ticket';
import { remove, writeText } from '../repo/files';
import { keep } from '../repo/keep';
import { withMutex } from '../repo/mutex';
import { isAlive } from '../repo/process';
import {
  type SubagentWorktree,
  subagentWorktreeAt,
  subagentWorktreeFile,
  subagentWorktrees,
} from '../repo/subagent-worktrees';
import type { Workspace } from '../repo/workspace';
import { addWorktree, removeWorktree, worktreePath } from '../repo/worktrees';
import type { SessionHistory } from '../run/session-history';
import { runCommand } from './checks';
import { folderOf, snapshotOf } from './places';
import { deskAt } from './view';
import { setupCommand } from './worktree';

export function saveSubagentWorktree(state: string, worktree: SubagentWorktree): void {
  writeText(subagentWorktreeFile(state, worktree.top), JSON.stringify(worktree));
}

/** Copies the folder that holds `cwd`, uncommitted work and all, on no branch. Returns the copy's top. */
export async function addSubagentWorktree(
  workspace: Workspace,
  ticket: Ticket,
  cwd: string,
): Promise<string> {
  const desk = deskAt(workspace);
  const { repo } = desk;
  const { session, task, owns, config } = ticket;
  const parent = subagentWorktreeAt(repo.state, cwd)?.top ?? ticket.top;
  const top = worktreePath(repo, `subagent-${randomUUID().slice(0, 8)}`);
  const { tree } = await snapshotOf(desk, { top: parent, prefix: repo.prefix }, owns);
  // Listed first, so that it is removed even if this process is killed.
  saveSubagentWorktree(repo.state, { session, top, parent, base: tree, preparedAt: 0 });
  await withMutex(repo.state, 'worktrees', () => addWorktree(repo, top, tree));

  const copy = { top, prefix: repo.prefix };
  const setup = config.worktrees && setupCommand({ ...desk, config });
  // If it fails, the subagent may still do without it.
  if (setup)
    await runCommand(desk, setup, { cwd: folderOf(copy), task, timeoutSeconds: config.checkTimeoutSeconds });
  const base = setup ? (await snapshotOf(desk, copy, owns)).tree : tree;
  await keep(repo, base);
  saveSubagentWorktree(repo.state, { session, top, parent, base, preparedAt: Date.now() });
  return top;
}

/**
 * Removes those of every session that is over, and of the one that is `ending`. Until then a subagent may be
 * resumed in its worktree. It does not take the journal's mutex, which whoever ends a session may hold.
 */
export async function dropSubagentWorktrees(workspace: Workspace, ending?: string): Promise<void> {
  const worktrees = workspace.repo ? subagentWorktrees(workspace.repo.state) : [];
  if (worktrees.length === 0) return;
  const { repo, history } = deskAt(workspace);
  for (const { session, top } of worktrees) {
    if (session !== ending && !isOver(history.sessions.get(session))) continue;
    await withMutex(repo.state, 'worktrees', () => removeWorktree(repo, top));
    remove(subagentWorktreeFile(repo.state, top));
  }
}

function isOver(session: SessionHistory | undefined): boolean {
  if (!session || session.endedAt !== null || !isAlive(session.proc)) return true;
  return !session.unsettled && (session.unattended || session.outcome === 'passed');
}
