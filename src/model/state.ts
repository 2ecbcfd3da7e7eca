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
import type { Answer, Defect, Job, Problem, WorkerStatus } from './job';
import type { Effort, Model } from './models';
import type { Approval, Route } from './route';
import type { Decision, Run } from './run';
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

/** Brigade has seen its own check pass. */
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
  /** How long its sessions were at work, without any wait. Null while it is under way. */
  ms: number | null;
  /** Dollars at list price. Null where the agent has not told. */
  cost: number | null;
}

/** A stretch of a task's time, for the timeline. */
export interface Span {
  kind: 'work' | 'check' | 'wait';
  from: number;
  /** Null while it lasts. */
  to: number | null;
  label: string;
  end: Outcome | 'handoff' | null;
}

export interface Activity {
  at: number;
  text: string;
  warning: boolean;
}

/** What keeps a piece from starting or going on, whatever its own work has come to. */
export type Hold =
  | { kind: 'wave'; wave: number }
  | { kind: 'approval'; approval: Approval }
  | { kind: 'problem'; message: string }
  /** `after` is the unfinished wave that the planner waits for. */
  | { kind: 'no-prompt'; after: number | null };

export interface OpenSession {
  id: string;
  mode: Mode;
  pid: number | null;
  /** Its hooks should have reported in by now, and have not. */
  unguarded: boolean;
  unattended: boolean;
  /** Its agent can be talked to in a terminal. */
  hasChat: boolean;
  /** It has done work that Brigade has not judged yet. */
  awaitsResult: boolean;
}

/** A file outside a task's own: the pieces that own it, and whether the rulebook would let the task have it. */
export interface Outside {
  path: string;
  owners: TaskId[];
  grantable: boolean;
}

/** A piece, a fix, a review or the planner, as it stands. */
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
  checks: string[];
  covers: string[];
  doneWhen: string;
  prompt: string | null;
  reported: WorkerStatus | null;
  status: Status;
  /** Why it has this status, or what it is doing. */
  note: string;
  hold: Hold | null;
  /** Why its last session ended or stopped without a result, where it is `interrupted`. */
  interruption: Interruption['kind'] | null;
  attempts: Attempt[];
  /** What Start, Retry or Resume would run on. `continues` means that it is still the last attempt. */
  nextAttempt: ModelChoice & { continues: boolean };
  /** The model of a retry. Null once the ladder is used up. */
  nextModel: Model | null;
  strays: (Stray & Outside)[];
  /** Writes that were refused and have not been granted since. */
  refused: Outside[];
  /** The paths of the last revert, while it can be undone. */
  reverted: string[];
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
  /** Its last session left a note for a fresh one. */
  handedOff: boolean;
  /** A live run will take its next step, so it needs nobody. */
  handled: boolean;
  /** The person has told the live run to leave it alone. */
  parkedByUser: boolean;
  /** A run ended while it was at work. Nothing is wrong with it, and the next run resumes it. */
  leftByRun: boolean;
  /** When its contract and snapshot were taken, or 0. */
  pinnedAt: number;
  spans: Span[];
  worktree: string | null;
  /** How far its worktree has come: not made yet, in use, or with all its work in the checkout. */
  worktreeStage: 'unmade' | 'in-use' | 'landed';
  /** Brigade holds its own diff, so it can be shown, committed and undone. */
  hasChange: boolean;
  /** Whether its change has been committed. `partly` left out files that hold the user's changes too. */
  committed: 'no' | 'partly' | 'yes';
  /** The commit that Brigade made for it. */
  commit: string | null;
  /** The plan now gives it other files or checks than those pinned. */
  planChanged: boolean;
  /** Its check has been changed since it passed, so it has to be verified again. */
  lapsed: boolean;
  /** It has failed because a commit hook refused its work. */
  refusedByHook: boolean;
  /** The most useful first. */
  steps: Step[];
  /** Of the verbs that have a link or a box rather than a step, those that the rulebook allows. */
  allows: Verb[];
}

export interface ShownDefect extends Defect {
  /** Names it in an intent. */
  item: string;
  /** The pieces that wrote its file or, failing that, own it. */
  owners: TaskId[];
  dismissed: boolean;
  /** The person added it. */
  own: boolean;
}

export interface ReviewState {
  id: string;
  wave: number | null;
  task: Task;
  answer: (Omit<Answer, 'defects'> & { defects: ShownDefect[] }) | null;
  /** The fix of this very answer. */
  fix: Task | null;
}

export interface Wave extends WaveFindings {
  number: number;
  pieces: Task[];
  /** The project checks and all pieces' checks so far, on the landed work. */
  together: 'due' | 'checking' | 'passed' | 'failed' | null;
  checkRuns: CheckRun[];
  fix: Task | null;
  steps: Step[];
}

/** Something that only the person can settle. */
export interface Waiting {
  item: string;
  task: TaskId | null;
  text: string;
  /** Words of the person's would let the task go on. */
  answerable: boolean;
  /** While it stands, a run does not exit with 0. */
  holdsGreen?: boolean;
  steps: Step[];
}

/** Stages of the route that wait for the person's approval. */
export interface Gate {
  approval: Approval;
  stages: string[];
  /** The words that raised it, in quotes, or the piece that ships. */
  because: string;
}

/** The project's own checks, and how they stood before the job. */
export interface ProjectState {
  checking: boolean;
  /** As they were pinned. Until then, as `config.json` or the plan names them. */
  commands: string[];
  /** Null until they have been pinned and run. */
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
  /** Finished fixes whose review has been done again since, or whose checks have been run again. */
  earlierFixes: Task[];
  /** Pieces whose row has left the plan while they are at work, or before their work is committed. */
  removed: Task[];
  /** The runs of checks that belong to no task and are going on now: a wave's, the proof, the baseline. */
  activeChecks: TaskId[];
  /** Only while it is open or has something to say. */
  planner: Task | null;
  /** The planner's and the advisers' time, which no card keeps. */
  plannerAndAdviserSpans: { id: TaskId; spans: Span[] }[];
  /** Those at work now. */
  advisers: Task[];
  problems: Problem[];
  route: Route | null;
  gates: Gate[];
  waiting: Waiting[];
  decisions: Decision[];
  run: Run | null;
  /** The latest run was cut short, and nobody has carried the job on by hand since. */
  awaitsRun: boolean;
  usage: Usage;
  /** Dollars at list price, of the sessions that have told. */
  cost: number | null;
}
