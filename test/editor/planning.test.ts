import { expect, test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { boardOf, confirm, quickInput, sees } from '../support/board';
import { jobFiles, piece, planner, project, writeAll } from '../support/job';

test('a job done in one session is split anyway, and its plan is changed from the board', async () => {
  const files = jobFiles([piece('01'), piece('02', { needs: '01' })]);
  const box = await project({
    files: {
      '.brigade/prompts/review-final.md':
        '# Review: final\n\n## Goal\n> Add a shop\n\n## Your review\nRun `true`.\n',
    },
    scenes: [planner([writeAll(files)])],
  });
  const editor = await openEditor(box);
  const [board, input] = [boardOf(editor), quickInput(editor.page)];
  await editor.command('Brigade: Open board');
  await sees(board.card('Final review'), 'Start review');
  await board.press('Done in one session', 'Split anyway');
  await confirm(editor.page, 'Archive and plan');
  await board.has('01', 'ready');
  await board.card('Planner').waitFor({ state: 'detached' });
  expect(box.model.requests[0]).toMatchObject({
    typed: '/brigade:brigade Add a shop',
    text: expect.stringContaining('split this job, whatever its size'),
  });

  await board.card('02').getByRole('button', { name: 'Needs piece 01, not done yet' }).click();
  await sees(board.details.getByRole('heading').first(), /^01/);

  const change = (what) => board.details.getByRole('button', { name: `Change ${what}` }).click();
  await board.select('02');
  await change('model');
  await input.pick('opus');
  await input.pick('high');
  await sees(board.card('02'), 'opus · high');
  await change('check');
  await input.pick('grep -q good src/02.txt');
  await input.type('Empty it', 'test -s src/02.txt');
  await sees(board.details, 'test -s src/02.txt');
  await change('files');
  await input.pick('src/02.txt');
  await input.type('Empty it', 'src/');
  await sees(editor.page, 'Put one of the two in another wave');
  await change('files');
  await input.pick('src/02.txt');
  await input.type('Empty it', 'lib/');
  await sees(board.card('02'), 'lib/');
  expect(box.read('.brigade/plan.md')).toBe(
    files['.brigade/plan.md'].replace(
      '`src/02.txt` | sonnet | medium | plain work',
      '`lib/` | opus | high | Your choice. ~~plain work~~',
    ) + '\n## Goal (word for word)\n> Add a shop\n',
  );
  expect(await box.piece('02')).toMatchObject({ checks: ['test -s src/02.txt'] });
});
