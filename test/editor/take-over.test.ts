import { expect, test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { bash, say } from '../../tools/model.mjs';
import { boardOf, sees } from '../support/board';
import { bad, good, latch, piece, project, worker } from '../support/job';

test('a worker is taken over, handed off with a full context, and the run is stopped', async () => {
  const [first, other] = [latch(good('01')), latch(good('02'))];
  const full = { ...bad('01'), usage: { input_tokens: 320_000 } };
  const box = await project({
    pieces: [piece('01'), piece('02')],
    scenes: [
      {
        when: 'Do brigade piece 01',
        steps: [
          first.step,
          full,
          { ...bash('true'), usage: full.usage },
          say('How shall I go on?'),
          say('Traps: the marmalade.'),
        ],
      },
      worker('01', [good('01')]),
      worker('02', [other.step]),
    ],
  });
  const editor = await openEditor(box);
  const board = boardOf(editor);
  await editor.command('Brigade: Run unattended');
  await board.button('Cancel').click();
  await board.button('Run unattended').click();
  await board.button('Start the run').click();
  await Promise.all([first.reached, other.reached]);
  await board.press('01', 'Take over');
  await board.has('01', 'needs-you');
  await sees(board.card('01'), 'Time to hand off');
  await board.button('Stop run').click();
  await sees(board.frame, 'You stopped the run');
  await board.tab('Waves');
  await board.has('02', 'interrupted');
  await board.press('01', 'Hand off');
  await board.has('01', 'verified');
  expect(box.model.requests.at(-1).text).toMatch(/Earlier sessions[^]*the marmalade/);
});
