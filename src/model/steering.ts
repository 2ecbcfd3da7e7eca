// What the person says to a job while it is under way, and what the planner makes of it.
import type { TaskId } from './task-id';

/** The most that a remark or a change may hold. It has to fit in a hook's answer, beside other text. */
export const MOST_STEERING_CHARACTERS = 4000;

/** A piece as the plan had it, in digests. */
export interface PlannedPiece {
  wave: number;
  row: string;
  prompt: string | null;
}

export type PlanOutline = Record<TaskId, PlannedPiece>;

export const REVISION_KINDS = ['added', 'changed', 'reopened', 'dropped'] as const;
export type RevisionKind = (typeof REVISION_KINDS)[number];

/** What the planner did to the plan after a change. */
export type Revision = Record<RevisionKind, TaskId[]> & {
  /** What Brigade could not carry out of that. */
  troubles: string[];
};

export interface Steering {
  kind: 'tell' | 'redo' | 'edit' | 'change' | 'drop' | 'follow-up' | 'update';
  task: TaskId | null;
  /** The person's words, or for a drop, an edit or an update what happened. */
  text: string;
  /** The sentence that this adds to the goal. */
  amendment?: string;
  /** Set where the planner has to revise the plan: the plan as it was. */
  before?: PlanOutline;
}

export interface Steered extends Steering {
  at: number;
  /** Null until the planner has revised the plan. */
  revision: Revision | null;
}

/** What becomes of a dropped piece's work, and of the pieces that may need it. */
export interface DropChoice {
  work: 'keep' | 'undo';
  dependents: 'replan' | 'drop' | 'keep';
}

export const awaitsPlanner = ({ before, revision }: Steered): boolean => before !== undefined && !revision;

/** What the person has told a task, oldest first. */
export const remarksTo = (steering: Steered[], id: TaskId): string[] =>
  steering
    .filter(({ kind, task }) => task === id && (kind === 'tell' || kind === 'redo'))
    .map(({ text }) => text);

export const amendmentsIn = (steering: Steered[]): string[] =>
  steering.flatMap(({ amendment }) => amendment ?? []);

/** When the goal was last amended, or 0. */
export const amendedAt = (steering: Steered[]): number =>
  steering.findLast(({ amendment }) => amendment)?.at ?? 0;

export const wasDropped = (steering: Steered[], id: TaskId): boolean =>
  steering.some(({ kind, task }) => kind === 'drop' && task === id);
