// The example's texts: the project as it starts, the plan, and the code that the scripted workers write.
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { ROOT } from '../tools/paths.mjs';

function filesIn(name, prefix = '') {
  const folder = join(ROOT, 'demo', name);
  const paths = readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
  return Object.fromEntries(
    paths.map((path) => [prefix + path.replaceAll(sep, '/'), readFileSync(join(folder, path), 'utf8')]),
  );
}

const plan = Object.entries(filesIn('plan', '.brigade/'));
const promptOf =
  (id) =>
  ([path]) =>
    path.includes(`/${id}-`);
const [inWave2, isTip] = [promptOf('03'), promptOf('04')];

export const PROJECT = filesIn('project');
export const WORK = filesIn('work');
export const WAVE_1 = Object.fromEntries(plan.filter((file) => !inWave2(file) && !isTip(file)));
export const WAVE_2 = Object.fromEntries(plan.filter(inWave2));
/** The piece that a change of the goal adds. */
export const TIP = Object.fromEntries(plan.filter(isTip));
