// Where the rig finds this checkout and keeps what it installs. Imports no package, so it works before `npm ci`.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(import.meta.url), '../..');
export const CLI = join(ROOT, 'dist/cli.js');
export const VSIX = join(ROOT, 'brigade.vsix');
export const OUTPUT = join(ROOT, 'test/.output');
/** V8's compiled code of the built programs, which the tests' sandboxes share. */
export const COMPILED = join(OUTPUT, 'compiled');
export const CLAUDE = join(ROOT, 'node_modules/@anthropic-ai/claude-code/bin/claude.exe');

export const CODEX = join(ROOT, 'node_modules/@openai/codex/bin/codex.js');

function userCache() {
  if (process.platform === 'win32') return process.env.LOCALAPPDATA ?? join(homedir(), 'AppData/Local');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches');
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** Outside the checkout, so that one install of the editor serves every clone. */
export const CACHE = join(userCache(), 'brigade-dev');
