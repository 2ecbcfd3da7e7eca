// Finds the cause of failing wave checks, by running them on other trees.
import { failsAsBefore, passed } from '../../guards/check-failures';
import { taskHistory } from '../../history/job-history';
import { headTree } from '../../io/git/commit';
import { diffTrees, withEntries, withPathsFrom } from '../../io/git/trees';
import type { CheckRun, WaveFindings } from '../../model/events';
import { inRecord } from '../../model/job';
import { checksOf } from '../../model/queries';
import type { TaskId } from '../../model/task-id';
import { redBefore } from '../../state/derive-checks';
import type { RepoJobView } from '../base/job-view';
import { runCommand } from '../base/run-command';
import { applyChange } from '../changes/land';
import { Conflict } from '../changes/replace-files';
import { withFreshCheckout, withScratchCopy } from '../worktrees/check-copies';
import type { CheckedFiles, Suite } from './run-all-checks';
import { withoutRecord } from './run-check';

/** Each suspect costs one run of the failing checks. */
const MOST_SUSPECTS = 8;
const MOST_PATHS = 200;

/**
 * Marks failing project checks `alreadyRed` if they fail the same way without the job's work. The baseline
 * alone cannot tell, since the user's own files may have changed after it was taken.
 */
export async function judgeAgainstUsersFiles(
  view: RepoJobView,
  suite: Suite,
  subject: CheckedFiles,
  checks: CheckRun[],
): Promise<CheckRun[]> {
  const { baseline } = view.history;
  const own = checksOf([...view.job.pieces, ...(view.job.kind === 'unsplit' ? view.job.reviews : [])]);
  const before = ({ command }: CheckRun): CheckRun | undefined =>
    baseline?.runs.find((run) => run.command === command && !run.inCheckout && !run.timedOut);
  const failing = checks.filter((run) => !passed(run) && !own.includes(run.command) && before(run));
  if (!baseline || failing.length === 0) return checks;
  const withoutJob = await withPathsFrom(view.repo, subject.tree, suite.job.before, (path) =>
    subject.changed.has(path),
  );
  const isAsBefore = (await withoutRecord(view, withoutJob)) === (await withoutRecord(view, baseline.tree));
  const without = isAsBefore
    ? failing.flatMap((run) => (run.alreadyRed && before(run)) || [])
    : await runOn(
        view,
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
export async function withoutUsersEdits(
  { repo }: RepoJobView,
  subject: CheckedFiles,
): Promise<CheckedFiles | null> {
  const theirs = (await diffTrees(repo, subject.tree, await headTree(repo))).filter(
    ({ path, kind }) => kind !== 'deleted' && !inRecord(path) && !subject.changed.has(path),
  );
  return theirs.length > 0 ? { ...subject, tree: await withEntries(repo, subject.tree, theirs) } : null;
}

/** Finds what makes the checks fail: uncommitted files, ignored files, or the work of some `suspects`. */
export async function findCulprits(
  view: RepoJobView,
  suite: Suite,
  { tree, landed, ignored, uncommitted }: CheckedFiles,
  failing: string[],
  suspects: TaskId[],
): Promise<Partial<WaveFindings>> {
  const isFine = (run: CheckRun): boolean => {
    const red = redBefore(view, run.command);
    return passed(run) || (red !== undefined && failsAsBefore(run, red));
  };
  const mends = async (other: string): Promise<boolean> =>
    (await runOn(view, suite, other, failing)).some(isFine);
  if (uncommitted.length > 0 && (await runOn(view, suite, landed, failing)).some(passed))
    return { uncommitted: uncommitted.slice(0, MOST_PATHS) };
  if (ignored.length > 0 && (await runInScratchCopy(view, suite, failing)).some(isFine))
    return { ignored: ignored.slice(0, MOST_PATHS) };
  const culprits: TaskId[] = [];
  for (const id of suspects.slice(0, MOST_SUSPECTS)) {
    const without = await withoutWorkOf(view, id, tree);
    if (without && (await mends(without))) culprits.push(id);
  }
  return { culprits };
}

/** The results of `wanted` on another tree. A check that builds runs too, since these may need its output. */
async function runOn(
  view: RepoJobView,
  { commands, runner }: Suite,
  tree: string,
  wanted: string[],
): Promise<CheckRun[]> {
  const isBuild = (command: string): boolean => /\b(build|compile|generate)\b/.test(command);
  const runs: CheckRun[] = [];
  await withFreshCheckout(view, runner, { tree }, async ({ where, setup }) => {
    if (setup) runs.push(setup);
    for (const command of runs.every(passed) ? commands : [])
      if (wanted.includes(command) || isBuild(command)) runs.push(await runCommand(view, command, where));
  }).catch((error: unknown) => {
    if (!view.history.baseline?.noWorktrees || runner.stop?.aborted) throw error;
  });
  return runs.filter(({ command }) => wanted.includes(command));
}

/** Runs commands in a scratch copy of the checkout, which has the job's ignored files too. */
function runInScratchCopy(
  view: RepoJobView,
  { runner, job }: Suite,
  commands: string[],
): Promise<CheckRun[]> {
  return withScratchCopy(view, { ...runner, tree: view.repo }, job.after, async (copy) => {
    const [where, runs] = [await copy.switchTo(job.after), [] as CheckRun[]];
    for (const command of commands) runs.push(await runCommand(view, command, where));
    return runs;
  });
}

/** `tree` with the task's change taken out. Null if it has none, or later work changed the same lines. */
async function withoutWorkOf(view: RepoJobView, id: TaskId, tree: string): Promise<string | null> {
  const { change } = taskHistory(view, id);
  if (!change) return null;
  try {
    return (await applyChange(view, { before: change.after, after: change.before }, tree)).tree;
  } catch (error) {
    if (error instanceof Conflict) return null;
    throw error;
  }
}
