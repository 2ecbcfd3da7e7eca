// Runs a suite inside a real extension host, with this checkout as the development extension.
import { existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests } from '@vscode/test-electron';
import { openBrowser } from './browser.mjs';
import { startCodeServer } from '../../tools/code-server.mjs';
import { displayEnv, downloadDesktop } from '../../tools/desktop.mjs';
import { ROOT } from '../../tools/paths.mjs';
import { makeProfile } from '../../tools/profile.mjs';
import { until } from '../../tools/until.mjs';

const ENTRY = join(ROOT, 'test/rig/host-entry.cjs');

async function onDesktop(executable, { box, folder, env, extension }) {
  // runTests lays its environment over this process's, so every inherited name is unset first.
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  await runTests({
    vscodeExecutablePath: executable,
    extensionDevelopmentPath: extension,
    extensionTestsPath: ENTRY,
    extensionTestsEnv: { ...unset, ...displayEnv(), ...env },
    launchArgs: [box.dir, '--use-inmemory-secretstorage', ...makeProfile(folder)],
  });
}

async function inCodeServer({ box, folder, env, extension, timeout }) {
  const server = await startCodeServer({ folder, env, trusted: true });
  box.onClose(server.close);
  let browser;
  try {
    browser = await openBrowser();
    const remote = (path) => `vscode-remote://${new URL(server.url).host}${pathToFileURL(path).pathname}`;
    const payload = JSON.stringify([
      ['extensionDevelopmentPath', remote(extension)],
      ['extensionTestsPath', remote(ENTRY)],
    ]);
    await browser.page.goto(`${server.url}/?${new URLSearchParams({ folder: box.dir, payload })}`);
    await until('the suite to end', () => existsSync(env.BRIGADE_HOST_RESULT), timeout).catch((error) => {
      throw new Error(`${error.message}\n${server.log()}`);
    });
  } finally {
    await browser?.close();
    await server.close();
  }
}

/** `suitePath` is a .cjs file with `exports.run`. Resolves to the editor that ran it: `desktop` or `code-server`. */
export async function runHostSuite(box, suitePath, { extension = ROOT, timeout = 240_000 } = {}) {
  const folder = mkdtempSync(join(box.root, 'host-'));
  const result = join(folder, 'result.json');
  const env = { ...box.env, BRIGADE_HOST_SUITE: resolve(ROOT, suitePath), BRIGADE_HOST_RESULT: result };
  const run = { box, folder, env, extension, timeout };

  const desktop = await downloadDesktop();
  await (desktop ? onDesktop(desktop, run) : inCodeServer(run));

  const editor = desktop ? 'desktop' : 'code-server';
  const { failure } = JSON.parse(readFileSync(result, 'utf8'));
  if (failure !== null) throw new Error(`The extension-host suite failed (${editor}):\n${failure}`);
  return editor;
}
