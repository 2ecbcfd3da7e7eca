// The packaged extension in a real workbench, on a sandbox's project.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { openBrowser } from './browser.mjs';
import { startCodeServer } from '../../tools/code-server.mjs';
import { VSIX } from '../../tools/paths.mjs';
import { workbench } from './workbench.mjs';
import { until } from '../../tools/until.mjs';

export { runHostSuite } from './host.mjs';

const THEMES = { dark: 'Dark Modern', light: 'Light Modern', contrast: 'Default High Contrast' };

const TEST_SETTINGS = {
  'terminal.integrated.confirmOnKill': 'never',
  'window.confirmBeforeClose': 'never',
  'workbench.reduceMotion': 'on',
};

function whatToOpen(box, profile, folders) {
  if (!folders) return { folder: box.dir };
  const paths = folders.map((folder) => resolve(box.dir, folder));
  if (paths.length === 0) return { ew: 'true' };
  if (paths.length === 1) return { folder: paths[0] };
  const workspace = join(profile, 'test.code-workspace');
  writeFileSync(workspace, JSON.stringify({ folders: paths.map((path) => ({ path })) }));
  return { workspace };
}

/**
 * `theme` is `dark`, `light`, `contrast` or a theme's id. `folders` are relative to the project, and an empty
 * list opens an empty window. Closing the box closes the editor too.
 */
export async function openEditor(box, options = {}) {
  const { trusted = true, theme = 'dark', viewport, settings, folders, vsix = VSIX } = options;
  const folder = mkdtempSync(join(box.root, 'editor-'));
  const opened = [];
  async function close() {
    for (const part of opened.splice(0).reverse()) await part.close();
  }
  box.onClose(close);

  const server = await startCodeServer({
    folder,
    env: box.env,
    settings: { ...TEST_SETTINGS, 'workbench.colorTheme': THEMES[theme] ?? theme, ...settings },
    vsix,
    trusted,
  });
  opened.push(server);
  const browser = await openBrowser(viewport);
  opened.push(browser);

  const editor = workbench(browser.page, box.dir);
  // What was on screen at the end explains most failures.
  opened.push({
    close: () =>
      editor
        .screenshot(`end-of-${(expect.getState().currentTestName ?? '').replace(/\W+/g, '-').slice(0, 30)}`)
        .catch(() => {}),
  });
  await editor.page.goto(`${server.url}/?${new URLSearchParams(whatToOpen(box, folder, folders))}`);
  await editor.ready();
  async function setTheme(name) {
    const label = name === 'contrast' ? 'Dark High Contrast' : THEMES[name];
    const row = editor.page.locator('.quick-input-list .monaco-list-row.focused', { hasText: label });
    // A webview that has just loaded takes the focus, which closes the picker.
    await until(`the theme ${label}`, async () => {
      await editor.command('Preferences: Color Theme');
      const picked = editor.page
        .getByPlaceholder(/Select Color Theme/)
        .fill(label, { timeout: 5000 })
        .then(() => row.click({ timeout: 5000 }));
      return picked.then(
        () => true,
        () => false,
      );
    });
    await editor.page
      .locator(`.monaco-workbench.${{ dark: 'vs-dark', light: 'vs', contrast: 'hc-black' }[name]}`)
      .waitFor();
  }

  async function secondWindow() {
    const other = await openBrowser(viewport);
    opened.push(other);
    await other.page.goto(editor.page.url());
    const window = workbench(other.page, box.dir);
    await window.ready();
    return window;
  }
  return { ...editor, setTheme, secondWindow, close };
}
