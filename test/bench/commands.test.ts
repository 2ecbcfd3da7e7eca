import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEvents } from '../../src/io/store/journal';
import { openWorkspace } from '../../src/io/workspace';
import { say } from '../../tools/model.mjs';
import { CLI } from '../../tools/paths.mjs';
import { good, latch, piece, project, worker } from '../support/job';
import { command, compare, manyPieces, realPrompts, row } from './measure';

const emptyNode = (box) => command(box, process.execPath, ['-e', '']);
const brigade = (box, ...words) => command(box, process.execPath, [CLI, ...words]);

function peakMegabytes(box) {
  box.write(
    `${box.root}/peak.cjs`,
    "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))",
  );
  return Math.round(
    /peak (\d+)/.exec(
      command(box, process.execPath, ['-r', `${box.root}/peak.cjs`, CLI, 'status', '--json'])(),
    )[1] / 1024,
  );
}

/** Lengthens a real session's journal with more of its own tool calls. */
function lengthen(box, events) {
  const { state } = openWorkspace(box.dir).repo;
  const calls = readEvents(state)
    .filter(({ type }) => type === 'tool' || type === 'tool-done')
    .slice(0, 2);
  const lines = Array.from({ length: events }, (_, index) =>
    JSON.stringify({ ...calls[index % 2], call: `toolu_${events}_${index >> 1}` }),
  );
  appendFileSync(join(state, 'journal.jsonl'), `${lines.join('\n')}\n`);
}

test.each([[20, 3], [200], [1000, 8], [10_000]])('status, %i pieces', async (amount, target) => {
  const pieces = manyPieces(amount);
  const box = await project({ pieces, files: realPrompts(pieces) });
  const status = await box.status();
  expect(status.pieces).toHaveLength(amount);
  expect(status.problems).toEqual([]);
  row(
    `status --json, ${amount} pieces`,
    ...(await compare([brigade(box, 'status', '--json'), emptyNode(box)], amount > 1000 ? 5 : 21)),
    target,
    `, ${peakMegabytes(box)} MB`,
  );
  if (amount < 1000) return;
  // A large record is parsed only when it has changed.
  const afterChange = (): void => {
    appendFileSync(join(box.dir, '.brigade/progress.md'), '\n');
    brigade(box, 'status', '--json')();
  };
  row(
    `status --json, ${amount} pieces, the first after a change`,
    ...(await compare([afterChange, emptyNode(box)], amount > 1000 ? 5 : 21)),
  );
});

test('route', async () => {
  const box = await project();
  const task =
    'Fix the crash when a session token expires, add a migration for the new column, and open a PR. ';
  row('route', ...(await compare([brigade(box, 'route', task, '--json'), emptyNode(box)])), 2.5);
  row(
    'route, a task ten times as long',
    ...(await compare([brigade(box, 'route', task.repeat(10), '--json'), emptyNode(box)])),
  );
});

test('hooks and long journals', async () => {
  const waiting = latch(say('Done.'));
  const others = manyPieces(20).slice(1);
  const box = await project({
    pieces: [piece('01'), ...others],
    files: realPrompts(others),
    scenes: [worker('01', [good('01'), waiting.step])],
  });
  void box.start('01');
  await waiting.reached;
  const { state } = openWorkspace(box.dir).repo;
  const hello = readEvents(state).find(({ type }) => type === 'hello');
  const [hook] = JSON.parse(box.read(join(state, 'sessions', hello.session, 'settings.json'))).hooks
    .PreToolUse[0].hooks;
  const payload = (tool_name, tool_input) =>
    JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: hello.chat,
      transcript_path: hello.transcript,
      cwd: box.dir,
      tool_name,
      tool_input,
      tool_use_id: 'x',
    });
  const call = (...what) => command(box, hook.command, hook.args, payload(...what));
  expect(call('Bash', { command: 'git push' })()).toContain('deny');
  let events = 0;
  for (const size of [0, 10_000, 100_000]) {
    lengthen(box, size - events);
    events = size;
    const [edit, shell, node] = await compare(
      [
        call('Write', { file_path: join(box.dir, 'src/01.txt') }),
        call('Bash', { command: 'cd src && npm test 2>&1 | tail -20' }),
        emptyNode(box),
      ],
      41,
    );
    row(`hook on an edit, ${size} events`, edit, node, 1.5);
    row(`hook on a command, ${size} events`, shell, node, 1.5);
    if (size > 0)
      row(
        `status --json, ${size} events`,
        ...(await compare([brigade(box, 'status', '--json'), emptyNode(box)], 7)),
        undefined,
        `, ${peakMegabytes(box)} MB`,
      );
  }
});
