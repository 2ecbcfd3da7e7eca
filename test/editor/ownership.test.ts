import { expect, test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { bash, say, write } from '../../tools/steps.mjs';
import { until } from '../../tools/until.mjs';
import { boardOf, sees } from '../support/board';
import { good, piece, project, worker } from '../support/job';

test('refusals, strays and the person at the keyboard are told apart', async () => {
  const wait =
    'until [ -e "$HOME/go" ]; do sleep 0.05; done; echo x > a.txt; echo x > b.txt; until [ -e "$HOME/end" ]; do sleep 0.05; done';
  const shared = write('shared.txt', 'x');
  const box = await project({
    pieces: [piece('01'), piece('02')],
    files: { 'src/02.txt': 'theirs\n' },
    scenes: [worker('01', [good('01'), shared, say('May I?'), shared, bash(wait)])],
  });
  const editor = await openEditor(box);
  const { page } = editor;
  const [board, toasts] = [boardOf(editor), page.locator('.notifications-toasts')];
  await editor.command('Brigade: Open board');
  await board.press('01', 'Start piece');
  await board.has('01', 'needs-you');
  await toasts.getByRole('button', { name: 'Grant and continue' }).click();
  await sees(board.card('01'), 'Run until');

  await editor.command('View: Focus First Editor Group');
  await editor.openFile('src/01.txt');
  await sees(page.locator('.statusbar'), 'owner: 01');
  await page.keyboard.type('# ');
  await sees(toasts, 'src/01.txt belongs to piece 01, which is running');
  await editor.openFile('src/02.txt');
  await page.keyboard.type('my ');
  await editor.command('File: Save');
  await until('the save', () => box.read('src/02.txt') === 'my theirs\n');

  await editor.command('Brigade: Open board');
  await board.has('01', 'running');
  box.write(`${box.home}/go`, '');
  const began = Date.now();
  await sees(board.card('01'), '2 files it does not own');
  console.log(`A stray reached the card in ${Date.now() - began} ms.`);
  await board.press('01', 'Revert all');
  await board.press('01', 'Undo revert');
  await board.press('01', 'Grant all to 01');
  await sees(board.frame, 'now owns a.txt and b.txt');
  box.write(`${box.home}/end`, '');
  await board.has('01', 'verified');
  expect([box.read('a.txt'), box.read('src/02.txt')]).toEqual(['x\n', 'my theirs\n']);
});
