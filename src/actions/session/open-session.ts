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
import { ANY_JOB, type Mode, type Pin, type Proc, type Role } from '../../model/events';
import { RECORD } from '../../model/job';
import type { Effort, Model } from '../../model/models';
import { worksOnFiles } from '../../model/queries';
import type { PermissionMode } from '../../model/run';
import { taskHeading, taskName } from '../../model/display/format';
import type { Command } from '../../io/process/run-program';
import { claudeSettingsIn } from '../../io/claude-settings';
import { exists, writeText } from '../../io/files';
import { findClaude, findCodex } from '../../io/process/find-agents';
import { findGit } from '../../io/git/run-git';
import { appendEvents } from '../../io/store/journal';
import { shellWord } from '../../io/process/platform';
import { procOf } from '../../io/process/process-identity';
import { installRuntime } from '../../io/store/install-runtime';
import { sessionFolder } from '../../io/store/session-files';
import { approvalsOf } from '../../state/history/history';
import type { SessionHistory } from '../../state/history/session-history';
import type { Staffing } from '../../scheduler/choose-agent';
import type { TaskHistory } from '../../state/history/task-history';
import { folderOf, treeOf } from '../base/task-folder';
import { workerEnv } from '../base/run-command';
import { writeTicket } from './ticket';
import { type Desk, historyOf } from '../base/job-view';

/** How the door that asks wants sessions run. */
export interface How extends Staffing {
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
export interface Order {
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
  stint: number;
  title: string;
  mode: Mode;
  /** Codex has no hooks, so whoever runs it follows its output. `command` then lacks its arguments. */
  codex: { session: CodexSession; prompt: string } | null;
  command: Command;
}

/** Fails before anything is pinned or written, where there is no Claude Code to run. */
export function programFor(how: How): string {
  if (how.standIn === 'codex') return findCodex() ?? 'codex';
  return how.mode === 'adopted' ? '' : findClaude(how.claude);
}

/** The conversation that a session can go on with, if there is one worth going on with. */
function chatToResume(last: SessionHistory | undefined, how: How): string | null {
  if (!last?.chat || how.mode === 'adopted' || how.standIn === 'codex') return null;
  // A kill can leave a transcript that Claude Code cannot resume, which shows only when that is tried.
  if (!last.guarded || last.handoff?.file || last.failure?.kind === 'context-overflow') return null;
  // A session that died before its first word has no transcript, and Codex's is not Claude's to read.
  return exists(last.chat.transcript) ? last.chat.id : null;
}

/** Claims the task and writes what the session's hooks need. Call it under the mutex. */
export function openSession(desk: Desk, order: Order, how: How): Launch {
  const { task, role, model, pin, carriesOn } = order;
  const { mode, standIn, proc = procOf(process.pid) } = how;
  const program = programFor(how);
  const chat = chatToResume(carriesOn, how);
  const session = chat && carriesOn ? carriesOn.id : randomUUID();
  const job = role === 'planner' ? ANY_JOB : desk.history.job;
  const tree = treeOf(desk, pin);
  const cwd = folderOf(tree);
  const folder = sessionFolder(desk.repo.state, session);
  const unattended = how.unattended !== undefined;
  const effort = how.noEffort ? null : order.effort;
  writeTicket(folder, {
    session,
    job,
    task,
    role,
    mode,
    model,
    cwd,
    unattended,
    workspace: desk.root,
    checkout: desk.repo.top,
    top: tree.top,
    state: desk.repo.state,
    git: findGit(),
    ...(pin?.contract ?? { owns: [], checks: [] }),
    others: desk.job.pieces.filter(({ id }) => id !== task).map(({ id, owns }) => ({ id, owns })),
    config: pin?.config ?? desk.config,
    approvals: role === 'reviewer' || role === 'adviser' ? [] : approvalsOf(desk.history),
    plansOnly: desk.state.gates.some(({ approval }) => approval === 'destructive-approved'),
    holdsUncommitted: pin?.holdsUncommitted ?? false,
    briefing: order.briefing,
    closed: null,
  });
  const settingsFile = writeSettings(desk, order, how, folder, cwd);
  const footing = { session, mode, proc, unattended, standIn };
  const continues = carriesOn !== undefined;
  appendEvents(
    desk.repo.state,
    job,
    chat
      ? { type: 'resumed', ...footing }
      : { type: 'started', ...footing, task, role, model, effort: order.effort, mark: order.mark, continues },
  );

  const title = `${taskHeading(task)} · ${standIn ?? model}`;
  const env: Command['env'] = { ...workerEnv(desk, { task, tree }), BRIGADE_SESSION: session };
  const launch = { session, job, task, title, mode, stint: chat && carriesOn ? carriesOn.stint + 1 : 0 };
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
    permissionMode: how.unattended ?? (headless ? 'auto' : null),
    mostCost: how.allowance ? how.allowance + ((chat && carriesOn?.cost) || 0) : null,
    chat: chat ?? session,
    resume: chat !== null,
    name: title,
    pluginDir: role === 'planner' ? runtime.skill : null,
    prompt: chat ? (how.say ?? goOnSentence(task, historyOf(desk, task).answers)) : order.prompt,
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

function writeSettings(desk: Desk, order: Order, how: How, folder: string, cwd: string): string {
  const headless = how.mode === 'headless';
  const allow = [
    ...(order.reads ? [allowFolder('Read', order.reads)] : []),
    ...(headless || how.unattended ? (order.pin?.contract.checks ?? []).map(allowCommand) : []),
    ...(order.role === 'planner'
      ? [allowCommand('brigade lint'), allowFolder('Edit', join(cwd, RECORD))]
      : []),
  ];
  const { command, args } = installRuntime().hook;
  const theirs = claudeSettingsIn<ClaudeSettings>(desk.root).find(({ settings }) => settings.statusLine)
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
