// One piece that makes one change to a small project, for the tables of false passes and honest changes.
import { bash } from '../../tools/steps.mjs';
import { jobFiles, piece, project, worker } from './job';
import { sample } from './sample';

/** A `node --test` file that loads `src/<name>.js` by its name. */
export const nodeTests = (name, ...lines) =>
  [
    "const { test } = require('node:test');",
    "const assert = require('node:assert');",
    `const { ${name} } = require('../src/${name}');`,
    ...lines,
    '',
  ].join('\n');

export const nodeTest = (title, ...lines) => `test('${title}', () => {\n  ${lines.join('\n  ')}\n});`;

/** One shell command that writes these files. `null` deletes, and `[from, to]` edits. */
export function changing(changes, files = {}) {
  const steps = Object.entries(changes).map(([path, change]) => {
    if (change === null) return `rm ${path}`;
    const text = Array.isArray(change) ? files[path].replace(...change) : change;
    if (text === files[path]) throw new Error(`The change leaves ${path} as it is.`);
    return `mkdir -p "$(dirname ${path})" && cat > ${path} <<'END'\n${text.trimEnd()}\nEND`;
  });
  return steps.join('\n');
}

/** The files of a job whose pieces' prompts each have a `task`. */
export function jobWithTasks(pieces) {
  const files = jobFiles(pieces);
  for (const { id, task } of pieces) {
    const path = `.brigade/prompts/${id}-part.md`;
    files[path] = files[path].replace('## You own', () => `## Task\n${task}\n\n## You own`);
  }
  return files;
}

/** Carries the piece to its outcome. It owns what it changes; every other row of a table gets a worktree. */
export async function carry(row, index) {
  const { files, task, check, changes = {}, shell = '', owns = [] } = row;
  const checks = [check].flat();
  const box = await project({
    files: {
      ...files,
      ...jobWithTasks([piece('01', { task, checks, owns: [...Object.keys(changes), ...owns] })]),
    },
    scenes: [worker('01', [bash(`set -e\n${changing(changes, files)}\n${shell}`)])],
  });
  await box.start('01', ...(index % 2 ? ['--worktree'] : []));
  const { status, doubts, strays, note } = await box.piece('01');
  return {
    status,
    doubts,
    strays,
    note,
    sentBack: box.heard('Stop hook').length,
    shellErrors: box.heard(/^Exit code/m).filter(({ last }) => !last.includes('Stop hook')).length,
  };
}

/** A sample of a table of changes, as arguments for `test.each`. */
export const sampleOf = (rows) =>
  sample(
    rows.map(([name, row], index) => [name, row, index]),
    6,
  );
