import { test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { bash, write } from '../../tools/model.mjs';
import { until } from '../../tools/until.mjs';
import { boardOf, confirm, quickInput, sees } from '../support/board';
import { good, worker } from '../support/job';
import { everyStatus } from '../support/showcase';

test("each stuck card's button does what it says", async () => {
  const box = await everyStatus();
  box.model.add(
    worker('07', [write('src/07.txt', 'mine, and good\n')]),
    worker('12', [good('12'), bash('echo x > stray.txt')]),
  );
  const editor = await openEditor(box, { settings: { 'brigade.notifications': false } });
  const { page } = editor;
  const board = boardOf(editor);
  const press = async (card, label) => {
    await editor.command('Brigade: Open board');
    await board.select(card);
    await board.details.getByRole('button', { name: label, exact: true }).click();
  };
  await press('04', 'Output');
  await sees(page.locator('.view-lines'), 'grep');
  await press('10', 'Stop');
  await board.has('10', 'interrupted');
  await press('11', 'Stop');
  await press('09', 'Stop');
  await press('04', 'Accept anyway');
  await confirm(page, 'Accept anyway');
  await board.has('04', 'accepted');
  await press('08', 'Edit check');
  await quickInput(page).pick('no-such-tool --test');
  await quickInput(page).type('Empty it', 'test -s src/08.txt');
  await board.details.getByRole('button', { name: 'Check again' }).click();
  await board.has('08', 'verified');
  await press('07', 'Redo on the current tree');
  await board.has('07', 'verified');
  await press('12', 'Start piece');
  await board.has('12', 'failed');
  await board.details.getByRole('button', { name: 'Diff' }).click();
  await sees(page.locator('.tab'), 'stray of piece 12');
  await editor.command('Brigade: Open board');
  await board.press('12', 'That was me');
  await board.has('12', 'verified');
  await board.press('05', 'Answer');
  await quickInput(page).type('Which part?', 'The first one.');
  await until('the answer to reach the worker', () => box.heard('The first one.').length > 0);
  await box.do('stop', '05');

  await press('06', 'Resume');
  await board.has('06', 'needs-you');
  await board.details.getByRole('button', { name: 'Show chat' }).click();
  await page.locator('.xterm.focus').waitFor();
  await press('13', 'Open prompt');
  await sees(page.locator('.codelens-decoration'), 'Waiting');
});
