// `npm run pictures`: the manual's pictures, and in test/.output every view in each theme, wide and narrow.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { ROOT } from '../rig/paths.mjs';
import { boardOf, sees } from '../support/board';
import { everyStatus, jobByDay, jobByMorning, jobReviewed } from '../support/showcase';

const WIDE = { width: 1440, height: 800 };
const NARROW = { width: 450, height: 800 };
const TALL = { width: 1440, height: 1300 };

async function camera(box) {
  const editor = await openEditor(box, { viewport: WIDE, settings: { 'brigade.notifications': false } });
  await editor.command('View: Toggle Primary Side Bar Visibility');
  await editor.command('Brigade: Open board');
  const shoot = async (name) => {
    await editor.page.waitForTimeout(500);
    return editor.screenshot(name);
  };
  return {
    ...{ editor, board: boardOf(editor) },
    publish: async (name) => copyFileSync(await shoot(name), join(ROOT, 'docs/pictures', `${name}.png`)),
    /** `views` maps a picture's name to the way there. */
    async everyWay(views) {
      for (const theme of ['light', 'contrast', 'dark']) {
        await editor.setTheme(theme);
        for (const [name, show] of Object.entries(views)) {
          await show();
          await shoot(`${name}-${theme}-wide`);
          await editor.page.setViewportSize(NARROW);
          await shoot(`${name}-${theme}-narrow`);
          await editor.page.setViewportSize(WIDE);
        }
      }
    },
  };
}

test('by day', async () => {
  const { editor, board, publish, everyWay } = await camera(await jobByDay());
  await board.select('03');
  await publish('board');
  await everyWay({ waves: () => board.tab('Waves'), files: () => board.tab('Files') });
  await board.button('Run unattended').click();
  await board.button('Start the run').waitFor();
  await publish('run');
  await everyWay({ run: () => {} });
  await editor.close();
});

test('by morning', async () => {
  const { board, publish, everyWay } = await camera(await jobByMorning());
  await sees(board.frame, 'How to go on');
  await publish('report');
  await board.tab('Timeline');
  await publish('timeline');
  await everyWay(
    Object.fromEntries(
      ['Report', 'Timeline', 'Decisions'].map((tab) => [tab.toLowerCase(), () => board.tab(tab)]),
    ),
  );
});

test('the verdict', async () => {
  const { editor, publish, everyWay } = await camera(await jobReviewed());
  await editor.command('Brigade: Show verdict');
  await editor.webview('Brigade verdict').getByRole('button', { name: 'Dismiss' }).last().click();
  await publish('verdict');
  await everyWay({ verdict: () => {} });
});

test('every status, and no job', async () => {
  const box = await everyStatus();
  const { editor, board, everyWay } = await camera(box);
  await board.has('01');
  await everyWay({ statuses: () => editor.page.setViewportSize(TALL) });
  await box.do('stop');
  rmSync(join(box.dir, '.brigade'), { recursive: true });
  await editor.reload();
  await board.frame
    .getByRole('textbox')
    .fill('Fix the login crash, drop the old sessions table, then open a PR');
  await everyWay({ 'no-job': () => {} });
});
