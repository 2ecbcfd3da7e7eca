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
  'approve',
  'dismiss',
  'keep',
  'add-defect',
  'run',
  'pause',
  'continue',
  'stop-run',
  'finish',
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
] as const;
export type Verb = (typeof VERBS)[number];

/** Something that a person asks for. */
export interface Intent {
  verb: Verb;
  task?: string;
  wave?: number;
  paths?: string[];
  line?: number;
  /** An answer, a goal, a defect or a commit message, in the person's words. */
  text?: string;
  /** Names an approval, a defect or something under Waiting on you. */
  item?: string;
}

/** An intent that makes sense now, with the words for its button. */
export interface Step extends Intent {
  label: string;
}
