import { chmodSync, cpSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { bash, say } from '../../tools/steps.mjs';
import { good, piece, project } from '../support/job';
import { leaveUsersWork, USERS_FILES, worktreesOf } from '../support/users-work';
import { stride } from '../support/sample';

const IDS = ['01', '02', '03'];

/** The real git, which kills its caller just before or after the Nth step that changes anything. */
const KILLING_GIT = `#!/bin/sh
case "$*" in *merge-tree*|*merge-file*|*"worktree remove"*) ;; *) exec "$REAL_GIT" "$@";; esac
step() { echo "$1" >> "$STEPS"; [ $(wc -l < "$STEPS") -ne "$KILL_AT" ]; }
step "before $*" || { kill -9 $PPID; exit; }
"$REAL_GIT" "$@"; code=$?
step "after $*" || kill -9 $PPID
exit $code
`;

/** Counts the renames that put project files in place as steps too. */
const KILLING_RENAME = `
const fs = require('node:fs');
const { renameSync } = fs;
const step = (name) => {
  fs.appendFileSync(process.env.STEPS, name + '\\n');
  if (fs.readFileSync(process.env.STEPS, 'utf8').split('\\n').length - 1 == process.env.KILL_AT) process.kill(process.pid, 9);
};
fs.renameSync = (from, to) => {
  if (!from.endsWith('.brigade-tmp') || to.includes('/.git/')) return renameSync(from, to);
  step('half-way ' + to);
  renameSync(from, to);
  step('written ' + to);
};
`;

test("a landing killed at any step is finished by the next command, and the user's work is untouched", async () => {
  const builds = (id) => ({
    when: `Do brigade piece ${id}`,
    steps: [
      good(id),
      bash(`rm src/${id}-old.txt; echo '- by ${id}' >> .brigade/context.md`),
      say('Shall I land?'),
    ],
  });
  const box = await project({
    pieces: IDS.map((id) => piece(id, { owns: [`src/${id}*`] })),
    files: { ...USERS_FILES, ...Object.fromEntries(IDS.map((id) => [`src/${id}-old.txt`, 'old'])) },
    scenes: IDS.map(builds),
  });
  const usersWork = leaveUsersWork(box);
  const before = usersWork();
  await box.do('start', '--wave', '1');
  await box.do('check', '01');
  await box.do('check', '03');

  box.write(`${box.root}/killing/git`, KILLING_GIT);
  chmodSync(`${box.root}/killing/git`, 0o755);
  box.write(`${box.root}/killing/rename.cjs`, KILLING_RENAME);
  const NODE_OPTIONS = `--require ${box.root}/killing/rename.cjs`;
  const places = [box.dir, join(box.home, '.local')];
  const copy = (from, to) => {
    rmSync(to, { recursive: true, force: true });
    cpSync(from, to, { recursive: true, preserveTimestamps: true });
  };
  for (const place of places) copy(place, `${place}.saved`);

  const STEPS = `${box.root}/steps`;
  const PATH = `${box.root}/killing${delimiter}${box.env.PATH}`;
  for (let step = 1; ; step += stride(2)) {
    for (const place of places) copy(`${place}.saved`, place);
    box.write(STEPS, '');
    const { exitCode } = await box.brigade(['check', '02'], {
      env: { PATH, NODE_OPTIONS, STEPS, KILL_AT: step, REAL_GIT: which.sync('git') },
    });
    const at = box.read(STEPS).trim().split('\n').at(-1);
    expect(usersWork(), at).toEqual(before);

    expect(await box.do('check', '02'), at).toMatchObject({ exitCode: 0 });
    expect(usersWork(), at).toEqual(before);
    expect(
      IDS.map((id) => [box.read(`src/${id}.txt`), box.exists(`src/${id}-old.txt`)]),
      at,
    ).toEqual(Array(3).fill(['good\n', false]));
    expect(
      box
        .read('.brigade/context.md')
        .match(/by \d+/g)
        .sort(),
      at,
    ).toEqual(IDS.map((id) => `by ${id}`));
    expect(worktreesOf(box), at).toEqual([]);
    expect(box.git('status', '--porcelain', '-uall'), at).not.toContain('brigade-tmp');
    if (exitCode !== null) break;
  }
  expect(box.read(STEPS)).toMatch(/merge-tree[^]*half-way[^]*worktree remove/);
});
