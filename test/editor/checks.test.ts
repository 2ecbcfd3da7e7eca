import { expect, test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { axeFindings, boardOf, quickInput, sees } from '../support/board';
import { CLEAN, good, piece, project, scripts, worker } from '../support/job';

test('the board shows the project checks and unproven work, takes a commit message, and proves the commit', async () => {
  const box = await project({
    pieces: [piece('01', { checks: ['npm test'] })],
    files: scripts({ lint: 'false', test: 'true' }),
    scenes: [worker('01', [good('01')]), CLEAN],
  });
  await box.start('01');
  const editor = await openEditor(box, { viewport: { width: 1680, height: 950 } });
  const board = boardOf(editor);
  await editor.command('Brigade: Open board');
  await board.has('01', 'unproven');
  await sees(board.card('01'), 'does not see its work');
  await board.frame.getByRole('img', { name: 'npm test: passed' }).waitFor();
  await sees(board.frame, 'Already red before the job');

  await board.select('01');
  await board.details.getByRole('button', { name: 'Commit with message…' }).click();
  await quickInput(editor.page).type('Commit message of piece 01', 'feat: my own $words');
  await sees(board.frame, 'is committed as');
  expect(box.git('log', '-1', '--format=%s')).toBe('feat: my own $words');

  await box.do('run');
  await sees(board.frame, 'Finished: 0 of 1 piece verified, 1 unproven');
  await board.tab('Waves');
  box.git('commit', '-qm', 'More', '--allow-empty');
  await board.press('Final commit', 'Prove the commit');
  await sees(board.card('Final commit'), 'Proven: 1 check passes');
  expect(await axeFindings(board.frame)).toEqual([]);
});
