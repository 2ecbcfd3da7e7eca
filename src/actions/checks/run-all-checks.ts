// Runs all checks so far on the landed work, or on the final commit, in a fresh checkout.
import { posix } from 'node:path';
import { passed } from '../../guards/check-failures';
import { bringsDependencies } from '../../guards/lock-files';
import { taskHistory } from '../../history/job-history';
import { ignoredAmong } from '../../io/git/commit';
import { resolveRevision } from '../../io/git/run-git';
import { diffTrees, withPathsFrom } from '../../io/git/trees';
import { listed } from '../../model/display/format';
import type { Change, CheckRun } from '../../model/events';
import { inRecord } from '../../model/job';
import { isBlockingFailure, piecesOf } from '../../model/queries';
import { redBefore } from '../../state/derive-checks';
import type { RepoJobView } from '../base/job-view';
import type { Runner } from '../base/run-command';
import { type FreshCheckout, withFreshCheckout } from '../worktrees/check-copies';
import { evidenceFor, keepEvidence, runCheck, withoutRecord } from './run-check';

export interface Suite {
  commands: string[];
  /** The checkout's snapshot, and all that the job has changed in it. */
  job: Change;
  /** For the final proof: the commit to check in place of the snapshot. */
  commit?: string;
  /** A person has asked, perhaps after mending the machine, so earlier results are not reused. */
  afresh: boolean;
  runner: Runner;
}

/** The files that a suite checks, and how they differ from the checkout's. */
export interface CheckedFiles {
  tree: string;
  /** The checkout's snapshot without what no commit can hold. For a wave, that is `tree`. */
  landed: string;
  /** The paths that the job has changed. */
  changed: Set<string>;
  ignored: string[];
  uncommitted: string[];
}

export async function checkedFilesOf(
  { repo, history }: RepoJobView,
  { job, commit }: Suite,
): Promise<CheckedFiles> {
  const entries = await diffTrees(repo, job.before, job.after);
  const made = [
    ...entries.filter(({ kind }) => kind === 'added').map(({ path }) => path),
    ...[...history.tasks.values()].flatMap(({ madeIgnored }) => madeIgnored),
  ];
  const ignored = await ignoredAmong(repo, [...new Set(made)]);
  const landed = await withPathsFrom(repo, job.after, job.before, (path) => ignored.includes(path));
  const tree = (commit && (await resolveRevision(repo.top, `${commit}^{tree}`))) || landed;
  const changed = new Set(entries.map(({ path }) => path));
  // An untracked file of the user's is given to the fresh checkout, so it makes no difference.
  const uncommitted = (await diffTrees(repo, tree, landed))
    .filter(({ path, kind }) => !inRecord(path) && (kind !== 'added' || changed.has(path)))
    .map(({ path }) => path);
  return { tree, landed, changed, ignored, uncommitted };
}

const BUILD_OUTPUT = /(^|\/)(dist|build|out|target|tmp)\/|\.(log|map|o|so|class)$/;

/** Runs the suite. Returns one result for each command, or only setup's result if that fails. */
export async function runSuite(view: RepoJobView, suite: Suite, subject: CheckedFiles): Promise<CheckRun[]> {
  const { commands, commit, afresh, runner, job } = suite;
  const [code, checkoutCode] = await Promise.all([
    withoutRecord(view, subject.tree),
    withoutRecord(view, job.after),
  ]);
  const results = new Map<string, CheckRun>();
  for (const command of afresh ? [] : commands) {
    const known = commit ? evidenceFor(view, code, command, true) : evidenceFor(view, checkoutCode, command);
    if (known && (passed(known) || redBefore(view, command))) results.set(command, known);
  }
  // A pass in the checkout says nothing of a commit that lacks some of the job's work.
  const lacksSource = commit && subject.ignored.some((path) => !BUILD_OUTPUT.test(path));
  const checkoutCounts = !lacksSource && !subject.uncommitted.some((path) => subject.changed.has(path));
  const onlyLocal = (command: string): boolean =>
    checkoutCounts &&
    Boolean(view.history.baseline?.runs.some((run) => run.command === command && run.inCheckout));
  const due = commands.filter((command) => !onlyLocal(command));

  let withheld: string[] = [];
  if (due.some((command) => !results.has(command))) {
    const failedSetup = await withFreshCheckout(
      view,
      runner,
      { tree: subject.tree, commit },
      async (fresh) => {
        withheld = fresh.withheld;
        const failure = setupFailure(fresh, subject);
        if (!failure) keepEvidence(view, code, await runDue(view, fresh, subject.tree, due, results), true);
        return failure;
      },
    ).catch((error: unknown) => {
      // The baseline has already found that no worktree can be made.
      if (!view.history.baseline?.noWorktrees || runner.stop?.aborted) throw error;
      return null;
    });
    if (failedSetup) return [failedSetup];
  }
  for (const command of commands) {
    const known = results.get(command);
    if (
      known &&
      !(isBlockingFailure(known) && checkoutCounts && mayNeedCheckout(view, suite, known, withheld))
    )
      continue;
    const run =
      (afresh ? undefined : evidenceFor(view, checkoutCode, command)) ??
      (await runCheck(view, command, { ...runner, tree: view.repo }, job.after, redBefore(view, command)));
    keepEvidence(view, checkoutCode, [run], false);
    if (!known || !isBlockingFailure(run)) results.set(command, { ...run, inCheckout: true });
  }
  return commands.flatMap((command) => results.get(command) ?? []);
}

function setupFailure({ setup, staleLocks }: FreshCheckout, { changed }: CheckedFiles): CheckRun | null {
  if (!setup || !passed(setup)) return setup;
  if (staleLocks.length === 0 || ![...changed].some(bringsDependencies)) return null;
  return { ...setup, exit: 1, output: `Setup had to change ${listed(staleLocks)}, so that is out of date.` };
}

/** Runs the due checks that `results` lacks and adds them to it. Returns the new results. */
async function runDue(
  view: RepoJobView,
  { where }: FreshCheckout,
  tree: string,
  due: string[],
  results: Map<string, CheckRun>,
): Promise<CheckRun[]> {
  const ran = new Map<string, CheckRun>();
  const runAll = async (commands: string[]): Promise<void> => {
    for (const command of commands)
      ran.set(command, await runCheck(view, command, where, tree, redBefore(view, command)));
  };
  await runAll(due.filter((command) => !results.has(command)));
  // A failing check may need build output from one that was skipped, so rerun all checks up to it.
  const lastFailing = [...ran.values()].findLast(isBlockingFailure);
  const upToIt = due.slice(0, due.indexOf(lastFailing?.command ?? '') + 1);
  if (upToIt.some((command) => !ran.has(command))) await runAll(upToIt);
  for (const [command, run] of ran) results.set(command, run);
  return [...ran.values()];
}

/**
 * Whether a check that failed in a fresh checkout may be retried in the user's. A piece's check may work only
 * there. The proof allows it only if worktrees are known not to work, and never when the check needs an
 * ignored file that the job made.
 */
function mayNeedCheckout(
  view: RepoJobView,
  { commit }: Suite,
  { command, output }: CheckRun,
  withheld: string[],
): boolean {
  const { baseline } = view.history;
  if (baseline?.runs.some((run) => run.command === command)) return false;
  if (commit)
    return (
      Boolean(baseline?.noWorktrees) && !withheld.some((path) => output.includes(posix.parse(path).name))
    );
  const fromWorktree = piecesOf(view.state).some(
    ({ id, checks }) => checks.includes(command) && taskHistory(view, id).landed,
  );
  return !fromWorktree;
}
