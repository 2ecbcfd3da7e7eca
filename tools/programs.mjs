// Finds the programs that the tests need, and installs those it may.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import which from 'which';
import { CACHE } from './paths.mjs';

/** Something only the person can put right. Its message is all that they need to see. */
export class SetupError extends Error {}

const onPath = (name) => which.sync(name, { nothrow: true });

const succeeds = (command, args) =>
  spawnSync(command, args, {
    stdio: ['ignore', 'inherit', 'inherit'],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  }).status === 0;

function ensureSystemPackage(name, find, onMac) {
  if (!find() && process.getuid?.() === 0 && onPath('apt-get')) {
    console.log(`Installing ${name}…`);
    succeeds('apt-get', ['update', '-qq']);
    succeeds('apt-get', ['install', '-y', '-qq', name]);
  }
  const found = find();
  if (found) return found;
  const command = process.platform === 'darwin' ? onMac : `sudo apt-get install -y ${name}`;
  throw new SetupError(`The tests need ${name}. Install it, then try again:\n\n  ${command}`);
}

const BROWSERS = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

export const ensureBrowser = () =>
  process.env.BRIGADE_BROWSER ||
  ensureSystemPackage(
    'chromium',
    () => BROWSERS.map(onPath).find(Boolean),
    'brew install --cask google-chrome',
  );

export const ensureTmux = () => ensureSystemPackage('tmux', () => onPath('tmux'), 'brew install tmux');

export const ensureGitCrypt = () =>
  ensureSystemPackage('git-crypt', () => onPath('git-crypt'), 'brew install git-crypt');

export const ensurePython = () =>
  ensureSystemPackage(
    'python3',
    () => which.sync('python3', { nothrow: true, path: '/usr/bin' }),
    'brew install python',
  );

/** What Python needs to make a venv, install a project into it with no network, and test it. */
const PYTHON_MODULES = {
  venv: 'ensurepip',
  pip: 'pip',
  setuptools: 'setuptools',
  wheel: 'wheel',
  pytest: 'pytest',
};

export function ensurePythonTools() {
  const python = ensurePython();
  for (const [name, module] of Object.entries(PYTHON_MODULES)) {
    // -I leaves out the user's own packages, which a test's HOME does not have.
    const find = () => spawnSync(python, ['-I', '-c', `import ${module}`]).status === 0;
    ensureSystemPackage(`python3-${name}`, find, `sudo ${python} -m pip install ${module}`);
  }
  return python;
}

export const ensureGo = () => ensureSystemPackage('golang-go', () => onPath('go'), 'brew install go');

/** The command that starts code-server. Its own wrapper script splits arguments at spaces, so it is not used. */
export async function ensureCodeServer() {
  const prefix = join(CACHE, 'code-server');
  const command = [join(prefix, 'bin/node'), join(prefix, 'share/code-server/out/node/entry.js')];
  if (command.every(existsSync)) return command;

  const installer = ['micromamba', 'mamba', 'conda'].find(onPath);
  const args = [
    'create',
    '-y',
    '-q',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'code-server',
  ];
  if (installer) {
    mkdirSync(CACHE, { recursive: true });
    // Test files run side by side. The install blocks this process, so the lock cannot be kept fresh.
    const release = await lockfile.lock(CACHE, { stale: 600_000, retries: { retries: 600, factor: 1 } });
    if (!command.every(existsSync)) {
      console.log(`Installing code-server into ${prefix}…`);
      succeeds(installer, args);
    }
    await release();
    if (command.every(existsSync)) return command;
  }
  const cause = installer
    ? `${installer} could not install it`
    : 'micromamba, which installs it, is missing too';
  const words = args.map((arg) => (arg === prefix ? `"${arg}"` : arg)).join(' ');
  throw new SetupError(
    `code-server is missing, and ${cause}. Put that right, then run:\n\n  ${installer ?? 'micromamba'} ${words}`,
  );
}
