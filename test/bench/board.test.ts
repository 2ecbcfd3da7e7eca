import { test } from 'vitest';
import { openEditor } from '../rig/editor.mjs';
import { VSIX } from '../../tools/paths.mjs';
import { until } from '../../tools/until.mjs';
import { boardOf } from '../support/board';
import { project } from '../support/job';
import { standInExtension } from '../support/stand-in';
import { manyPieces, median, row } from './measure';

/** An extension that does nothing but note when the editor's watcher tells it of the plan. */
async function stopwatch(box) {
  return standInExtension(
    box,
    {
      name: 'stopwatch',
      publisher: 'test',
      activationEvents: ['onStartupFinished'],
    },
    `exports.activate = () => require('vscode').workspace.createFileSystemWatcher('**/probe.txt').onDidChange(() => require('fs').writeFileSync(process.env.HOME + '/heard', String(Date.now())));`,
  );
}

/** Runs in the page. A timer set in a frame's callback fires once that frame is painted. */
function watchFor(_, text) {
  window.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (document.querySelector('article h3').textContent !== text) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
    });
    observer.observe(document.body, { subtree: true, characterData: true, childList: true });
  });
}

test.each([[200, 1.6], [2000]])(
  'from a changed file to the painted board, %i pieces',
  async (amount, target) => {
    const box = await project({ pieces: manyPieces(amount), files: { 'probe.txt': '' } });
    const editor = await openEditor(box, {
      vsix: [VSIX, await stopwatch(box)],
      settings: { 'git.enabled': false },
    });
    const board = boardOf(editor);
    await editor.command('Brigade: Open board');
    await board.has('01', 'ready');
    await editor.page.waitForTimeout(5000);
    const [plan, body] = [box.read('.brigade/plan.md'), board.frame.locator('body')];
    const [painted, heard] = [[], []];
    for (let round = 0; round < 21; round++) {
      await editor.page.waitForTimeout(700);
      const probed = Date.now();
      box.write('probe.txt', String(round));
      await editor.page.waitForTimeout(700);
      heard.push(
        (await until(
          'the watcher',
          () => box.read(`${box.home}/heard`) >= probed && box.read(`${box.home}/heard`),
        )) - probed,
      );
      await body.evaluate(watchFor, `01 round${round}`);
      const changed = Date.now();
      box.write('.brigade/plan.md', plan.replace('| 01 part', `| 01 round${round}`));
      await editor.page.waitForTimeout(700);
      painted.push((await body.evaluate(() => window.painted)) - changed);
    }
    row(`file changed → board painted, ${amount} pieces`, median(painted), median(heard), target);
  },
);
