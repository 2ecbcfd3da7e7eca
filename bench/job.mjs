// The job that every arm builds: five pieces in three waves. Its files have the sizes of the real run's.
import { loggingCode } from './clock.mjs';
import { moduleText, padded, prose, testText } from './text.mjs';

export const SPEC = 'spec.md';
export const PLAN = '.brigade/plan.md';
export const CONTEXT = '.brigade/context.md';
export const PROGRESS = '.brigade/progress.md';
export const REVIEW_PROMPT = '.brigade/prompts/review-final.md';

function piece(id, name, wave, model, sizes) {
  const [source, test] = [`src/${name}.mjs`, `test/${name}.test.mjs`];
  const files = { [source]: moduleText(name, sizes.source), [test]: testText(name, sizes.test) };
  const prompt = `.brigade/prompts/${id}-${name}.md`;
  return { id, name, wave, model, sizes, source, test, files, prompt, check: `node check.mjs ${test}` };
}

export const PIECES = [
  piece('01', 'base', 1, 'opus', { prompt: 3000, source: 2100, test: 3500 }),
  piece('02', 'north', 2, 'sonnet', { prompt: 3900, source: 5000, test: 5300 }),
  piece('03', 'east', 2, 'sonnet', { prompt: 3200, source: 4200, test: 5500 }),
  piece('04', 'south', 2, 'sonnet', { prompt: 2700, source: 2400, test: 4500 }),
  piece('05', 'front', 3, 'sonnet', { prompt: 3800, source: 4600, test: 5500 }),
];
export const WAVES = [1, 2, 3];
export const piecesOf = (wave) => PIECES.filter((each) => each.wave === wave);
export const [BASE, ...LATER] = PIECES;
export const ALL_CHECKS = 'node check.mjs';

/** The first piece leaves a stub for each of the others. */
export const STUBS = Object.fromEntries(
  LATER.map(({ name, source }) => [source, `/*\n${prose(`stub ${name}`, 1100)}*/\nexport {};\n`]),
);

export const SPEC_TEXT = padded('spec', 5100, (text) => `Build a small library of phrases.\n\n${text}`);

/** The project before the job. Its set-up and its checks take no real time, and tell the clock that they ran. */
export const PROJECT = {
  [SPEC]: SPEC_TEXT,
  '.brigade/config.json': JSON.stringify({ setup: 'node setup.mjs' }),
  'setup.mjs': loggingCode('setup'),
  'check.mjs': `${loggingCode('check')}
const all = fs.existsSync('test') ? fs.readdirSync('test').map((name) => 'test/' + name) : [];
for (const file of process.argv.length > 2 ? process.argv.slice(2) : all) {
  await import('./' + file);
  console.log('ok ' + file);
}
`,
};

const ownedBy = (each) =>
  [...Object.keys(each.files), ...(each === BASE ? Object.keys(STUBS) : [])].map((path) => `\`${path}\``);

const REQUIREMENTS = PIECES.map(({ name }) => `The module ${name} gives its phrases.`);

/** plan.md, with or without the spec at its end. */
export function planText(withSpec) {
  const rows = PIECES.map(
    (each) =>
      `| ${each.wave} | ${each.id} ${each.name} | ${ownedBy(each).join(', ')} | ${each.model} | medium | its check sees mistakes |`,
  );
  const plan = padded(
    'plan',
    2400,
    (text) => `# Plan: a library of phrases
Base commit: none
Why split: the user asked for separate sessions

## Waves
| Wave | Piece | Owns files | Model | Effort | Why this model |
|---|---|---|---|---|---|
${rows.join('\n')}
| 3 | review-final | (read only) | opus | medium | last wave |

## Requirements
${REQUIREMENTS.map((line, index) => `${index + 1}. ${line}`).join('\n')}

## Project checks
\`\`\`sh
${ALL_CHECKS}
\`\`\`

## How to run
${text}`,
  );
  return withSpec ? `${plan}\n## Goal (word for word)\n${SPEC_TEXT}` : plan;
}

export const CONTEXT_TEXT = padded('context', 3300, (text) => `# Context\n\n${text}\n## Decisions\n`);

/** What a worker adds to the record when it is done. */
export const notesOf = (subject) => ({
  [PROGRESS]: `\n## ${subject}: phrases\n- Status: done\n- Notes: ${prose(`notes ${subject}`, 450)}`,
  [CONTEXT]: `- ${prose(`decisions ${subject}`, 330)}`,
});

export const promptText = (each) =>
  padded(
    `prompt ${each.id}`,
    each.sizes.prompt,
    (text) => `# Piece ${each.id}: ${each.name}
Commit: Add ${each.name}

## Build
${text}
## You own
${ownedBy(each)
  .map((path) => `- ${path}\n`)
  .join('')}
## Done when
\`\`\`sh
${each.check}
\`\`\`
`,
  );

export const REVIEW_PROMPT_TEXT = padded(
  'review prompt',
  1200,
  (text) => `# Review: final\nOther sessions built this. Run \`${ALL_CHECKS}\`.\n${text}`,
);

export const FIX_INSTRUCTIONS = prose('fix instructions', 2100);

export const REVIEW_ANSWER = padded(
  'review',
  5300,
  (text) => `## Summary
${text}
## Requirements
${REQUIREMENTS.map((line, index) => `${index + 1}. **met**: ${line} Ran: \`${ALL_CHECKS}\`, which passed.`).join('\n')}

## Defects
${LATER.map(({ source }, index) => `${index + 1}. ${source}:1 ${prose(`defect ${index}`, 400).replaceAll('\n', ' ')}`).join('\n')}

VERDICT: DEFECTS

\`\`\`
${FIX_INSTRUCTIONS}\`\`\`

Fix with: claude --model sonnet --effort medium`,
);

/** The file of formats that the public skill has its planner read. */
export const SKILL_FORMATS = 'references/formats.md';

/** A stand-in for the public skill, with files of the same sizes. */
export const PUBLIC_SKILL = {
  'SKILL.md': padded(
    'skill',
    6800,
    (text) =>
      `---\nname: brigade\ndescription: Plans a job as waves of pieces.\n---\nThe request: $ARGUMENTS\nRead ${SKILL_FORMATS}.\n${text}`,
  ),
  [SKILL_FORMATS]: prose('formats', 5300),
};
