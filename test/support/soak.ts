import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pidtree from 'pidtree';
import { expect } from 'vitest';
import { bash, say } from '../../tools/model.mjs';
import { isRunning, signal } from '../../tools/processes.mjs';
import { until } from '../../tools/until.mjs';
import { journalOf, piece, planner, project, reviewer, survivorsOf } from './job';
import { leaveUsersWork, USERS_FILES, worktreesOf } from './users-work';

/** A small generator, so that a seed names its kills. The machine's timing still differs from run to run. */
export function diceFrom(seed) {
  let state = (seed * 2654435761) % 2147483647 || 1;
  return (sides) => (state = (state * 48271) % 2147483647) % sides;
}

export const textAt = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** Looks at its files before each step, as a model would after any kill. `written` collects what reached the disk. */
export function steadyWorker(id, word, written) {
  const step = ({ cwd, headers }) => {
    const [line, text] = [
      `${word} ${headers['x-claude-code-session-id']}`,
      textAt(join(cwd, `src/${id}.txt`)),
    ];
    if (!text.includes(line)) return { ...bash(`mkdir -p src; echo ${line} >> src/${id}.txt`), again: true };
    written.set(line + id, { line, file: `src/${id}.txt`, cwd });
    const entry = `printf '\\n## Piece ${id}: ${line}\\n- Status: done\\n' >> .brigade/progress.md`;
    return {
      ...(textAt(join(cwd, '.brigade/progress.md')).includes(line) ? say('Done.') : bash(entry)),
      again: true,
    };
  };
  return { when: `Do brigade piece ${id}`, steps: [step] };
}

/** Kills a supervisor, or one of the processes below it, or all of them. Returns which. */
export async function killSome(supervisor, roll) {
  const below = await pidtree(supervisor).catch(() => []);
  const victims = [
    [supervisor],
    [supervisor, ...below],
    below.slice(-1),
    below.length > 0 ? [below[roll(below.length)]] : [],
  ][roll(4)];
  for (const pid of victims) signal(pid, 'SIGKILL');
  if (!victims.includes(supervisor)) return 'one';
  await until('the supervisor to be gone', () => !isRunning(supervisor));
  return victims.length > 1 ? 'all' : 'supervisor';
}

/** One job, with processes of its own killed at random moments until it is let run to its end. */
export async function soak(seed) {
  const roll = diceFrom(seed);
  const written = new Map();
  const hopeless = roll(5) === 0;
  const pieces = [piece('01'), piece('02', { model: 'opus' }), piece('03', { wave: 2 })];
  const box = await project({
    pieces,
    files: USERS_FILES,
    scenes: [
      ...pieces.map(({ id }) => steadyWorker(id, hopeless && id === '02' ? 'wrong' : 'good', written)),
      planner([]),
      reviewer('', { steps: [{ ...say('VERDICT: CLEAN'), again: true }] }),
    ],
  });
  const usersWork = leaveUsersWork(box);
  const before = usersWork();
  const killed = [];
  let run = box.do('run');
  for (let kills = 1 + roll(4); kills > 0; kills--) {
    // By the journal's length, so that kills fall in every phase however fast the machine is.
    const target = journalOf(box).length + 1 + roll(40);
    let over = false;
    void run.then(() => (over = true));
    await until('the moment to kill', () => over || journalOf(box).length >= target);
    await setTimeout(roll(150));
    if (over) break;
    const victim = await killSome(run.pid, roll);
    killed.push(victim);
    if (victim === 'one') continue;
    run = box.do('run');
  }
  let { stdout, stderr } = await run;
  let status = await box.status();
  const story = () => `seed ${seed}, killed ${killed.join()}\n${stdout}${stderr}`;
  const explained =
    status.finished || status.waiting.length > 0 || Boolean(status.run?.reason) || stderr !== '';
  expect(explained, story()).toBe(true);

  // A git that was killed leaves its locks, and says so. The person removes them, as git tells them to.
  for (const lock of ['index.lock', 'HEAD.lock', 'refs/heads/brigade/test-job.lock'])
    rmSync(join(box.dir, '.git', lock), { force: true });
  ({ stdout, stderr } = await box.do('run'));
  status = await box.status();
  expect(
    status.pieces.map((each) => each.status),
    story(),
  ).toEqual(hopeless ? ['verified', 'failed', 'waiting'] : Array(3).fill('verified'));
  expect([status.finished, status.waiting.length], story()).toEqual([!hopeless, Number(hopeless)]);
  for (const { id } of status.pieces.filter((each) => each.status === 'verified'))
    expect(box.git('show', `HEAD:src/${id}.txt`), story()).toContain('good');
  expect(box.exists('src/02.txt'), story()).toBe(!hopeless);
  for (const { line, file, cwd } of written.values())
    expect(`${box.read(file)}${textAt(join(cwd, file))}`, story()).toContain(line);
  expect(usersWork(), story()).toEqual(before);
  expect(worktreesOf(box), story()).toHaveLength(Number(hopeless));
  await until(`every process to end (${story()})`, () => survivorsOf(box).length === 0);
  return killed;
}
