// Two jobs that run beside a user who goes on working.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../../tools/model.mjs';
import { jobFiles, writeAll } from './job';

/** A planner that writes this plan for the goal, as often as it is asked. */
export const plannerOf = (goal, pieces, more = {}) => ({
  when: `/brigade:brigade ${goal}`,
  steps: [writeAll({ ...jobFiles(pieces, { goal }), ...more }), say('Planned.')],
});

/** All that the user could notice of their checkout: each file's bytes and mode, the index, HEAD and the stash. */
export function checkoutOf(box) {
  const files = readdirSync(box.dir, { recursive: true })
    .filter((path) => !/^\.git(\/|$)/.test(path))
    .sort()
    .map((path) => {
      const stat = lstatSync(join(box.dir, path));
      return [path, stat.mode, stat.isFile() && readFileSync(join(box.dir, path)).toString('hex')];
    });
  return {
    files,
    index: createHash('sha256')
      .update(readFileSync(join(box.dir, '.git/index')))
      .digest('hex'),
    head: [box.read('.git/HEAD'), box.git('rev-parse', 'HEAD'), box.git('reflog', 'HEAD')],
    stash: box.git('stash', 'list'),
  };
}

export const jobsOf = async (box) => JSON.parse((await box.brigade(['jobs', '--json'])).stdout);

export const statusOf = async (box, job) =>
  JSON.parse((await box.brigade(['status', '--json', '--job', job])).stdout);

/** The paths that the branch has changed since `from`, without the record. */
export const workOn = (box, branch, from) =>
  box.git('diff', '--name-only', from, branch, '--', '.', ':!.brigade').split('\n');
