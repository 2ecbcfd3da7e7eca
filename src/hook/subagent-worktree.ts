import { join, relative, resolve } from 'node:path';
import type { HookEvent } from '../agents/claude/hook-events';
import { subagentWorktreeAt, subagentWorktrees } from '../io/git/subagent-worktrees';
import type { Ticket } from '../model/ticket';

/** The ticket for one call. A call in a subagent's worktree gets a copy that points at that worktree. */
export function ticketForCall(ticket: Ticket, event: HookEvent): Ticket {
  if (!('use' in event) || !event.use.subagent) return ticket;
  const worktree = subagentWorktreeAt(ticket.state, resolve(event.cwd, event.use.file ?? '.'));
  if (!worktree) return ticket;
  const { top } = worktree;
  return { ...ticket, top, cwd: join(top, relative(ticket.top, ticket.cwd)), holdsUncommitted: true };
}

export const hasSubagentWorktrees = ({ state, session }: Ticket): boolean =>
  subagentWorktrees(state).some((worktree) => worktree.session === session);
