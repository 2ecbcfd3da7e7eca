import { spawnSync } from 'node:child_process';
import { piece } from '../support/job';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Medians of works that take turns, so that a change in the machine's speed hits them alike. */
export async function compare(works, rounds = 21) {
  const times = works.map(() => []);
  for (let round = -2; round < rounds; round++) {
    for (const [index, work] of works.entries()) {
      const ms = await timed(work);
      if (round >= 0) times[index].push(ms);
    }
  }
  return times.map(median);
}

/** Prints a row of docs/performance.md. A missed target is a figure, not a failure. */
export function row(work, ms, baseMs, target, more = '') {
  const ratio = ms / baseMs;
  const verdict = target && ratio > target ? ' MISSED' : '';
  process.stdout.write(
    `| ${work} | ${Math.round(ms)} ms | ${Math.round(baseMs)} ms | ${ratio.toFixed(2)}×${more} | ${target ? `${target}×` : ''}${verdict} |\n`,
  );
}

export const manyPieces = (amount) =>
  Array.from({ length: amount }, (_, index) =>
    piece(String(index + 1).padStart(2, '0'), {
      wave: 1 + Math.floor(index / 10),
      owns: [`src/part${index}/`, `test/part${index}.test.ts`],
      checks: [`npx vitest run test/part${index}.test.ts`],
    }),
  );

/** Runs to its end and fails loudly, so that an error is never timed as a fast run. */
export function command(box, program, args, input) {
  return () => {
    const { status, stdout, stderr } = spawnSync(program, args, {
      cwd: box.dir,
      env: box.env,
      input,
      encoding: 'utf8',
      maxBuffer: 1e9,
    });
    if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
    return stdout + stderr;
  };
}
