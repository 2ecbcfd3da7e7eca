import { spawnSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { propagatePipeFailures } from '../../src/guards/verification/pipes';

const installed = (program: string): boolean => spawnSync(program, ['--version']).status === 0;
const THROWS = `node -e 'throw new Error("no")'`;
const FAILS = '(echo x; exit 3)';

const STATUSES: [string, number][] = [
  [`${THROWS} 2>&1 | tail -20`, 1],
  [`${THROWS} 2>&1 | head -2`, 1],
  [`${THROWS} |& tail`, 1],
  [`cd . && ${FAILS} | tee /dev/null | cut -c1 | sort | wc -l && echo done`, 3],
  [`true; (${FAILS} | cat)`, 3],
  ['(false | cat)', 1],
  [`{ ${FAILS} | sed s/x/y/; }`, 3],
  [`(${FAILS} | tail) | cat`, 3],
  [`${FAILS} | grep -v noise`, 3],
  [`${FAILS} | awk '{ print $1 }' >/dev/null # a comment`, 3],
  [`if true; then ${FAILS} | tail; fi`, 3],
  [`for n in 1; do ${FAILS} | tail; done`, 3],
  [`time ${FAILS} | tail`, 3],
  ['(set -e; false; echo on) | tail', 1],
  ['(seq 100000; exit 3) | head -1', 3],
  ['sh <<END | tail\nexit 3\nEND', 3],
  [`set -eu; ${FAILS} | tail; echo on`, 3],
  ['echo x | grep y | tail', 1],
  ['echo x | grep -v x', 1],
  ['echo x | grep -v x | tail', 0],
  [`${FAILS} | grep x | tail`, 0],
  [`${FAILS} | tail || true`, 0],
  ['echo ok | tail', 0],
  ['yes | head -1', 0],
  ['yes | sed 1q', 0],
  ['set -eu; yes | cat | head -5 | head -1; echo on', 0],
  ['cat /dev/zero | head -c 5 | wc -c', 0],
  [`node -e 'for (let n = 0; n < 1e5; n++) fs.writeSync(1, "line\\n")' | head -1`, 0],
  // Like Python, it ends with an ordinary failure when its pipe is closed.
  [`(trap '' PIPE; yes; exit 1) | head -1`, 0],
];

describe.each(['bash', 'zsh'].filter(installed))('in %s', (shell) => {
  const run = (command: string) => spawnSync(shell, ['-c', command], { cwd: tmpdir(), encoding: 'utf8' });
  test.each(STATUSES)('%s exits with %i', (command, status) => {
    expect(run(propagatePipeFailures(command)).status).toBe(status);
  });
  test('the output stays the same', () => {
    expect(run(propagatePipeFailures('seq 9 | head -3 | tail -2')).stdout).toBe('2\n3\n');
  });
});

test.each([
  'npm test',
  'cmd | grep -q x',
  'cmd | tail | grep x',
  'cmd | grep -qv x',
  '(cmd | tail) | grep -q x',
  '! cmd | grep x',
  '! cmd | tail',
  '! (cmd | tail)',
  'test "$(cmd | wc -l)" = 3',
  'for f in $(cmd | sort); do :; done',
  'if cmd | tail; then :; elif cmd | cat; then :; fi',
  'while cmd | head -1; do :; done',
  'cmd | diff - file',
  'cmd | jq -e .ok',
  'cmd | sort -c',
  `cmd | awk '/x/ { exit 1 }'`,
  'cmd | tail; exit ${PIPESTATUS[0]}',
  'echo "a | tail"',
  'cmd | tail "',
  'cmd | tail; fi',
  '',
])('%s is left as it is', (command) => expect(propagatePipeFailures(command)).toBe(command));
