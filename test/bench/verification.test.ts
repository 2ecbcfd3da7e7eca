// What verification adds to a job: how often each command runs, and how long a whole run takes.
import { expect, test } from 'vitest';
import { bash } from '../../tools/steps.mjs';
import { CLEAN, counted, piece, project, runsOf, worker } from '../support/job';
import { row, timed } from './measure';

const WORK_MS = 18_000;
/** Pieces 01 and 02 are wave 1, and 03 is wave 2. */
const IDS = ['01', '02', '03'];

async function runWith(seconds) {
  const taking = (name, check) => counted(name, `sleep ${seconds} && ${check}`);
  const box = await project({
    pieces: IDS.map((id) =>
      piece(id, { wave: id === '03' ? 2 : 1, checks: [taking(id, `grep -q good src/${id}.txt`)] }),
    ),
    config: { setup: taking('setup', 'true'), projectChecks: [taking('project', 'true')] },
    scenes: [
      ...IDS.map((id) =>
        worker(id, [{ ...bash(`mkdir -p src; echo good > src/${id}.txt`), delay: WORK_MS }]),
      ),
      CLEAN,
    ],
  });
  const ms = await timed(async () => expect((await box.do('run')).exitCode).toBe(0));
  return { box, ms };
}

test('a job of three pieces in two waves', async () => {
  const [instant, slow] = [await runWith(0), await runWith(2)];
  const runs = ['setup', 'project', ...IDS].map((name) => `${name} ${runsOf(slow.box, name)}`);
  const sessions = new Set(slow.box.model.requests.map(({ headers }) => headers['x-claude-code-session-id']));
  process.stdout.write(`Runs of each command: ${runs.join(', ')}. Sessions: ${sessions.size}.\n`);
  row('two waves of 18-second pieces, commands that take no time', instant.ms, 2 * WORK_MS);
  row('the same, with each command taking 2 s', slow.ms, 2 * WORK_MS);
});
