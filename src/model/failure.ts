import type { StandIn } from './agents';
import type { Model } from './models';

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
  /** Set where a plan's limit is on this model alone. */
  onlyFor?: Model;
  /** How often the agent had already tried again by itself. */
  retried?: number;
}

/**
 * Why Brigade or the person ended a session. `ended` is a routine close, such as at the end of a run. `idle`
 * is a chat that had stopped working by itself.
 */
export type Cause = 'idle' | 'stopped' | 'stalled' | 'unguarded' | 'budget' | 'ended';

/** Why and when a session ended without a result. It never counts as a failure of the work. */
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

/** How much of the user's Claude subscription is used up. A missing window is unknown, not empty. */
export interface Usage {
  fiveHour?: UsageWindow;
  week?: UsageWindow;
}
