import { randomUUID } from 'node:crypto';
import { delimiter, join } from 'node:path';
import {
  allowCommand,
  allowFolder,
  claudeArgs,
  claudeSettings,
  type ClaudeSettings,
  statusLineFor,
} from '../../agents/claude/launch-arguments';
import type { CodexSession } from '../../agents/codex';
import { approvalsOf } from '../../history/job-history';
import type { SessionHistory } from '../../history/session-history';
import type { TaskHistory } from '../../history/task-history';
import { claudeSettingsIn } from '../../io/claude-settings';
import { exists, writeText } from '../../io/files';
import { findGit } from '../../io/git/run-git';
import { findClaude, findCodex } from '../../io/process/find-agents';
import { shellWord } from '../../io/process/platform';
import { procOf } from '../../io/process/process-identity';
import type { Command } from '../../io/process/run-program';
import { installRuntime } from '../../io/store/install-runtime';
import { appendEvents } from '../../io/store/journal';
import { sessionFolder } from '../../io/store/session-files';
import { taskHeading, taskName } from '../../model/display/format';
import { ANY_JOB, type Mode, type Pin, type Proc, type Role } from '../../model/events';
import { JOB_DIR } from '../../model/job';
import type { Effort, Model } from '../../model/models';
import { worksOnFiles } from '../../model/queries';
import type { PermissionMode } from '../../model/run';
import type { AgentChoice } from '../../scheduler/choose-agent';
import { type RepoJobView, taskHistory } from '../base/job-view';
import { workerEnv } from '../base/run-command';
import { folderOf, workingTreeOf } from '../base/task-folder';
import { writeTicket } from './ticket';

/** How the door that asks wants sessions run. */
export interface LaunchOptions extends AgentChoice {
  mode: Mode;
  /** The user's own setting of where Claude Code is. */
  claude?: string;
  /** Work in a worktree, side by side with others. */
  isolate?: boolean;
  /** The process of an adopted chat. */
  proc?: Proc;
  /** Set by a run's supervisor. */
  unattended?: PermissionMode;
  /** What a resumed conversation is told, in place of "go on". */
  say?: string;
}

/** Planner, piece, fix and reviewer differ only in this. */
export interface SessionSpec {
  task: string;
  role: Role;
  model: Model;
  effort: Effort | null;
  prompt: string;
  briefing: string;
  mark: string;
  pin: Pin | null;
  /** The interrupted or blocked session that this one carries on. */
  carriesOn?: SessionHistory;
  /** A folder outside the project that it may read. */
  reads?: string;
}

/** A session that is in the journal and has yet to be run. */
export interface Launch {
  session: string;
  job: string;
  task: string;
  resumeCount: number;
  title: string;
  mode: Mode;
  /** Codex has no hooks, so whoever runs it follows its output. `command` then lacks its arguments. */
  codex: { session: CodexSession; prompt: string } | null;
  command: Command;
}

/** Fails before anything is pinned or written, where there is no Claude Code to run. */
export function programFor(options: LaunchOptions): string {
  if (options.standIn === 'codex') return findCodex() ?? 'codex';
  return options.mode === 'adopted' ? '' : findClaude(options.claude);
}

/** The conversation that a session can go on with, if there is one worth going on with. */
function chatToResume(last: SessionHistory | undefined, options: LaunchOptions): string | null {
  if (!last?.chat || options.mode === 'adopted' || options.standIn === 'codex') return null;
  // A kill can leave a transcript that Claude Code cannot resume, which shows only when that is tried.
  if (!last.guarded || last.handoff?.file || last.failure?.kind === 'context-overflow') return null;
  // A session that died before its first word has no transcript, and Codex's is not Claude's to read.
  return exists(last.chat.transcript) ? last.chat.id : null;
}

/** Claims the task and writes what the session's hooks need. Call it under the mutex. */
export function openSession(view: RepoJobView, order: SessionSpec, options: LaunchOptions): Launch {
  const { task, role, model, pin, carriesOn } = order;
  const { mode, standIn, proc = procOf(process.pid) } = options;
  const program = programFor(options);
  const chat = chatToResume(carriesOn, options);
  const session = chat && carriesOn ? carriesOn.id : randomUUID();
  const job = role === 'planner' ? ANY_JOB : view.history.job;
  const tree = workingTreeOf(view, pin);
  const cwd = folderOf(tree);
  const folder = sessionFolder(view.repo.state, session);
  const unattended = options.unattended !== undefined;
  const effort = options.noEffort ? null : order.effort;
  writeTicket(folder, {
    session,
    job,
    task,
    role,
    mode,
    model,
    cwd,
    unattended,
    workspace: view.root,
    checkout: view.repo.top,
    top: tree.top,
    state: view.repo.state,
    git: findGit(),
    ...(pin?.contract ?? { owns: [], checks: [] }),
    others: view.job.pieces.filter(({ id }) => id !== task).map(({ id, owns }) => ({ id, owns })),
    config: pin?.config ?? view.config,
    approvals: role === 'reviewer' || role === 'adviser' ? [] : approvalsOf(view.history),
    plansOnly: view.state.gates.some(({ approval }) => approval === 'destructive-approved'),
    holdsUncommitted: pin?.holdsUncommitted ?? false,
    briefing: order.briefing,
    closed: null,
  });
  const settingsFile = writeSettings(view, order, options, folder, cwd);
  const footing = { session, mode, proc, unattended, standIn };
  const continues = carriesOn !== undefined;
  appendEvents(
    view.repo.state,
    job,
    chat
      ? { type: 'resumed', ...footing }
      : { type: 'started', ...footing, task, role, model, effort: order.effort, mark: order.mark, continues },
  );

  const title = `${taskHeading(task)} · ${standIn ?? model}`;
  const env: Command['env'] = { ...workerEnv(view, { task, tree }), BRIGADE_SESSION: session };
  const launch = {
    session,
    job,
    task,
    title,
    mode,
    resumeCount: chat && carriesOn ? carriesOn.resumeCount + 1 : 0,
  };
  if (standIn === 'codex') {
    const codex = {
      session: { writes: worksOnFiles(order), effort, thread: null },
      prompt: `${order.prompt}\n\n${order.briefing}`,
    };
    return { ...launch, mode: 'headless', codex, command: { program, args: [], cwd, env } };
  }
  const runtime = installRuntime();
  const headless = mode === 'headless';
  const args = claudeArgs({
    effort,
    headless,
    settingsFile,
    unattended,
    model: standIn ?? model,
    permissionMode: options.unattended ?? (headless ? 'auto' : null),
    mostCost: options.allowance ? options.allowance + ((chat && carriesOn?.cost) || 0) : null,
    chat: chat ?? session,
    resume: chat !== null,
    name: title,
    pluginDir: role === 'planner' ? runtime.skill : null,
    prompt: chat ? (options.say ?? goOnSentence(task, taskHistory(view, task).answers)) : order.prompt,
  });
  // So that the skill can run `brigade lint` on its own plan.
  if (role === 'planner') env.PATH = `${runtime.bin}${delimiter}${process.env.PATH ?? ''}`;
  return { ...launch, codex: null, command: { program, args, cwd, env } };
}

function goOnSentence(task: string, answers: TaskHistory['answers']): string {
  const told = answers
    .filter(({ fresh }) => fresh)
    .map(({ text }) => `\n\nThe answer to your question: ${text}`);
  return `Go on with brigade ${taskName(task)} from where you stopped.${told.join('')}`;
}

function writeSettings(
  view: RepoJobView,
  order: SessionSpec,
  options: LaunchOptions,
  folder: string,
  cwd: string,
): string {
  const headless = options.mode === 'headless';
  const allow = [
    ...(order.reads ? [allowFolder('Read', order.reads)] : []),
    ...(headless || options.unattended ? (order.pin?.contract.checks ?? []).map(allowCommand) : []),
    ...(order.role === 'planner'
      ? [allowCommand('brigade lint'), allowFolder('Edit', join(cwd, JOB_DIR))]
      : []),
  ];
  const { command, args } = installRuntime().hook;
  const theirs = claudeSettingsIn<ClaudeSettings>(view.root).find(({ settings }) => settings.statusLine)
    ?.settings.statusLine;
  const listener = [command, ...args, folder, '--status'].map(shellWord).join(' ');
  const settings = claudeSettings(
    { command, args: [...args, folder] },
    headless,
    allow,
    headless ? null : statusLineFor(listener, theirs),
  );
  const file = join(folder, 'settings.json');
  writeText(file, JSON.stringify(settings));
  return file;
}
