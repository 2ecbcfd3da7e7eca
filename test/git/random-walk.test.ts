import { expect, test } from 'vitest';
import { runBundled } from '../support/bundle';
import { piece, project } from '../support/job';

const MOVES = 40;
const SEEDS = Number(process.env.BRIGADE_WALKS ?? 6);

function planFor(seed) {
  const part = (id, wave, model) => piece(id, { wave, model, owns: [`src/${id}.txt`, `src/${id}-more.txt`] });
  return [
    [part('01', 1, 'haiku'), part('02', 1, 'opus')],
    [part('01', 1, 'sonnet'), part('02', 2, 'haiku')],
    [part('01', 1, 'opus'), part('02', 1, 'sonnet'), part('03', 2, 'sonnet')],
  ][seed % 3];
}

const seen = new Set();

test.each(Array.from({ length: SEEDS }, (_, index) => index + 1))(
  'every offered step is accepted, every refused one changes nothing, and no unfinished job lacks a step: seed %i',
  async (seed) => {
    const box = await project({ pieces: planFor(seed), config: { worktrees: seed % 4 !== 0 } });
    const { exitCode, stdout, stderr } = await runBundled(box, 'random-walk.ts', seed, MOVES);
    expect(stderr).toBe('');
    expect(exitCode).toBe(0);
    for (const each of JSON.parse(stdout)) seen.add(each);
  },
);

test('the walks have met most states, and have both taken and been refused the main steps', () => {
  const verbs = [
    'start',
    'retry',
    'resume',
    'check',
    'accept',
    'commit',
    'undo',
    'review',
    'fix',
    'revert',
    'grant',
  ];
  const statuses = [
    'waiting',
    'running',
    'failed',
    'blocked',
    'interrupted',
    'verified',
    'accepted',
    'finished',
  ];
  const wanted = [...statuses, ...verbs, ...verbs.map((verb) => `refused ${verb}`)];
  expect(wanted.filter((each) => !seen.has(each))).toEqual([]);
});
