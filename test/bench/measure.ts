import { spawnSync } from 'node:child_process';
import { piece } from '../support/job';

type Piece = { id: string; owns: string[]; checks: string[] };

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

const PROMPT_BYTES = 1500;
const NOUNS = 'order invoice account report cursor batch token upload schedule webhook ledger filter'.split(
  ' ',
);
const VERBS = 'load parse merge render validate store export resolve retry archive'.split(' ');

/** Each piece's prompt in the skill's shape and of real length, by its file. The prose differs by piece. */
export const realPrompts = (pieces: Piece[]): Record<string, string> =>
  Object.fromEntries(pieces.map((each) => [`.brigade/prompts/${each.id}-part.md`, realPrompt(each)]));

function realPrompt({ id, owns, checks }: Piece): string {
  let seed = Number(id);
  const pick = <T>(choices: T[]): T =>
    choices[(seed = (seed * 48_271) % 2_147_483_647) % choices.length] as T;
  const noun = (): string => pick(NOUNS);
  const verb = (): string => pick(VERBS);
  const name = (): string => `\`${verb()}_${noun()}(${noun()}, options)\``;
  const sentence = (): string =>
    pick([
      () => `${name()} returns each ${noun()} in the order of its ${noun()}, and never changes its input.`,
      () => `An empty ${noun()} is no error: ${verb()} nothing, and return \`[]\`.`,
      () => `When the ${noun()} is missing, throw \`NotFound\` with its id (see \`src/${noun()}.ts\`).`,
      () => `Do **not** ${verb()} a ${noun()} twice — the second call must leave the ${noun()} as it is.`,
      () => `Tests must cover a ${noun()} with no ${noun()}, a duplicate, and one of 10,000 rows.`,
      () => `Edge cases: a \`null\` ${noun()}, a name with spaces, and a ${noun()} from before 1970.`,
      () => `You may ${verb()} the ${noun()} in memory, since there is at most one for each ${noun()}.`,
    ])();
  const passage = (): string =>
    pick([
      () => `${sentence()} ${sentence()}`,
      () => `${sentence()}\n${sentence()}\n`,
      () => `- ${sentence()}\n- ${name()}: ${sentence()}`,
      () => `1. ${sentence()}\n2. ${sentence()}`,
    ])();
  const head = `# Piece ${id}: ${verb()} the ${noun()}
You are one of several sessions on a larger job. Do this piece only. Do not commit.
Commit: Add a way to ${verb()} each ${noun()}

## Read first
\`.brigade/context.md\`, \`.brigade/progress.md\`, \`src/${noun()}.ts\`, \`src/${noun()}/index.ts\`

## Build
`;
  const tail = `
## You own
${owns.map((path) => `- \`${path}\``).join('\n')}

## Keep
${name()} and ${name()}, with their present signatures.

## Done when
\`\`\`sh
${checks.join('\n')}
npx tsc --noEmit
\`\`\`

## Stop and ask if
The ${noun()} has no stable id, or you need a file that you do not own.

## Report
Append to \`.brigade/progress.md\`, and add any lasting decision to \`.brigade/context.md\`:
\`\`\`
## Piece ${id}: part
- Status: <one of done, partial, blocked>
- Files changed: <paths>
- Notes for later pieces: <what differs from the plan>
\`\`\`
`;
  let build = '';
  while (head.length + build.length + tail.length < PROMPT_BYTES) build += `${passage()}\n`;
  return head + build + tail;
}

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
