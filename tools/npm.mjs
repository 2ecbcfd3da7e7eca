// The first steps on a fresh clone. Imports no package, since there may be none yet.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './paths.mjs';

/** Runs npm in this checkout, and exits with it if it fails. */
export function npm(...args) {
  const shell = process.platform === 'win32';
  const { status, error } = spawnSync('npm', args, { cwd: ROOT, stdio: 'inherit', shell });
  if (status === 0) return;
  console.error(`npm ${args.join(' ')} failed${error ? `: ${error.message}` : '.'}`);
  process.exit(status ?? 1);
}

export function ensureDependencies() {
  // npm writes this file last, so an interrupted install is done again.
  if (!existsSync(join(ROOT, 'node_modules/.package-lock.json'))) npm('ci', '--include=dev');
}
