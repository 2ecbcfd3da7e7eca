// A job that works beside the user, in a worktree and on a branch of its own, and what is left of a finished job.

/** The name by which `--job` picks the job in the user's own checkout. */
export const HERE = 'here';

export interface JobFolder {
  name: string;
  /** The top of the job's worktree, and of the user's checkout that it was cut from. */
  top: string;
  checkout: string;
  /** Where the checkout was before it was moved, until the links in the folder have followed it. */
  formerCheckout?: string;
  prefix: string;
  branch: string;
  /** The commit at which the branch was made. Null if the branch was there before, as for a follow-up. */
  start: string | null;
  /** The branch that the checkout was on. */
  from: string | null;
  madeAt: number;
  /** The user's settings and spec, which were copied in whether or not a commit holds them. */
  given: string[];
  /** Added to each BRIGADE_SLOT, so that jobs which run side by side do not share one. */
  firstSlot: number;
  /**
   * `unlisted`: it is being made or removed. `bare`: it lacks local files and dependencies, or is not yet
   * known to work.
   */
  stage: 'unlisted' | 'bare' | 'furnished';
}

/** A job that has been through Finish, as a follow-up needs it. */
export interface FinishedJob {
  name: string;
  goal: string;
  prefix: string;
  /** Null if it was finished on a detached HEAD. */
  branch: string | null;
  /** Its last commit. */
  tip: string | null;
  /** The full path of its record. */
  archive: string;
  finishedAt: number;
}

/** A job in a few words, for `brigade jobs`, the tree and the board's switcher. */
export interface JobSummary {
  name: string;
  goal: string;
  branch: string | null;
  /** "2 of 5 pieces · running". */
  progress: string;
  needsYou: number;
}
