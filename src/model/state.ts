// The types of the derived state, which all views show and all rules read.
import type {
  CheckRun,
  FileChange,
  Findings,
  Mode,
  ModelChoice,
  Outcome,
  Role,
  Stray,
  WaveFindings,
} from './events';
import type { Interruption, Usage } from './failure';
import type { Step, Verb } from './intent';
import type { Answer, ChecklistItem, Defect, Job, Problem, WorkerStatus } from './job';
import type { Effort, Model } from './models';
import type { Approval, Route } from './route';
import type { Decision, Run } from './run';
import type { RevisionKind, Steered } from './steering';
import type { TaskId } from './task-id';

export type Status =
  | 'waiting'
  | 'ready'
  | 'running'
  | 'needs-you'
  | 'checking'
  | 'verified'
  | 'unproven'
  | 'reported'
  | 'accepted'
  | 'failed'
  | 'blocked'
  | 'check-broken'
  | 'conflict'
  | 'interrupted';

/** Whether Brigade has itself seen the task's check pass. */
export const hasPassed = (status: Status): boolean => status === 'verified' || status === 'unproven';
export const isDone = (status: Status): boolean =>
  hasPassed(status) || status === 'reported' || status === 'accepted';
export const isBusy = (status: Status): boolean => status === 'running' || status === 'checking';
export const isUnderWay = (status: Status): boolean => status !== 'waiting' && status !== 'ready';
export const isStuck = (status: Status): boolean => isUnderWay(status) && !isDone(status) && !isBusy(status);

export interface Attempt {
  model: Model;
  effort: Effort | null;
  /** The model that the API was really asked for, once a hook has seen it. */
  ranOn: string | null;
  outcome: Outcome | null;
  /** Why it failed, if it did. */
  failure: string | null;
  startedAt: number;
  /** How long its sessions worked, not counting waits. Null while the attempt is under way. */
  ms: number | null;
  /** Dollars at list price. Null if the agent has not reported a cost. */
  cost: number | null;
}

/** A stretch of a task's time, for the timeline. */
export interface Span {
  kind: 'work' | 'check' | 'wait';
  from: number;
  /** Null while the span is still open. */
  to: number | null;
  label: string;
  end: Outcome | 'handoff' | null;
}

export interface Activity {
  at: number;
  text: string;
  warning: boolean;
}

/** Something outside a piece's own work that keeps it from starting or going on. */
export type Hold =
  | { kind: 'wave'; wave: number }
  | { kind: 'needs'; pieces: TaskId[] }
  /** An unfinished piece of an earlier wave has one of its files. */
  | { kind: 'file'; piece: TaskId; path: string }
  | { kind: 'approval'; approval: Approval }
  | { kind: 'problem'; message: string }
  /** `after` is the unfinished wave that the planner waits for. */
  | { kind: 'no-prompt'; after: number | null };

export interface OpenSession {
  id: string;
  mode: Mode;
  pid: number | null;
  /** The session's hooks should have reported in by now, and have not. */
  unguarded: boolean;
  unattended: boolean;
  /** The session's agent can be talked to in a terminal. */
  hasChat: boolean;
  /** The session has done work that Brigade has not judged yet. */
  awaitsResult: boolean;
}

/** A file that a task does not own, with its owners and whether it could be granted to the task. */
export interface UnownedFile {
  path: string;
  owners: TaskId[];
  grantable: boolean;
}

/** The current state of a piece, a fix, a review, an adviser or the planner. */
export interface Task extends Findings {
  /** `02`, `fix-final`, `review-w1` or `plan`. */
  id: TaskId;
  role: Role;
  title: string;
  wave: number | null;
  model: Model | null;
  effort: Effort | null;
  reason: string;
  /** The pinned contract while there is one, else the plan's. */
  owns: string[];
  adds: string[];
  checks: string[];
  /** The pieces that it builds on. Null if it waits for all earlier waves. */
  needs: TaskId[] | null;
  covers: string[];
  doneWhen: string;
  prompt: string | null;
  reported: WorkerStatus | null;
  status: Status;
  /** Why the task has this status, or what it is doing. */
  note: string;
  hold: Hold | null;
  /** Why its last session ended or stopped without a result. Null unless the status is `interrupted`. */
  interruption: Interruption['kind'] | null;
  attempts: Attempt[];
  /** What Start, Retry or Resume would run on. `continues` means that it would not be a new attempt. */
  nextAttempt: ModelChoice & { continues: boolean };
  /** The model that a retry would use. Null if there is no stronger model left to try. */
  nextModel: Model | null;
  strays: (Stray & UnownedFile)[];
  /** Writes that were refused and have not been granted since. */
  refused: UnownedFile[];
  /** The paths of each revert that can be undone, newest first. */
  reverted: string[][];
  checkRuns: CheckRun[];
  files: FileChange[];
  /** Verified files that have changed with no later piece to explain it. */
  changedSince: string[];
  /** Newest first. */
  activity: Activity[];
  /** The session that is open now. */
  session: OpenSession | null;
  /** How full its session's context is, from 0 to 1, and whether it is time to hand off. */
  context: { share: number; tokens: number; full: boolean } | null;
  /** The task's last session left a handoff note for a fresh one. */
  handedOff: boolean;
  /** A live run will take the task's next step, so the person is not needed. */
  handled: boolean;
  /** The person has told the live run to leave the task alone. */
  parkedByUser: boolean;
  /** A run ended while the task was at work. Nothing is wrong with it, and the next run resumes it. */
  leftByRun: boolean;
  /** When its contract and snapshot were taken, or 0. */
  pinnedAt: number;
  /** Its place in the order of the job's work. Later work may build on its lines. */
  workAt: number;
  spans: Span[];
  worktree: string | null;
  /** How far its worktree has come: not made yet, in use, or with all its work in the checkout. */
  worktreeStage: 'unmade' | 'in-use' | 'landed';
  /** Brigade has stored the task's own diff, so that can be shown, committed and undone. */
  hasChange: boolean;
  /** Whether its change has been committed. `partly` left out files that hold the user's changes too. */
  committed: 'no' | 'partly' | 'yes';
  /** The commit that holds its work, whoever made it. */
  commit: string | null;
  /** Its finished work is no longer in the files. */
  discarded: boolean;
  /** The plan now gives it other files or checks than those pinned. */
  planChanged: boolean;
  /** Its check has been changed since it passed, so it has to be verified again. */
  lapsed: boolean;
  /** The task has failed because a commit hook refused its work. */
  refusedByHook: boolean;
  /** What the planner did to the piece at the last change of the goal, or that the person reopened it. */
  revised: RevisionKind | null;
  /** The task's buttons, the most useful first. */
  steps: Step[];
  /** The allowed verbs that the board shows as a link or a text box instead of a button. */
  allows: Verb[];
}

export interface ShownDefect extends Defect {
  /** The id by which an intent names this defect. */
  item: string;
  /** The pieces that wrote its file or, failing that, own it. */
  owners: TaskId[];
  /** The workspace has its file, so it can be opened. */
  hasFile: boolean;
  dismissed: boolean;
  /** The person added this defect, not the reviewer. */
  own: boolean;
}

export interface ShownRequirement extends ChecklistItem {
  /** It was not met, and a fix that was given it has been verified since. */
  isFixed: boolean;
}

export interface ReviewState {
  id: string;
  wave: number | null;
  task: Task;
  answer:
    | (Omit<Answer, 'defects' | 'checklist'> & { defects: ShownDefect[]; checklist: ShownRequirement[] })
    | null;
  /** The work has changed since the answer, which therefore has no verdict any more. */
  outdated: boolean;
  /** The fix made for this answer, not for an earlier one. */
  fix: Task | null;
}

export interface Wave extends WaveFindings {
  number: number;
  pieces: Task[];
  /** The status of the project checks and all pieces' checks so far, run on the landed work. */
  together: 'due' | 'checking' | 'passed' | 'failed' | null;
  checkRuns: CheckRun[];
  fix: Task | null;
  steps: Step[];
}

/** An item under Waiting on you: something that only the person can resolve. */
export interface Waiting {
  item: string;
  task: TaskId | null;
  text: string;
  /** An answer from the person would let the task go on. */
  answerable: boolean;
  /** While this item is listed, a run does not exit with 0. */
  failsExitCode?: boolean;
  steps: Step[];
}

/** Stages of the route that wait for the person's approval. */
export interface Gate {
  approval: Approval;
  stages: string[];
  /** What caused the hold: the goal's words, in quotes, or the piece that ships. */
  because: string;
  /** The goal's sentence that has those words. */
  sentence: string | null;
  /** The hold rests only on Brigade's reading of the goal, so the person may say that it is wrong. */
  mayBeWrong: boolean;
}

/** The project's own checks, and how they stood before the job. */
export interface ProjectState {
  checking: boolean;
  /** The pinned project checks. Until they are pinned, those named in `config.json` or the plan. */
  commands: string[];
  /** Their results before the job. Null until they have been pinned and run. */
  before: CheckRun[] | null;
  refused: string[];
  /** Checks that are left out, because a person has accepted work that fails them. */
  overruled: string[];
  /** Setup failed before the job, so fresh checkouts borrow the checkout's dependencies. */
  setupFails: boolean;
  /** Why pieces work in the checkout, one at a time, although worktrees are not turned off. */
  noWorktrees: string | null;
  steps: Step[];
}

export const SPENDERS = ['planning', 'plan review', 'pieces', 'advice', 'reviews', 'fixes'] as const;

/** The dollars that the sessions of one role have cost on one model. */
export interface Spending {
  role: (typeof SPENDERS)[number];
  model: Model;
  cost: number;
}

export interface State {
  kind: Job['kind'];
  hasFiles: boolean;
  goal: string;
  waves: Wave[];
  outline: string[];
  project: ProjectState;
  /** Every check in a fresh checkout of the final commit. Null until the job is built and reviewed. */
  proof: Wave | null;
  /** Whether pieces may work side by side in worktrees. */
  worktrees: boolean;
  reviews: ReviewState[];
  /**
   * Finished fixes whose review has been done again since, or whose checks have been run again, and the
   * earlier work of pieces that were reopened.
   */
  earlierWork: Task[];
  /** The defects that those fixes were given, where they passed. */
  fixedEarlier: Defect[];
  /** Pieces with no row in the plan any more that are at work, or whose work is not undone or committed. */
  removed: Task[];
  /** The runs of checks that belong to no task and are going on now: a wave's, the proof, the baseline. */
  activeChecks: TaskId[];
  /** Null unless the planner is at work, or has stopped without finishing. */
  planner: Task | null;
  /** The timeline spans of the planner and the advisers, whose tasks leave the state once they finish. */
  plannerAndAdviserSpans: { id: TaskId; spans: Span[] }[];
  /** The advisers that have an open session. */
  advisers: Task[];
  problems: Problem[];
  route: Route | null;
  gates: Gate[];
  /** Shipping is asked for, in these words, and approved, but no piece does it. */
  unplannedShipping: { words: string; isLeftToUser: boolean } | null;
  waiting: Waiting[];
  decisions: Decision[];
  steering: Steered[];
  /** The person has changed the goal, and the planner has yet to revise the plan. */
  awaitsRevision: boolean;
  /** The job has a folder of its own. */
  hasOwnFolder: boolean;
  /** The files in which an update has left conflicts on the branch. */
  conflicts: string[];
  run: Run | null;
  /** The latest run ended early, and nobody has carried the job on by hand since. */
  awaitsRun: boolean;
  /** A goal has been given, and its plan is still to be written. */
  awaitsPlan: boolean;
  usage: Usage;
  /** Dollars at list price, summed over the sessions that have reported a cost. */
  cost: number | null;
  spending: Spending[];
}
