// The real VS Code workbench and extension host, served on loopback.
import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { endChild } from './processes.mjs';
import { makeProfile } from './profile.mjs';
import { ensureCodeServer } from './programs.mjs';
import { until } from './until.mjs';

const OFFLINE = ['--disable-telemetry', '--disable-update-check', '--disable-getting-started-override'];

/** Keeps its files in `folder`. It offers a shell, so only a short-lived test may go without a `password`. */
export async function startCodeServer({ folder, env, settings, vsix, trusted, password }) {
  const [node, entry] = await ensureCodeServer();
  const config = join(folder, 'config.yaml');
  const args = [entry, '--config', config, ...makeProfile(folder, settings)];
  const auth = password ? `auth: password\npassword: "${password}"\n` : 'auth: none\n';
  writeFileSync(config, auth, { mode: 0o600 });

  // Each of these would overrule the address or the password, or hand the folder to another editor.
  const overrides = /^(PORT|PASSWORD|HASHED_PASSWORD|CODE_SERVER_.*|VSCODE_.*)$/;
  const kept = Object.entries(env).filter(([name]) => !overrides.test(name));
  const options = { cwd: folder, env: { ...Object.fromEntries(kept), EXTENSIONS_GALLERY: '{}' } };

  for (const file of [vsix ?? []].flat()) {
    if (!existsSync(file)) throw new Error(`${file} is missing. Make it with: npm run package`);
    await execa(node, [...args, '--install-extension', file, '--force'], { ...options, extendEnv: false });
  }

  args.push('--bind-addr', '127.0.0.1:0', '--disable-proxy', ...OFFLINE);
  if (trusted) args.push('--disable-workspace-trust');
  // In its own group, Ctrl+C cannot end it before its terminals' children have been listed.
  const server = spawn(node, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'], detached: true });
  let log = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (log += chunk));
  const close = (grace) => endChild(server, grace);

  try {
    const url = await until('code-server to listen', () => {
      if (server.exitCode !== null) throw new Error(`code-server exited with ${server.exitCode}:\n${log}`);
      return /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
    });
    return { url, log: () => log, exited: new Promise((resolve) => server.once('exit', resolve)), close };
  } catch (error) {
    await close();
    throw error;
  }
}
