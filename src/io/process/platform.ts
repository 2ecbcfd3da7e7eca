import { posix, win32 } from 'node:path';

// All that differs between Linux, macOS and Windows. It is data and pure functions, so each branch is tested anywhere.
type Env = Record<string, string | undefined>;

export interface Platform {
  paths: typeof posix;
  /** Checks get a process group of their own, where there are such. */
  hasGroups: boolean;
  /** What tells when a process was born. Windows has no cheap way, so there the id stands alone. */
  births: 'proc' | 'ps' | null;
  /** Where installers put programs. An editor started from the dock has a shorter PATH than a terminal. */
  programFolders(home: string, env: Env): string[];
  /** The real program behind a shim, which could not pass on an argument with a line break. */
  behindShim(found: string): string | null;
  /** The shell that Claude Code gives its workers. `find` looks on PATH. */
  shell(env: Env, find: (name: string) => string | null): string;
  /** The files, by their ending, that run `script` with `node`, which in an editor is the editor itself. */
  launchers(node: string, script: string, first: string): Record<string, string>;
  launch(launcher: string): { command: string; args: string[] };
  /** Ends a process and all below it. Null where signals do that. */
  treeEnder(pid: number): string[] | null;
  /** Keeps the machine awake for as long as the process lives. */
  keeper(pid: number): string[];
  managedSettings: string;
}

export const shellWord = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

const linux: Platform = {
  paths: posix,
  hasGroups: true,
  births: 'proc',
  programFolders: (home) => [
    ...['.local/bin', '.claude/local', '.npm-global/bin', '.bun/bin'].map((path) => posix.join(home, path)),
    '/usr/local/bin',
  ],
  behindShim: () => null,
  shell(env, find) {
    const own = env.CLAUDE_CODE_SHELL ?? env.SHELL;
    return own && ['bash', 'zsh'].includes(posix.basename(own)) ? own : (find('bash') ?? '/bin/sh');
  },
  launchers: (node, script, first) => ({
    '': `#!/bin/sh\n${first}ELECTRON_RUN_AS_NODE=1 exec ${shellWord(node)} ${shellWord(script)} "$@"\n`,
  }),
  launch: (launcher) => ({ command: '/bin/sh', args: [launcher] }),
  treeEnder: () => null,
  keeper: (pid) => [
    'systemd-inhibit',
    '--what=idle:sleep',
    '--who=Brigade',
    '--why=An unattended run',
    'tail',
    `--pid=${pid}`,
    '-f',
    '/dev/null',
  ],
  managedSettings: '/etc/claude-code/managed-settings.json',
};

const macOS: Platform = {
  ...linux,
  births: 'ps',
  programFolders: (home, env) => [...linux.programFolders(home, env), '/opt/homebrew/bin'],
  keeper: (pid) => ['caffeinate', '-i', '-w', String(pid)],
  managedSettings: '/Library/Application Support/ClaudeCode/managed-settings.json',
};

/** By its bare name, Windows would look for it in the current folder first, which may be the repository. */
const ofWindows = (program: string): string =>
  win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', program);

const windows: Platform = {
  paths: win32,
  hasGroups: false,
  births: null,
  programFolders: (home, env) => [win32.join(home, '.local', 'bin'), win32.join(env.APPDATA ?? home, 'npm')],
  behindShim: (found) =>
    /^claude\.(cmd|ps1)$/i.test(win32.basename(found))
      ? win32.join(found, '..', 'node_modules', '@anthropic-ai', 'claude-code', 'bin', 'claude.exe')
      : null,
  // A bare `bash` would start WSL. Git is in `cmd`, `bin` or `mingw64\bin` of its folder.
  shell: (env, find) =>
    env.CLAUDE_CODE_GIT_BASH_PATH ??
    win32.join(
      win32
        .dirname(find('git') ?? 'C:\\Program Files\\Git\\cmd\\git.exe')
        .replace(/(\\mingw\d+)?\\(cmd|bin)$/i, ''),
      'bin',
      'bash.exe',
    ),
  launchers(node, script, first) {
    const words = [node, script].map((word) => `"${word.replaceAll('%', '%%')}"`).join(' ');
    // Without the code page, a path with an accent would be misread.
    return {
      ...linux.launchers(node, script, first),
      '.cmd': `@echo off\r\nsetlocal\r\nchcp 65001 >nul\r\nset ELECTRON_RUN_AS_NODE=1\r\n${words} %*\r\n`,
    };
  },
  launch: (launcher) => ({ command: ofWindows('cmd.exe'), args: ['/d', '/c', 'call', `${launcher}.cmd`] }),
  treeEnder: (pid) => [ofWindows('taskkill.exe'), '/pid', String(pid), '/T', '/F'],
  keeper(pid) {
    const declared = `'[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'`;
    const script = `(Add-Type -PassThru -Name Power -MemberDefinition ${declared})::SetThreadExecutionState(2147483649); Wait-Process -Id ${pid}`;
    return [
      ofWindows('WindowsPowerShell/v1.0/powershell.exe'),
      '-NoProfile',
      '-EncodedCommand',
      Buffer.from(script, 'utf16le').toString('base64'),
    ];
  },
  managedSettings: 'C:\\Program Files\\ClaudeCode\\managed-settings.json',
};

export const PLATFORMS = { linux, macOS, windows };
export const platform =
  process.platform === 'win32' ? windows : process.platform === 'darwin' ? macOS : linux;

/** By the system's own rules, so that on Windows `c:\x` holds `C:\X\y`. */
export function isInside(folder: string, path: string, { paths } = platform): boolean {
  const way = paths.relative(folder, path);
  return way !== '..' && !way.startsWith(`..${paths.sep}`) && !paths.isAbsolute(way);
}
