// Whether Claude Code is installed, signed in and able to run Brigade's hooks.
import type { ClaudeSettings } from '../../agents/claude/launch-arguments';
import { type Login, LOGIN_ARGS, OLDEST_CLAUDE, readLogin } from '../../agents/claude/login';
import { claudeSettingsIn } from '../../io/claude-settings';
import { findClaude } from '../../io/process/find-agents';
import type { Workspace } from '../../io/workspace';
import { oneLine } from '../../model/display/format';
import { messageOf } from '../../model/refusal';
import type { Finding } from '../../model/run';
import { askProgram, isOlder, versionIn } from '../base/ask-program';

export async function loginOf(program: string): Promise<Login> {
  return readLogin((await askProgram(program, LOGIN_ARGS)).output);
}

export async function diagnoseClaude({ root }: Workspace, chosen?: string): Promise<Finding[]> {
  const name = 'Claude Code';
  let program: string;
  try {
    program = findClaude(chosen);
  } catch (error) {
    return [{ name, level: 'error', text: 'Not found.', fix: messageOf(error) }];
  }
  const [said, login] = await Promise.all([askProgram(program, ['--version']), loginOf(program)]);
  const version = said.failed ? undefined : versionIn(said.output);
  if (!version)
    return [
      {
        name,
        level: 'error',
        text: `${program} does not run: ${oneLine(said.output)}`,
        fix: 'npm install -g @anthropic-ai/claude-code',
      },
    ];
  const off = claudeSettingsIn<ClaudeSettings>(root).find(
    ({ managed, settings }) => settings.disableAllHooks || (managed && settings.allowManagedHooksOnly),
  );
  const hooks: Finding = !off
    ? { name: 'Hooks', level: 'ok', text: 'Not disabled.' }
    : off.managed
      ? {
          name: 'Hooks',
          level: 'error',
          text: `${off.file} keeps Brigade's hooks from running.`,
          fix: 'Ask its administrator to remove disableAllHooks and allowManagedHooksOnly.',
        }
      : {
          name: 'Hooks',
          level: 'warning',
          text: 'They are disabled, so only the chats that Brigade opens are guarded.',
          fix: `Remove "disableAllHooks" from ${off.file}.`,
        };
  return [
    isOlder(version, OLDEST_CLAUDE)
      ? {
          name,
          level: 'warning',
          text: `${version} is older than ${OLDEST_CLAUDE}, the oldest known to work.`,
          fix: 'claude update',
        }
      : { name, level: 'ok', text: `${version} at ${program}` },
    login.signedIn
      ? { name: 'Sign-in', level: 'ok', text: login.pays }
      : { name: 'Sign-in', level: 'error', text: 'Claude Code is not signed in.', fix: 'claude auth login' },
    hooks,
  ];
}
