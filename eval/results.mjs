// Keeps trials on disk, one file each. A file's name has a digest of all that its result depends on, so a trial
// from another set-up is neither reused nor reported.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { ARMS } from './arms/index.mjs';
import { UsageError } from './errors.mjs';
import { digestOf } from './files.mjs';

const save = (file, value) => writeFileAtomic.sync(file, `${JSON.stringify(value, null, 2)}\n`);

function load(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (error) {
    throw new UsageError(`${file} cannot be read: ${error.message}. Delete it to go on without it.`);
  }
}

/** The trials in the order in which they run. The arms take turns to go first, since that one meets a cold cache. */
export function listTrials(tasks, { arms, repeats }, setup) {
  // The model is in the fingerprint of the arms that use it.
  const shared = { ...setup, model: undefined };
  const armDigests = Object.fromEntries(
    arms.map((arm) => [arm, digestOf([shared, ARMS[arm].fingerprint(setup)])]),
  );
  const taskDigests = new Map(tasks.map((task) => [task, digestOf(task)]));
  return Array.from({ length: repeats }, (_, round) =>
    tasks.flatMap((task) =>
      arms.map((_, turn) => {
        const arm = arms[(turn + round) % arms.length];
        const digest = digestOf([taskDigests.get(task), armDigests[arm]]);
        return { task, arm, repeat: round + 1, id: `${task.name}-${arm}-${digest}-${round + 1}` };
      }),
    ),
  ).flat();
}

/** Two evals in one folder would pay for the same trials. The lock of one that was killed goes stale in seconds. */
async function lock(folder) {
  const retries = { retries: 8, factor: 1, minTimeout: 1000 };
  try {
    mkdirSync(join(folder, 'uncounted'), { recursive: true });
    await lockfile.lock(folder, {
      lockfilePath: join(folder, 'lock'),
      stale: 6000,
      retries,
      onCompromised() {},
    });
  } catch (error) {
    throw new UsageError(
      error.code === 'ELOCKED'
        ? `Another eval is using ${folder}.`
        : `${folder} cannot hold results: ${error.message}`,
    );
  }
}

/** Holds the folder until this process exits. */
export async function openResults(folder, setup) {
  await lock(folder);
  const uncounted = join(folder, 'uncounted');
  const fileOf = ({ id }) => join(folder, `${id}.json`);
  return {
    finished: (trial) => (existsSync(fileOf(trial)) ? load(fileOf(trial)) : null),
    uncounted: (trial) =>
      readdirSync(uncounted)
        .filter((name) => name.startsWith(`${trial.id}.`) && name.endsWith('.json'))
        .map((name) => load(join(uncounted, name))),
    /** Notes the attempt as uncounted until it finishes, so that even a kill leaves a trace of it. */
    begin(trial) {
      const names = { task: trial.task.name, arm: trial.arm, repeat: trial.repeat };
      const attempt = join(uncounted, `${trial.id}.${randomUUID()}.json`);
      const interrupt = (reason, cost) => save(attempt, { ...names, reason, cost });
      interrupt('The eval ended in the middle of it.', null);
      return {
        interrupt,
        finish(result) {
          save(fileOf(trial), { ...names, ...result, setup });
          rmSync(attempt);
        },
      };
    },
    saveReport: (report) => save(join(folder, 'report.json'), report),
  };
}
