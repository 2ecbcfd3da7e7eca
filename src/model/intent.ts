// Intents, which are requests to do something, and steps, which are intents offered as buttons.
import type { PieceChange } from './job';
import type { DropChoice } from './steering';
import type { TaskId } from './task-id';

export const VERBS = [
  'new-job',
  'split',
  'next-wave',
  'start',
  'start-wave',
  'check-wave',
  'fix-wave',
  'retry',
  'resume',
  'redo',
  'stop',
  'unpark',
  'check',
  'accept',
  'use-plan',
  'grant',
  'revert',
  'restore',
  'mine',
  'commit',
  'undo',
  'review',
  'fix',
  'hand-off',
  'take-over',
  'answer',
  'tell',
  'change',
  'drop',
  'reopen',
  'approve',
  'lift-hold',
  'dismiss',
  'keep',
  'add-defect',
  'run',
  'pause',
  'continue',
  'stop-run',
  'finish',
  'follow-up',
  'take-comments',
  'update',
  'check-out',
  'discard',
  'set',
  'edit-model',
  'edit-owns',
  'edit-check',
  'edit-commit',
  'show-chat',
  'show-output',
  'show-changes',
  'show-diff',
  'show-verdict',
  'show-file',
  'show-report',
  'show-job',
  'show-window',
] as const;
export type Verb = (typeof VERBS)[number];

/** Something that a person, or an unattended run, asks Brigade to do. */
export interface Intent extends Agreed {
  verb: Verb;
  /** For `fix`, the review whose defects are to be fixed. */
  task?: TaskId;
  wave?: number;
  paths?: string[];
  line?: number;
  /** An answer, a goal, a defect or a commit message, in the person's words. */
  text?: string;
  /** Names an approval, a defect, a job or something under Waiting on you. */
  item?: string;
  /** What `set` changes. */
  change?: PieceChange;
  drop?: DropChoice;
  /** For `run`: the budget that its form starts with. */
  budget?: string;
  /** The task is to be done in a chat that the user opened themselves. */
  adopted?: boolean;
  /** An unattended run asks, not a person. */
  byRun?: boolean;
}

/** Side effects that an intent may have only if the person has agreed to them. */
export interface Agreed {
  /** Work in a worktree, side by side with others. */
  isolate?: boolean;
  /** Move the present job to the archive, to make room for a new one. */
  archive?: boolean;
  /** Take files from the pieces of the same wave that own them. */
  move?: boolean;
  /** Commit the person's own changes to a task's lines with the task. */
  commitMine?: boolean;
  /** Take the person's own changes to a worker's lines out with those lines. */
  discardMine?: boolean;
}

/** An intent that is on offer now, with the label for its button. */
export interface Step extends Intent {
  label: string;
  /** The person is asked to agree to this before the step is taken. */
  asksFirst?: keyof Agreed;
  /** This step is the way forward for its task, so it gets the primary button. */
  leads?: boolean;
  /** Shown only in the task's details, not on its card or in a CodeLens. */
  secondary?: boolean;
}

/** The verbs that are about a job's folder or a finished job, and so reach beyond the one job that the core knows. */
export type JobVerb =
  'follow-up' | 'take-comments' | 'update' | 'check-out' | 'discard' | 'show-job' | 'show-window';
