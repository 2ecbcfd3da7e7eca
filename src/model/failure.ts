import type { StandIn } from './agents';

/** Why a model call failed for good. `effort` is a rejected effort setting. */
export type FailureKind =
  | 'auth'
  | 'billing'
  | 'rate-limit'
  | 'plan-limit'
  | 'overloaded'
  | 'timeout'
  | 'context-overflow'
  | 'model-not-found'
  | 'effort'
  | 'unknown';

export interface Failure {
  kind: FailureKind;
  resetsAt?: number;
  /** How often the agent had already tried again by itself. */
  retried?: number;
}

/** Why Brigade, or the person, ended a session. `ended` is the end of a run; `idle`, a chat that had stopped by itself. */
export type Cause = 'idle' | 'stopped' | 'stalled' | 'unguarded' | 'budget' | 'ended';

/** A session's end without a result. It is never the work's fault. */
export interface Interruption extends Omit<Failure, 'kind'> {
  kind: FailureKind | Exclude<Cause, 'idle'> | 'handoff' | 'asked' | 'died' | 'no-start';
  at: number;
  model: StandIn;
  message: string;
}

export interface UsageWindow {
  /** From 0 to 1. */
  used: number;
  resetsAt: number;
}

/** How much of the user's plan is spent. A window that is missing is unknown, not empty. */
export interface Usage {
  fiveHour?: UsageWindow;
  week?: UsageWindow;
}
