import { homedir } from 'node:os';
import type { ClaudeSettings } from '../../agents/claude/launch-arguments';
import { type Login, LOGIN_ARGS, OLDEST_CLAUDE, readLogin } from '../../agents/claude/login';
import { claudeSettingsIn } from '../../io/claude-settings';
import { canCommit } from '../../io/git/branch';
import { findClaude, findCodex } from '../../io/process/find-agents';
import { onPath } from '../../io/process/on-path';
import { runToEnd } from '../../io/process/run-program';
import { findTmux } from '../../io/process/tmux';
import type { Workspace } from '../../io/workspace';
import { count, oneLine } from '../../model/display/format';
import { messageOf } from '../../model/refusal';
import type { Finding } from '../../model/run';
import { loadJob } from '../base/job-view';
import { CLEAN_ENV } from '../base/run-command';

/** `merge-tree --write-tree` came with it. */
const OLDEST_GIT = '2.38';

/** In the user's home, so that nothing of a repository's is loaded before it is trusted. */
const ask = (program: string, args: string[]): ReturnType<typeof runToEnd> =>
  runToEnd({ program, args, cwd: homedir(), env: CLEAN_ENV });

export async function loginOf(program: string): Promise<Login> {
  return readLogin((await ask(program, LOGIN_ARGS)).output);
}

const versionIn = (text: string): string | undefined => /\d+\.\d+(\.\d+)?/.exec(text)?.[0];
const isOlder = (version: string, than: string): boolean =>
  version.localeCompare(than, 'en', { numeric: true }) < 0;

/** Everything that a job needs of this machine, each with its fix. It runs nothing of the repository's. */
export async function diagnose(workspace: Workspace, chosen?: string): Promise<Finding[]> {
  const found = await Promise.all([
    claudeFindings(workspace, chosen),
    gitFindings(workspace),
    Promise.resolve(planFinding(workspace)),
    codexFinding(),
    tmuxFinding(),
  ]);
  return found.flat();
}

async function claudeFindings({ root }: Workspace, chosen?: string): Promise<Finding[]> {
  const name = 'Claude Code';
  let program: string;
  try {
    program = findClaude(chosen);
  } catch (error) {
    return [{ name, level: 'error', text: 'Not found.', fix: messageOf(error) }];
  }
  const [said, login] = await Promise.all([ask(program, ['--version']), loginOf(program)]);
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

async function gitFindings({ root, repo }: Workspace): Promise<Finding[]> {
  const name = 'git';
  const version = versionIn((await ask(onPath('git') ?? 'git', ['--version'])).output);
  if (!version || isOlder(version, OLDEST_GIT)) {
    return [
      {
        name,
        level: 'error',
        text: version ? `${version} is too old.` : 'Not found.',
        fix: `Install git ${OLDEST_GIT} or later from git-scm.com.`,
      },
    ];
  }
  if (!repo) return [{ name, level: 'error', text: `${root} is not in a repository.`, fix: 'git init' }];
  if (await canCommit(repo)) return [{ name, level: 'ok', text: version }];
  return [
    {
      name,
      level: 'warning',
      text: 'It does not know who you are, so nothing can be committed.',
      fix: 'git config --global user.name "…" && git config --global user.email "…"',
    },
  ];
}

function planFinding(workspace: Workspace): Finding {
  const name = 'Plan';
  const { job } = loadJob(workspace);
  const errors = job.problems.filter(({ severity }) => severity === 'error');
  const [first] = errors;
  if (first)
    return {
      name,
      level: 'error',
      text: `It has ${count(errors.length, 'error')}.`,
      fix: `${first.file}:${first.line}: ${first.message}`,
    };
  if (job.kind === 'none') return { name, level: 'optional', text: 'There is no job here yet.' };
  return {
    name,
    level: 'ok',
    text:
      job.kind === 'unsplit' ? 'Done in one session.' : `${count(job.pieces.length, 'piece')}, no errors.`,
  };
}

async function codexFinding(): Promise<Finding> {
  const name = 'Codex';
  const program = findCodex();
  if (!program)
    return {
      name,
      level: 'optional',
      text: 'Not installed. Only an unattended run can use it.',
      fix: 'npm install -g @openai/codex',
    };
  const [said, login] = await Promise.all([ask(program, ['--version']), ask(program, ['login', 'status'])]);
  const version = /codex-cli (\S+)/.exec(said.output)?.[1] ?? 'It';
  return login.failed
    ? { name, level: 'optional', text: `${version} is not signed in.`, fix: 'codex login' }
    : { name, level: 'ok', text: `${version} at ${program}` };
}

async function tmuxFinding(): Promise<Finding> {
  const program = findTmux();
  if (program)
    return { name: 'tmux', level: 'ok', text: (await ask(program, ['-V'])).output.replace('tmux ', '') };
  return {
    name: 'tmux',
    level: 'optional',
    text: 'Not installed. Only "brigade run --host tmux" needs it.',
    fix: 'brew install tmux, or apt install tmux',
  };
}

export const isReady = (findings: Finding[]): boolean => findings.every(({ level }) => level !== 'error');
