// What a person does in the workbench, as calls on a Playwright page.
import { mkdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { OUTPUT } from '../../tools/paths.mjs';
import { until } from '../../tools/until.mjs';

/** Runs in the page. Finding and clicking are one step, so the picker cannot close between them. */
function clickRow(label) {
  const rows = [...document.querySelectorAll('.quick-input-widget .monaco-list-row .label-name')];
  const row = rows.find((each) => each.textContent === label && each.checkVisibility());
  row?.click();
  return row !== undefined;
}

export function workbench(page, dir) {
  const input = page.locator('.quick-input-widget .quick-input-box input');

  /** An open picker does not list commands that arrive later, and closes if focus moves, so each try reopens it. */
  async function pick(query, label) {
    await until(`"${label}" to be offered`, async () => {
      // Keys pressed inside a webview or a terminal may never reach the workbench.
      await page.evaluate(() => document.querySelector('.part.statusbar')?.focus());
      await page.keyboard.press('F1');
      try {
        await input.fill(query, { timeout: 2000 });
        return await until(label, () => page.evaluate(clickRow, label), 3000);
      } catch {
        if (await input.isVisible()) await page.keyboard.press('Escape');
        return false;
      }
    });
  }

  async function ready() {
    await page.locator('.monaco-workbench .part.statusbar .statusbar-item').first().waitFor();
    await page.waitForFunction(() => performance.getEntriesByName('code/didStartWorkbench').length > 0);
  }

  return {
    page,
    ready,
    /** `title` as the Command Palette shows it, with its category: `Brigade: Open board`. */
    command: (title) => pick(`>${title}`, title),
    /** Looked up afresh at each use, so it can be made before the webview opens and outlives a reload. */
    webview: (title) =>
      page
        .locator(`webview=${title}`)
        .filter({ visible: true })
        .first()
        .contentFrame()
        .frameLocator('#active-frame'),
    async openFile(path) {
      const name = basename(path);
      await pick(resolve(dir, path), name);
      await page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
      await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    },
    /** The rows on show in every visible terminal. */
    async terminalText() {
      const rows = await page.locator('.xterm-rows:visible > div').allTextContents();
      return rows
        .map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
        .join('\n')
        .trimEnd();
    },
    async reload() {
      // The editor's own command saves the layout first, which the browser's reload does not wait for.
      await Promise.all([
        page.waitForEvent('load'),
        pick('>Developer: Reload Window', 'Developer: Reload Window'),
      ]);
      await ready();
    },
    async screenshot(name) {
      const path = join(OUTPUT, `${name}.png`);
      mkdirSync(OUTPUT, { recursive: true });
      // Neither the focus ring that `pick` leaves nor a tooltip belongs in a picture.
      await page.evaluate(() => document.querySelector('.part.statusbar')?.blur());
      await page.mouse.move(0, 0);
      await page.screenshot({ path });
      return path;
    },
  };
}
