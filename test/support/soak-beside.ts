// The kill soak for two jobs that run at once, in folders of their own, while the user goes on working.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import { isAlive } from '../../src/io/process/process-identity';
import { readEvents } from '../../src/io/store/journal';
import { say } from '../../tools/model.mjs';
import { until } from '../../tools/until.mjs';
import { jobFiles, piece, project, writeAll } from './job';
import { diceFrom, killSome, steadyWorker } from './soak';
import { checkoutOf, jobsOf, statusOf, workOn } from './two-jobs';
import { leaveUsersWork, USERS_FILES, worktreesOf } from './users-work';

const JOBS = { apples: piece('01'), pears: piece('11') };

/** Writes whatever of its plan is still missing, as a model would after any kill. */
function steadyPlanner(goal) {
  const step = ({ cwd }) => {
    const missing = Object.entries(jobFiles([JOBS[goal]], { goal })).filter(
      ([path]) => !existsSync(join(cwd, path)),
    );
    return { ...(missing.length > 0 ? writeAll(Object.fromEntries(missing)) : say('Planned.')), again: true };
  };
  return { when: `/brigade:brigade ${goal}`, steps: [step] };
}

const always = (when, text) => ({ when, steps: [{ ...say(text), again: true }] });

function eventsOf(box) {
  const shared = join(box.dir, '.git/brigade');
  const states = existsSync(shared) ? readdirSync(shared).filter((name) => /^[0-9a-f]{12}$/.test(name)) : [];
  return states.flatMap((name) => readEvents(join(shared, name)));
}

export async function soakBeside(seed) {
  const roll = diceFrom(seed);
  const names = Object.keys(JOBS);
  const box = await project({
    files: USERS_FILES,
    scenes: [
      ...names.flatMap((name) => [steadyPlanner(name), steadyWorker(JOBS[name].id, 'good', new Map())]),
      always('has planned a job', 'VERDICT: CLEAN'),
      always('Do brigade review', 'VERDICT: CLEAN'),
    ],
  });
  leaveUsersWork(box);
  let expected = checkoutOf(box);
  const killed = [];
  const output = [];
  const story = () => `seed ${seed}, killed ${killed.join()}\n${output.join('\n')}`;
  const start = (name, ...args) => {
    const run = { process: box.do('run', ...args), isOver: false };
    run.ended = run.process.then(({ stdout, stderr }) => {
      output.push(`${name}: ${stdout}${stderr}`);
      run.isOver = true;
    });
    return run;
  };
  const runs = Object.fromEntries(names.map((name) => [name, start(name, name)]));
  const person = [
    () => box.write('edited.txt', `edit ${killed.length}\n`),
    () => box.git('commit', '-q', '--allow-empty', '-m', 'Mine'),
    () => box.git('switch', '-qc', `mine-${killed.length}`),
  ];

  for (let kills = 2 + roll(4); kills > 0; kills--) {
    const name = names[roll(2)];
    // By the journals' length, so that kills fall in every phase. At 0, that is while the folder is made.
    const target = eventsOf(box).length + (roll(4) === 0 ? 0 : roll(50));
    await until('the moment to kill', () => runs[name].isOver || eventsOf(box).length >= target);
    await setTimeout(roll(600));
    expect(checkoutOf(box), story()).toEqual(expected);
    person[roll(3)]();
    expected = checkoutOf(box);
    if (runs[name].isOver) break;
    killed.push(await killSome(runs[name].process.pid, roll));
    if (killed.at(-1) !== 'one') runs[name] = start(name, name);
  }
  await Promise.all(names.map((name) => runs[name].ended));

  // A git that was killed leaves its locks, and says so. The person removes them, as git tells them to.
  const locks = readdirSync(join(box.dir, '.git'), { recursive: true }).filter((path) =>
    path.endsWith('.lock'),
  );
  expect(locks, story()).not.toContain('index.lock');
  for (const lock of locks) rmSync(join(box.dir, '.git', lock));
  for (const name of names) {
    const jobs = (await jobsOf(box)).jobs.filter((job) => job.name.startsWith(name));
    const isDone = jobs.length > 0 && jobs.every(({ finished, run }) => finished && run === 'ended');
    if (!isDone) await start(name, ...(jobs.length > 0 ? ['--job', jobs.at(-1).name] : [name])).ended;
  }

  const { jobs } = await jobsOf(box);
  expect(new Set(jobs.map(({ goal }) => goal)), story()).toEqual(new Set(names));
  for (const { name, goal, branch } of jobs) {
    const { finished, proof } = await statusOf(box, name);
    expect([finished, proof?.commit], story()).toEqual([true, box.git('rev-parse', branch)]);
    expect(workOn(box, branch, box.git('merge-base', 'HEAD', branch)), story()).toEqual([
      `src/${JOBS[goal].id}.txt`,
    ]);
  }
  expect(checkoutOf(box), story()).toEqual(expected);
  expect(worktreesOf(box), story()).toHaveLength(jobs.length);
  await until(
    `every process to end (${story()})`,
    () => !eventsOf(box).some(({ proc }) => proc && isAlive(proc)),
  );
  return killed;
}
