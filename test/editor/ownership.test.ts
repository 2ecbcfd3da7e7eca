import { expect, test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { VSIX } from '../rig/paths.mjs';
import { bash, say, write } from '../rig/steps.mjs';
import { until } from '../rig/until.mjs';
import { boardOf, confirm, sees } from '../support/board';
import { good, latch, piece, project, worker } from '../support/job';
import { standInExtension } from '../support/stand-in';
import { worktreesOf } from '../support/users-work';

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

test('a wave runs side by side in chats, and each piece is shown, committed or undone alone', async () => {
  const third = latch(good('03'));
  const box = await project({
    pieces: [piece('01'), piece('02'), piece('03', { wave: 2 }), piece('04', { wave: 2 })],
    scenes: [
      worker('01', [good('01')]),
      worker('02', [good('02')]),
      worker('03', [third.step]),
      worker('04', [good('04')]),
    ],
  });
  const editor = await openEditor(box);
  const { page } = editor;
  const board = boardOf(editor);
  await editor.command('Brigade: Open board');
  await board.frame
    .getByRole('region', { name: 'Wave 1' })
    .getByRole('button', { name: 'Start wave' })
    .click();
  await confirm(page, 'Start wave');
  await sees(board.frame, 'checked together');
  expect(worktreesOf(box)).toHaveLength(2);
  await editor.command('View: Close All Editors');
  await editor.command('Brigade: Open board');
  await until('the worktrees to go with their chats', () => worktreesOf(box).length === 0);

  await board.press('03', 'Start piece');
  await third.reached;
  await board.press('04', 'Start piece');
  await confirm(page, 'Start side by side');
  await board.has('04', 'verified');
  third.open();
  await board.has('03', 'verified');

  await board.press('04', 'Commit piece');
  await sees(board.card('04'), /in [0-9a-f]{7}/);
  expect(box.git('show', '--format=', '--name-only')).toBe('src/04.txt');
  await board.select('03');
  await board.details.getByRole('button', { name: 'Undo piece' }).click();
  await confirm(page, 'Undo piece');
  await board.has('03', 'ready');
  await board.press('04', 'Show changes');
  await sees(page.locator('.tab'), 'Changes of piece 04');
  await sees(page.locator('.multiDiffEditor'), '04.txt');
  expect(await page.locator('.multiDiffEntry:visible').count()).toBe(1);
});

test("with openIn panel, the prompt goes to the official extension's link, after one consent", async () => {
  const box = await project({ pieces: [piece('01', { model: 'opus' })] });
  // The official extension is not ours to download, so one with its id receives the link.
  const manifest = { name: 'claude-code', publisher: 'anthropic', activationEvents: ['onUri'] };
  const official = await standInExtension(
    box,
    manifest,
    `exports.activate = () => require('vscode').window.registerUriHandler({ handleUri: (uri) =>
      require('fs').writeFileSync(process.env.HOME + '/link', uri.path + ' ' + new URLSearchParams(uri.query).get('prompt')) });`,
  );

  const settings = {
    'brigade.openIn': 'panel',
    'extensions.confirmedUriHandlerExtensionIds': ['anthropic.claude-code'],
  };
  const editor = await openEditor(box, { vsix: [VSIX, official], settings });
  await editor.command('Brigade: Open board');
  await boardOf(editor).press('01', 'Start piece');
  await confirm(editor.page, 'Install hooks');
  await sees(editor.page.locator('.notifications-toasts'), 'Pick opus in the chat');
  expect(await until('the link', () => box.read(`${box.home}/link`))).toBe(
    '/open Do brigade piece 01: follow .brigade/prompts/01-part.md',
  );
  expect((await box.claude(['plugin', 'list'])).stdout).toContain('brigade-hooks');
  await editor.command('Brigade: Stop guarding my own chats (remove hooks)');
  await sees(editor.page.locator('.notifications-toasts'), 'The hooks are removed');
});
