import type { Effort, Model } from '../../model/models';
import type { PermissionMode } from '../../model/run';

export interface Program {
  command: string;
  args: string[];
}

export interface ClaudeSession {
  /** Claude Code's id of the conversation. */
  chat: string;
  resume: boolean;
  name: string;
  model: Model;
  effort: Effort | null;
  headless: boolean;
  /** Null leaves it to the user's own settings. */
  permissionMode: PermissionMode | null;
  /** Nobody is there to answer a question. */
  unattended: boolean;
  /** Counted from the conversation's start, over all its resumes. */
  mostCost: number | null;
  settingsFile: string;
  pluginDir: string | null;
  prompt: string;
}

/** A resumed session forgets its settings, effort and permission mode, so start and resume share this. */
export function claudeArgs(session: ClaudeSession): string[] {
  return [
    ...['--model', session.model],
    ...(session.effort ? ['--effort', session.effort] : []),
    ...['--settings', session.settingsFile],
    ...[session.resume ? '--resume' : '--session-id', session.chat],
    ...['--name', session.name],
    ...(session.pluginDir ? ['--plugin-dir', session.pluginDir] : []),
    // The first would move the session to a folder that Brigade does not watch.
    `--disallowedTools=EnterWorktree${session.unattended ? ',AskUserQuestion,EnterPlanMode' : ''}`,
    ...(session.permissionMode ? ['--permission-mode', session.permissionMode] : []),
    ...(session.headless && session.mostCost ? ['--max-budget-usd', session.mostCost.toFixed(4)] : []),
    ...(session.headless ? ['-p', '--output-format', 'stream-json', '--verbose'] : []),
    '--',
    session.prompt,
  ];
}

/** Inherited from a surrounding Claude Code or editor, these make a worker die or override its flags. */
export const NOT_INHERITED = [
  'CLAUDECODE',
  'CLAUDE_CODE_ENTRYPOINT',
  'CLAUDE_CODE_SESSION_ID',
  'CLAUDE_CODE_CHILD_SESSION',
  'CLAUDE_CODE_EFFORT_LEVEL',
  'CLAUDE_CODE_SIMPLE',
  'CLAUDE_PID',
  'CLAUDE_PROJECT_DIR',
  'ELECTRON_RUN_AS_NODE',
  'BRIGADE_SESSION',
];

const REPORTING_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionRequest',
  'PermissionDenied',
  'StopFailure',
  'Interrupt',
  'SessionEnd',
];

/** Brigade limits each check itself. Claude Code takes a hook's timeout for success, so it must never come. */
const A_DAY_IN_SECONDS = 86_400;

export function claudeHooks(hook: Program, options: { failClosed: boolean; canWake: boolean }): object {
  const run = { type: 'command', ...hook };
  const settle = { ...run, timeout: A_DAY_IN_SECONDS, statusMessage: 'Brigade is checking' };
  const wake = { ...run, args: [...hook.args, '--wake'], timeout: A_DAY_IN_SECONDS, asyncRewake: true };
  return {
    ...Object.fromEntries(REPORTING_EVENTS.map((event) => [event, [{ hooks: [run] }]])),
    PreToolUse: [{ hooks: [options.failClosed ? { ...run, onFailure: 'block' } : run] }],
    Stop: [{ hooks: options.canWake ? [settle, wake] : [settle] }],
  };
}

/** A WorktreeCreate hook replaces Claude Code's own way of making them, so only Brigade's own sessions get one. */
function subagentWorktreeHooks(hook: Program): object {
  const hooks = [{ type: 'command', ...hook, timeout: A_DAY_IN_SECONDS }];
  return { WorktreeCreate: [{ hooks }], SubagentStop: [{ hooks }] };
}

export function claudeSettings(
  hook: Program,
  headless: boolean,
  allow: string[],
  statusLine: object | null,
): object {
  return {
    // A project's local settings could otherwise silence the hooks.
    disableAllHooks: false,
    hooks: { ...claudeHooks(hook, { failClosed: true, canWake: !headless }), ...subagentWorktreeHooks(hook) },
    permissions: { allow },
    ...(statusLine && { statusLine }),
  };
}

export function allowCommand(command: string): string {
  return `Bash(${command.replace(/[\\()*]/g, '\\$&')})`;
}

export function allowFolder(tool: 'Read' | 'Edit', folder: string): string {
  const path = folder
    .replaceAll('\\', '/')
    .replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`);
  return `${tool}(/${path.replace(/[()[\]*?!]/g, '\\$&')}/**)`;
}

/** What Brigade reads of Claude Code's own settings. */
export interface ClaudeSettings {
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
  statusLine?: { command?: string; padding?: unknown; refreshInterval?: unknown };
}

/** Brigade's status line replaces the user's, so it hands its input on to theirs. */
export function statusLineFor(listener: string, theirs: ClaudeSettings['statusLine']): object {
  const command = theirs?.command
    ? `brigade_input=$(cat); printf %s "$brigade_input" | ${listener} >/dev/null; printf %s "$brigade_input" | (\n${theirs.command}\n)`
    : listener;
  // One value of the wrong type would make Claude Code drop these settings whole, hooks and all.
  const numbers = Object.entries(theirs ?? {}).filter(
    ([key, value]) => ['padding', 'refreshInterval'].includes(key) && typeof value === 'number',
  );
  return { ...Object.fromEntries(numbers), type: 'command', command };
}
