// Finds out what a failure of the checks so far comes from, by running the failing ones on other trees.
import { failsAsBefore, passed } from '../../guards/check-failures';
import type { CheckRun, WaveFindings } from '../../model/events';
import { inRecord } from '../../model/job';
import { headTree } from '../../io/git/commit';
import { diffTrees, graft, withEntries } from '../../io/git/trees';
import { redBefore } from '../../state/derive-checks';
import { checksOf } from '../../text/prompts';
import { withoutRecord } from './run-check';
import { withFreshCheckout, withScratchCopy } from '../worktrees/check-copies';
import { applyChange } from '../changes/land';
import { Conflict } from '../changes/replace-files';
import { runCommand } from '../base/run-command';
import type { Subject, Suite } from './run-all-checks';
import { type Desk, historyOf } from '../base/job-view';

/** Each suspect costs one run of the failing checks. */
const MOST_SUSPECTS = 8;
const MOST_PATHS = 200;

/**
 * The user may have broken or mended a project check since the baseline, or had uncommitted work then. So where
 * the files without the job differ from the baseline's, those decide whether a failure is the job's.
 */
export async function judgeAgainstUsersFiles(
  desk: Desk,
  suite: Suite,
  subject: Subject,
  checks: CheckRun[],
): Promise<CheckRun[]> {
  const { baseline } = desk.history;
  const own = checksOf([...desk.job.pieces, ...(desk.job.kind === 'unsplit' ? desk.job.reviews : [])]);
  const before = ({ command }: CheckRun): CheckRun | undefined =>
    baseline?.runs.find((run) => run.command === command && !run.inCheckout && !run.timedOut);
  const failing = checks.filter((run) => !passed(run) && !own.includes(run.command) && before(run));
  if (!baseline || failing.length === 0) return checks;
  const withoutJob = await graft(desk.repo, subject.tree, suite.job.before, (path) =>
    subject.changed.has(path),
  );
  const isAsBefore = (await withoutRecord(desk, withoutJob)) === (await withoutRecord(desk, baseline.tree));
  const without = isAsBefore
    ? failing.flatMap((run) => (run.alreadyRed && before(run)) || [])
    : await runOn(
        desk,
        suite,
        withoutJob,
        failing.map(({ command }) => command),
      );
  return checks.map((run) => {
    const other = failing.includes(run) && without.find(({ command }) => command === run.command);
    return other ? { ...run, alreadyRed: failsAsBefore(run, other) } : run;
  });
}

/** The landed work without the user's uncommitted edits to other files. Null where there are none. */
export async function withoutUsersEdits({ repo }: Desk, subject: Subject): Promise<Subject | null> {
  const theirs = (await diffTrees(repo, subject.tree, await headTree(repo))).filter(
    ({ path, kind }) => kind !== 'deleted' && !inRecord(path) && !subject.changed.has(path),
  );
  return theirs.length > 0 ? { ...subject, tree: await withEntries(repo, subject.tree, theirs) } : null;
}

/** `suspects` are the tasks whose work has landed since the checks last passed. */
export async function causesOfFailure(
  desk: Desk,
  suite: Suite,
  { tree, landed, ignored, uncommitted }: Subject,
  failing: string[],
  suspects: string[],
): Promise<Partial<WaveFindings>> {
  const isFine = (run: CheckRun): boolean => {
    const red = redBefore(desk, run.command);
    return passed(run) || (red !== undefined && failsAsBefore(run, red));
  };
  const mends = async (other: string): Promise<boolean> =>
    (await runOn(desk, suite, other, failing)).some(isFine);
  if (uncommitted.length > 0 && (await runOn(desk, suite, landed, failing)).some(passed))
    return { uncommitted: uncommitted.slice(0, MOST_PATHS) };
  if (ignored.length > 0 && (await runInTwin(desk, suite, failing)).some(isFine))
    return { ignored: ignored.slice(0, MOST_PATHS) };
  const culprits: string[] = [];
  for (const id of suspects.slice(0, MOST_SUSPECTS)) {
    const without = await withoutWorkOf(desk, id, tree);
    if (without && (await mends(without))) culprits.push(id);
  }
  return { culprits };
}

/** The results of `wanted` on another tree. A check that builds runs too, since these may need its output. */
async function runOn(
  desk: Desk,
  { commands, runner }: Suite,
  tree: string,
  wanted: string[],
): Promise<CheckRun[]> {
  const isBuild = (command: string): boolean => /\b(build|compile|generate)\b/.test(command);
  const runs: CheckRun[] = [];
  await withFreshCheckout(desk, runner, { tree }, async ({ where, setup }) => {
    if (setup) runs.push(setup);
    for (const command of runs.every(passed) ? commands : [])
      if (wanted.includes(command) || isBuild(command)) runs.push(await runCommand(desk, command, where));
  }).catch((error: unknown) => {
    if (!desk.history.baseline?.noWorktrees || runner.stop?.aborted) throw error;
  });
  return runs.filter(({ command }) => wanted.includes(command));
}

/** In a twin of the checkout, which has the job's ignored files too. */
function runInTwin(desk: Desk, { runner, job }: Suite, commands: string[]): Promise<CheckRun[]> {
  return withScratchCopy(desk, { ...runner, tree: desk.repo }, job.after, async (copy) => {
    const [where, runs] = [await copy.holding(job.after), [] as CheckRun[]];
    for (const command of commands) runs.push(await runCommand(desk, command, where));
    return runs;
  });
}

/** Null where later work has changed the same lines. */
async function withoutWorkOf(desk: Desk, id: string, tree: string): Promise<string | null> {
  const { change } = historyOf(desk, id);
  if (!change) return null;
  try {
    return (await applyChange(desk, { before: change.after, after: change.before }, tree)).tree;
  } catch (error) {
    if (error instanceof Conflict) return null;
    throw error;
  }
}
