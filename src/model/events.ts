import type { StandIn } from './agents';
import type { Config } from './config';
import type { Cause, Failure, Usage } from './failure';
import type { Defect, Verdict } from './job';
import type { Effort, Model } from './models';
import type { Approval, Route } from './route';
import type { RunOptions } from './run';
import type { TaskId } from './task-id';

/** Raise it only with a migration: what users stored must open in every later release. */
export const JOURNAL_VERSION = 1;

/** A process id is reused; together with its birth it names one process. */
export interface Proc {
  pid: number;
  born: string;
}

export type Role = 'planner' | 'piece' | 'fix' | 'reviewer' | 'adviser';

/** `adopted` is a chat that the user opened, so Brigade never ends its process. */
export type Mode = 'chat' | 'headless' | 'adopted';

export type Outcome = 'passed' | 'failed' | 'blocked' | 'check-broken' | 'conflict' | 'interrupted';

export interface Contract {
  owns: string[];
  checks: string[];
}

/** A git tree of the working files, with a signature for each thing that git cannot hold. */
export interface Snapshot {
  tree: string;
  unseen: Record<string, string>;
}

/** A task's own work, as two trees that differ in nothing else. */
export interface Change {
  before: string;
  after: string;
}

export interface FileChange {
  path: string;
  added: number;
  removed: number;
}

export interface Stray {
  path: string;
  kind: 'added' | 'changed' | 'deleted';
  /** What it held when it was first noticed. */
  blob: string;
  /** The worker's command or edit. Null when the change cannot be pinned on the worker. */
  by: string | null;
}

export interface CheckRun {
  command: string;
  /** Null when it was ended, for instance at its time limit. */
  exit: number | null;
  timedOut: boolean;
  ms: number;
  /** The head and tail of the output. */
  output: string;
  /** `output` lacks some of what the log holds. */
  truncated?: boolean;
  log: string;
  /** It failed, and then passed on the same files. */
  flaky?: boolean;
  /** The lines of a failing run that each name one failure. */
  failures?: string[];
  /** It fails only as it does without the job's work, so it is not held against the job. */
  alreadyRed?: boolean;
  /** It should have run in a fresh checkout, and passes only in the user's. */
  inCheckout?: boolean;
  /** It passed only once `.brigade/` was taken away, as a formatter's check of every file may. */
  withoutRecord?: boolean;
}

/** What the experiments on a passing check have shown. */
export interface Findings {
  /** Why the passing check proves nothing. With any, the work is unproven. */
  doubts: string[];
  /** What the reviewer should look at all the same, such as an updated expectation. */
  remarks: string[];
  /** One of the doubts is that it has weakened a test or a check script. */
  weakened?: boolean;
  /** The experiments could not be made, which no worker can mend. */
  untried?: boolean;
}

/** The project as it was before the job: its own checks, their results, and whether worktrees work. */
export interface Baseline {
  /** The files before the job. */
  tree: string;
  /** The project checks that `config.json` or the plan named. Null where Brigade proposed them. */
  declared: string[] | null;
  setup: string;
  /** One for each project check. */
  runs: CheckRun[];
  /** Project checks that the command guard keeps from running. */
  refused: string[];
  /** Whether a worktree has been tried. With no project checks, that waits until one is needed. */
  probed: boolean;
  setupFails: boolean;
  /** Why pieces cannot work in worktrees, or null where they can. */
  noWorktrees: string | null;
  /** Ignored files and folders of the checkout, by whether a worktree gets a copy. */
  copied: string[];
  lacking: string[];
}

/** What a commit hook changed in the files that it was given. */
export interface Reformat {
  /** From the tree that Brigade offered to the one that was committed. */
  change: Change;
  /** The verified files that it changed, each with the digest that it had before. */
  prints: Record<string, { was: string; is: Fingerprint }>;
  /** For each review's answer that it changed, the old digest by the new one. */
  answers: Record<string, string>;
}

export interface Judgement {
  outcome: Outcome;
  reason: string;
  /** Nothing but strays stands between the task and `passed`. */
  onlyStrays?: boolean;
  /** A commit hook failed it. After the first such complaint it goes back to the same model. */
  byHook?: 'first' | 'again';
}

export interface Result extends Judgement, Partial<Findings> {
  checks: CheckRun[];
  /** Also written to progress.md. */
  stamp: string;
}

/** Lets a later look tell whether a file still holds the same bytes, mostly without reading it. */
export interface Fingerprint {
  digest: string;
  size: number;
  mtime: number;
}

export interface Pin {
  contract: Contract;
  config: Config;
  /** What the task was made from: tells a rewritten plan, or a newer review, from the one pinned. */
  basis: string;
  base: Snapshot;
  head: string | null;
  worktree: string | null;
  /** Its worktree's HEAD holds files that are not committed, so a push from there would publish them. */
  holdsUncommitted: boolean;
}

/** How a session is run this time. It may change from one resume to the next. */
interface SessionMode {
  mode: Mode;
  proc: Proc;
  /** A run's supervisor looks after it, and nobody is there to ask. */
  unattended?: boolean;
  /** What works in place of its own model while that is unavailable. */
  standIn?: StandIn;
  /** The plan's model and effort at this moment, so that a later change to them is noticed. */
  planned?: ModelChoice;
}

export interface ModelChoice {
  model: Model | null;
  effort: Effort | null;
}

export interface Context {
  tokens: number;
  window: number;
}

type SessionEvent = { session: string } & (
  | (SessionMode & {
      type: 'started';
      task: TaskId;
      role: Role;
      model: Model;
      effort: Effort | null;
      /** The task's progress entries so far, so that a new one is noticed. */
      mark: string;
      /** It carries on the last attempt rather than making a new one. */
      continues: boolean;
    })
  | (SessionMode & { type: 'resumed'; switchesTo?: { model: Model; effort: Effort | null } })
  | { type: 'launched'; proc: Proc }
  | { type: 'hello'; chat: string; transcript: string; proc: Proc | null }
  | { type: 'prompted' }
  | { type: 'tool'; call: string; summary: string; model: string; path?: string; command?: string }
  | { type: 'tool-done'; call: string; ms: number; context?: Context }
  | { type: 'spent'; cost: number }
  | { type: 'noted'; text: string }
  | { type: 'looped'; summary: string }
  | { type: 'rewriting' }
  | { type: 'handing-off' }
  | { type: 'handed-off'; file: string }
  | { type: 'refused'; summary: string; path?: string; command?: { text: string; kind: string } }
  | { type: 'asked'; summary: string }
  | { type: 'denied'; summary: string }
  | { type: 'bounced'; reason: string }
  /** Its turn has ended, and one of these background tasks is to start the next. */
  | { type: 'waiting'; tasks: string[]; until: number }
  /** What it had written, and the ids of its background tasks, at a turn that it may go on from. */
  | { type: 'turn-judged'; mark: string; leftRunning: string[] }
  | { type: 'paused'; message: string; failure?: Failure }
  /** For the review of a plan, `note` is its verdict. */
  | { type: 'answered'; note?: Verdict }
  | { type: 'ended'; reason?: string; cause?: Cause }
);

/** Why a run leaves a task alone. */
export interface Parking {
  reason: string;
  /** The reason is shown after the task's note as it then stands, so that it never repeats an outdated one. */
  afterNote?: boolean;
  /** The person stopped the task. Nothing is wrong with it. */
  byUser?: boolean;
}

type TaskEvent = { task: TaskId } & (
  | { type: 'pinned'; pin: Pin; keepAttempts?: boolean }
  | { type: 'prepared'; base: Snapshot }
  | { type: 'amended'; contract: Contract; basis: string; replanned?: boolean }
  | { type: 'audited'; base: Snapshot; strays: Stray[]; files: FileChange[] }
  | { type: 'checking'; proc: Proc; claim: string }
  | { type: 'check-process'; proc: Proc }
  | { type: 'check-dropped' }
  | {
      type: 'settled';
      result: Result;
      mark: string;
      said?: string;
      change?: Change;
      prints?: Record<string, Fingerprint>;
    }
  | { type: 'accepted'; stamp: string; change?: Change }
  /** `basis` is a digest of the files and checks that the experiments were made on. */
  | { type: 'tried'; basis: string; findings: Findings }
  /** The worker has been told why its passing check proves nothing. That happens once. */
  | { type: 'doubted' }
  /** Its files that git ignores, so that no commit will hold them. */
  | { type: 'made-ignored'; paths: string[] }
  | { type: 'landed'; tree: string; change: Change }
  | { type: 'worktree-removed' }
  | { type: 'reverted'; strays: Stray[]; change: Change }
  | { type: 'restored' }
  /** Null where nothing was left to commit. `left` are files kept out because they hold the user's own changes too. */
  | { type: 'committed'; commit: string | null; left?: string[] }
  | { type: 'commit-failed'; reason: string }
  /** A hook has refused its commit, so its work is open again. `base` is the checkout without that work. */
  | { type: 'hook-refused'; base: Snapshot }
  | { type: 'check-replaced'; decision: { question: string; answer: string; reason: string } }
  | ({ type: 'parked' } & Parking)
  | { type: 'unparked' }
  | { type: 'replanning' }
  /** With a `decision`, it was not the person who answered. */
  | { type: 'told'; text: string; decision?: { question: string; reason: string } }
  /** `change` is what the undoing did to the checkout. */
  | { type: 'undone'; dependents: TaskId[]; change?: Change }
);

/** What a run of all checks so far has shown, beside their results. */
export interface WaveFindings extends Findings {
  /** The tasks without whose work a failing check passes. */
  culprits: TaskId[];
  /** Files that the job made and git ignores. A fresh checkout lacks them. */
  ignored: string[];
  /** Where the commit fails and the user's checkout passes: the files in which the two differ. */
  uncommitted: string[];
  /** The commit that was checked, for the final proof. */
  commit: string | null;
}

type JobEvent =
  /** Files that the person or Brigade wrote in the checkout, by digest: no worker's doing. */
  | { type: 'saved'; files: Record<string, string> }
  /** Files are being replaced. `then` is appended once they all are, by whichever process gets there. */
  | { type: 'replacing'; top: string; change: Change; also: string[]; then: EventBody[] }
  | { type: 'replaced' }
  | ({ type: 'wave-checked'; wave: number; checks: CheckRun[]; commands?: string[] } & Partial<WaveFindings>)
  | { type: 'baseline'; baseline: Baseline }
  | { type: 'worktrees-failed'; reason: string }
  /** Results that hold for as long as the files are `tree`. `fresh` ones come from a fresh checkout. */
  | { type: 'evidence'; tree: string; fresh: boolean; runs: CheckRun[] }
  /** Files that a worker wrote where only tools are expected to, such as under a fixture's `node_modules`. */
  | { type: 'tracked'; paths: string[] }
  | ({ type: 'reformatted' } & Reformat)
  /** The proven commit has been followed by one that changes only `.brigade/`. */
  | { type: 'proof-carried'; commit: string }
  /** A goal was given, and its plan is still to be written. */
  | { type: 'goal-set'; goal: string; split: boolean; route: Route | null }
  /** The plan is written, so the job has the name under which its route and approvals are kept. */
  | { type: 'planned'; goal: string; route: Route | null; unattended: boolean; bases: string[] }
  /** The files as the planner left them, where it did the job in one session. */
  | { type: 'built'; tree: string }
  | { type: 'approved'; approval: Approval }
  | { type: 'dismissed'; item: string; dismissed: boolean }
  | { type: 'defect-added'; basis: string; defect: Defect }
  | { type: 'usage'; usage: Usage }
  | { type: 'archived' };

type RunEvent =
  | { type: 'run-started'; proc: Proc; options: RunOptions; branch: string }
  // Unless it `lasts`, a note holds only while the run does.
  | { type: 'run-noted'; text: string; lasts?: boolean }
  | { type: 'run-asked'; to: 'running' | 'paused' | 'stopping' }
  | { type: 'run-waiting'; until: number; reason: string }
  // The caller gives `at`, so that it matches the time in the report.
  | { type: 'run-ended'; reason: string; overBudget?: boolean; at: number };

export type EventBody = SessionEvent | TaskEvent | JobEvent | RunEvent;

/** One line of the journal. */
export type JournalEvent = EventBody & { v: number; at: number; job: string };

/** The job of events that hold for any job, such as the planner's, which comes before its job has a name. */
export const ANY_JOB = '';
