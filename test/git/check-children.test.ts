// Nothing that a check started outlives it, however it detached and however the check ended.
import { expect, test } from 'vitest';
import { sendSignal } from '../../src/io/process/end-process';
import { markedInListing } from '../../src/io/process/marked-processes';
import { isAlive, procOf } from '../../src/io/process/process-identity';
import { isRunning } from '../../tools/processes.mjs';
import { until } from '../../tools/until.mjs';
import { journalOf, piece, project } from '../support/job';

/** Each daemon writes down its id. macOS has no `setsid` program, so Perl makes that call. */
const DAEMONS = `
: > "$HOME/new"
stay='echo $$ >> "$HOME/new"; exec sleep 600'
setsid() { perl -MPOSIX -e 'fork and exit; setsid; fork and exit; exec @ARGV' "$@"; }
setsid sh -c "$stay"
setsid sh -c 'sh -c "$0"; true' "$stay"
(set -m; nohup sh -c "$stay" &)
node -e 'child_process.spawn("sh", ["-c", process.argv[1]], { detached: true, stdio: "ignore" }).unref()' "$stay"
until [ $(wc -l < "$HOME/new") -eq 4 ]; do sleep 0.05; done
cat "$HOME/new" >> "$HOME/daemons"
`;

async function checking(then, config = {}) {
  const box = await project({
    pieces: [piece('01', { checks: ['bash check.sh'] })],
    files: { 'check.sh': `{${DAEMONS}} > /dev/null 2>&1\n${then}\n`, 'src/01.txt': 'good\n' },
    config,
  });
  const daemons = () => (box.read(`${box.home}/daemons`) ?? '').split('\n').filter(Boolean).map(Number);
  const check = box.do('check', '01');
  await until('the daemons to start', () => daemons().length >= 4);
  const first = daemons().map(procOf);
  box.onClose(() => first.filter(isAlive).forEach(({ pid }) => sendSignal(pid, 'SIGKILL')));
  return { box, check, survivors: () => daemons().filter(isRunning) };
}

test("a check's daemons end with it, and a process that began meanwhile does not", async () => {
  const { box, check, survivors } = await checking('until [ -e "$HOME/go" ]; do sleep 0.05; done');
  const bystander = box.run('sleep', ['600']);
  box.write(`${box.home}/go`, '');
  await check;
  expect([survivors(), isRunning(bystander.pid)]).toEqual([[], true]);
});

test('they end when the check runs out of time', async () => {
  const { box, check, survivors } = await checking(
    'test -e "$HOME/ran" || { touch "$HOME/ran"; sleep 600; }',
    {
      checkTimeoutSeconds: 3,
    },
  );
  await check;
  expect(survivors()).toEqual([]);
  expect(journalOf(box).some(({ type }) => type === 'settled')).toBe(true);
});

test.each([
  ['on Stop', (box) => box.do('stop', '01')],
  ['when Brigade is interrupted', (_, check) => sendSignal(check.pid, 'SIGINT')],
])('they end %s', async (_, interrupt) => {
  const { box, check, survivors } = await checking('sleep 600');
  expect(survivors()).toHaveLength(4);
  await interrupt(box, check);
  await check;
  await until('the daemons to end', () => survivors().length === 0, 5000);
});

test('after Brigade was killed the next action ends them, though the check itself is gone', async () => {
  const { box, check, survivors } = await checking('sleep 600');
  sendSignal(check.pid, 'SIGKILL');
  await check;
  sendSignal(-journalOf(box).findLast(({ type }) => type === 'check-process').proc.pid, 'SIGKILL');
  expect(survivors()).toHaveLength(4);
  await box.do('stop', '01');
  expect(survivors()).toEqual([]);
});

test("on macOS they are found in ps's listing", () => {
  const listing =
    '  7 sleep 9 HOME=/h MARK_A=1\n 81 sleep 9 MARK_AB=1\n902 node a.js MARK_B=1 MARK_A=1 X=y\n';
  expect(markedInListing(listing, 'MARK_A')).toEqual([7, 902]);
});
