// What the core needs to know of the programs that run sessions. src/actions/agents has the driver of each.
import type { Model } from './models';

export interface Agent {
  id: 'claude' | 'codex';
  /**
   * Brigade's hooks run inside it: they guard each tool call, and report its process and the end of each turn.
   * Without hooks, the process that started the agent follows its output and answers for it.
   */
  hasHooks: boolean;
  /** A person can talk to it in a terminal. */
  hasChat: boolean;
  /** How it is kept to its files, in the words of a card. */
  guard: string;
}

export const CLAUDE = { id: 'claude', hasHooks: true, hasChat: true, guard: 'guard on' } satisfies Agent;
export const CODEX = { id: 'codex', hasHooks: false, hasChat: false, guard: 'sandboxed' } satisfies Agent;

/** What does the work in place of a task's own model: another Claude model, or another agent. */
export type StandIn = Model | typeof CODEX.id;

export const agentFor = (worker: StandIn | null | undefined): Agent => (worker === CODEX.id ? CODEX : CLAUDE);
