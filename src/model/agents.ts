// What the core needs to know about Claude Code and Codex. Their drivers are in src/actions/agents.
import type { Model } from './models';

export interface Agent {
  id: 'claude' | 'codex';
  name: string;
  /**
   * Whether Brigade's hooks run inside the agent, to guard tool calls and report each turn. Without hooks,
   * the process that started the agent reads its output and reports for it.
   */
  hasHooks: boolean;
  /** Whether a person can talk to the agent in a terminal. */
  hasChat: boolean;
  /** How the agent is kept to its own files, as worded on a task's card. */
  guard: string;
}

export const CLAUDE = {
  id: 'claude',
  name: 'Claude Code',
  hasHooks: true,
  hasChat: true,
  guard: 'guard on',
} satisfies Agent;
export const CODEX = {
  id: 'codex',
  name: 'Codex',
  hasHooks: false,
  hasChat: false,
  guard: 'sandboxed',
} satisfies Agent;

/** What does the work in place of a task's own model: another Claude model, or another agent. */
export type StandIn = Model | typeof CODEX.id;

export const agentFor = (worker: StandIn | null | undefined): Agent => (worker === CODEX.id ? CODEX : CLAUDE);
