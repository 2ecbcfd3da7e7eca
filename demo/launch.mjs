// Shows a workspace in the best editor to be had, with Brigade installed in a profile of its own.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { execa } from 'execa';
import which from 'which';
import { startCodeServer } from '../tools/code-server.mjs';
import { canUseDesktop, downloadDesktop } from '../tools/desktop.mjs';
import { VSIX } from '../tools/paths.mjs';
import { endChild, endTree } from '../tools/processes.mjs';
import { makeProfile } from '../tools/profile.mjs';

/** Time for chats to save their transcripts, and the editor its backups. */
const GRACE = 3000;

async function findDesktop() {
  const installed = canUseDesktop() && which.sync('code', { nothrow: true });
  // Over SSH or in WSL, `code` only asks a window elsewhere to open the folder.
  if (installed && !/remote-cli|^\/mnt\//.test(installed)) return { code: installed, flags: [] };
  const downloaded = await downloadDesktop();
  // Chromium's sandbox needs a setuid helper, which an unpacked download lacks.
  return downloaded && { code: resolveCliPathFromVSCodeExecutablePath(downloaded), flags: ['--no-sandbox'] };
}

async function onDesktop({ code, flags }, { dir, profile, env, settings, trusted }) {
  const args = [...flags, ...makeProfile(profile, settings)];
  await execa(code, [...args, '--install-extension', VSIX, '--force'], { env, extendEnv: false });

  // The window is not always a descendant of `code`, but it leaves its id in the profile.
  const lock = join(profile, 'data/code.lock');
  const windowId = () => (existsSync(lock) ? Number(readFileSync(lock, 'utf8')) : 0);
  const earlier = windowId();
  if (trusted) args.push('--disable-workspace-trust');
  args.push('--use-inmemory-secretstorage', '--new-window', '--wait', dir);
  const child = spawn(code, args, { env, stdio: ['ignore', 'ignore', 'inherit'] });
  return {
    directions: 'VS Code is opening. Close its window, or press Ctrl+C here, to stop.',
    closed: once(child, 'exit'),
    async close() {
      const id = windowId();
      if (id && id !== earlier) await endTree(id, GRACE);
      await endChild(child);
    },
  };
}

async function inBrowser({ dir, profile, env, settings, trusted }) {
  const password = randomBytes(12).toString('hex');
  const server = await startCodeServer({ folder: profile, env, settings, trusted, password, vsix: VSIX });
  return {
    directions:
      `Open:     ${server.url}/?folder=${encodeURIComponent(dir)}\n` +
      `Password: ${password}\n\nPress Ctrl+C to stop.`,
    closed: server.exited,
    close: () => server.close(GRACE),
  };
}

export async function launch(workspace) {
  const desktop = await findDesktop();
  return desktop ? onDesktop(desktop, workspace) : inBrowser(workspace);
}
