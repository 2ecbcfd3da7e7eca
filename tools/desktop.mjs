// A desktop build of VS Code, where one can be downloaded and shown.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { downloadAndUnzipVSCode } from '@vscode/test-electron';
import { CACHE, ROOT } from './paths.mjs';

const BUILDS = join(CACHE, 'vscode');
const FAILED = join(CACHE, 'vscode-download-failed.txt');
const DAY = 24 * 60 * 60 * 1000;

/** What a desktop program needs from the environment to open a window. */
export const displayEnv = () =>
  Object.fromEntries(
    ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR']
      .filter((name) => process.env[name])
      .map((name) => [name, process.env[name]]),
  );

/** `BRIGADE_EDITOR=code-server` rules the desktop out. */
export const canUseDesktop = () =>
  process.env.BRIGADE_EDITOR !== 'code-server' &&
  (process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY));

/** The executable of the oldest VS Code that Brigade supports, or null. A failure is remembered for a day. */
export async function downloadDesktop() {
  if (!canUseDesktop()) return null;
  if (existsSync(FAILED) && Date.now() - statSync(FAILED).mtimeMs < DAY) return null;
  const { engines } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  mkdirSync(BUILDS, { recursive: true });
  try {
    const version = engines.vscode.replace('^', '');
    return await downloadAndUnzipVSCode({ version, cachePath: BUILDS, timeout: 5000 });
  } catch (error) {
    writeFileSync(FAILED, `${error}\n`);
    console.log(`No desktop VS Code could be downloaded (${error}). Delete ${FAILED} to try again today.`);
    return null;
  }
}
