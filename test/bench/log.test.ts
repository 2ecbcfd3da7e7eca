import { appendFileSync, writeFileSync } from 'node:fs';
import { test } from 'vitest';
import { CLI } from '../../tools/paths.mjs';
import { openEditor } from '../rig/editor.mjs';
import { boardOf } from '../support/board';
import { good, journalOf, piece, project, worker } from '../support/job';
import { longTranscript, resultLine } from '../support/transcript';
import { command, compare, median, row } from './measure';

/** Runs in the page. Opens the card, and gives the time until its log is painted and the bytes that came. */
function openCard(title) {
  const began = performance.now();
  return new Promise((resolve) => {
    const receive = ({ data }) => {
      if (data.news?.type !== 'latest') return;
      window.removeEventListener('message', receive);
      const bytes = new Blob([JSON.stringify(data)]).size;
      const done = () => resolve({ ms: performance.now() - began, bytes });
      const look = () =>
        requestAnimationFrame(() => (document.querySelector('.log li') ? setTimeout(done) : look()));
      look();
    };
    window.addEventListener('message', receive);
    title.click();
  });
}

test('the log of a 50 MB transcript, against one of 200 kB', async () => {
  const box = await project({ pieces: [piece('01')], scenes: [worker('01', [good('01')])] });
  await box.start('01');
  const { transcript } = journalOf(box).find(({ type }) => type === 'hello');
  const editor = await openEditor(box);
  const board = boardOf(editor);
  await editor.command('Brigade: Open board');
  async function measure() {
    const openings = [];
    for (let round = 0; round < 9; round++) {
      openings.push(await board.card('01').locator('button.title').evaluate(openCard));
      await board.details.getByRole('button', { name: 'Close details' }).click();
    }
    const [cli] = await compare([command(box, process.execPath, [CLI, 'log', '01'])], 7);
    return {
      cli,
      page: median(openings.map(({ ms }) => ms)),
      sent: `, ${Math.round(openings[0].bytes / 1000)} kB sent`,
    };
  }
  writeFileSync(transcript, longTranscript(200_000));
  const short = await measure();
  writeFileSync(transcript, longTranscript(50_000_000));
  const long = await measure();
  row('Card opened → log painted, 50 MB transcript', long.page, short.page, 1.5, long.sent);
  row('`brigade log`, 50 MB transcript', long.cli, short.cli, 1.5);
  appendFileSync(transcript, resultLine('last', 'x'.repeat(50_000_000)));
  const oneLine = await measure();
  row('Card opened → log painted, a last line of 50 MB', oneLine.page, short.page, null, oneLine.sent);
});
