import { expect, test } from 'vitest';
import { until } from '../../tools/until.mjs';
import { openEditor } from '../rig/editor.mjs';
import { boardOf, confirm, sees } from '../support/board';
import { CLEAN, good, piece, planReview, project, worker } from '../support/job';
import { plannerOf } from '../support/two-jobs';

test('a job that is done is updated, opened in a new window, and checked out', async () => {
  const box = await project({
    scenes: [plannerOf('Apples', [piece('01')]), planReview(), worker('01', [good('01')]), CLEAN],
  });
  await box.do('run', 'Apples');
  box.write('later.txt', 'later\n');
  box.git('add', 'later.txt');
  box.git('commit', '-qm', 'Later');
  const editor = await openEditor(box);
  const { page } = editor;
  const board = boardOf(editor);
  await editor.command('Brigade: Open board');

  await board.button('Update from main').click();
  await confirm(page, 'Update');
  await until('the proof of the merge', async () => {
    const { finished, proof, run } = await box.status();
    return finished && run.status === 'ended' && box.git('ls-tree', proof.commit, 'later.txt');
  });

  const opened = page.context().waitForEvent('page');
  await board.button('Open in new window').click();
  const other = await opened;
  await other.waitForURL(/worktrees.*apples/);
  await other.close();

  await board.button('Check out here').click();
  await until('the switch', async () => (await box.status())?.job === 'here');
  await sees(board.frame, 'and the job goes on there');
  await board.button('Finish job').waitFor();
  expect([box.git('branch', '--show-current'), box.read('src/01.txt')]).toEqual(['brigade/apples', 'good\n']);
});
