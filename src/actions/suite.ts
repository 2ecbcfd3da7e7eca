// Runs all checks so far on a tree, in a fresh checkout, and finds out what a failure comes from.
import { passed } from '../guards/checks';
import { bringsDependencies } from '../guards/locks';
import type { Change, CheckRun, WaveFindings } from '../model/events';
import { inRecord } from '../model/job';
import { blocks, piecesOf } from '../model/queries';
import { isUnderWay } from '../model/state';
import { listed } from '../model/words';
import { headTree, ignoredAmong } from '../repo/commit';
import { diffTrees, graft, pathsBetween } from '../repo/trees';
import { checksOf } from '../run/prompts';
import { evidenceFor, failsAsBefore, keepEvidence, runCheck, withoutRecord } from './checks';
import { withFreshCheckout, withScratchCopy } from './copies';
import { applyChange } from './land';
import { Conflict } from './replace';
import { runCommand, type Runner } from './run-command';
import { type Desk, historyOf } from './view';

export interface Suite {
  commands: string[];
  /** The checkout's snapshot, and all that the job has changed in it. */
  job: Change;
  /** For the final proof: the commit to check in place of the snapshot. */
  commit?: string;
  /** The tasks whose work has landed since the checks last passed. */
  suspects: string[];
  /** A person has asked, perhaps after mending the machine, so earlier results are not reused. */
  afresh: boolean;
  runner: Runner;
}

type Causes = Pick<WaveFindings, 'culprits' | 'ignored' | 'uncommitted'>;

/** Each suspect costs one run of the failing checks. */
const MOST_SUSPECTS = 8;

/** A project check is excused for what was wrong before the job. One that is also a piece's own is not. */
export function redBefore(desk: Desk, command: string): CheckRun | undefined {
  const begun = piecesOf(desk.state).filter(({ status }) => isUnderWay(status));
  const own = checksOf(desk.job.kind === 'unsplit' ? desk.job.reviews : begun);
  return own.includes(command) ? undefined : desk.history.red.get(command);
}

export async function runSuite(desk: Desk, suite: Suite): Promise<{ checks: CheckRun[] } & Causes> {
  const { repo } = desk;
  const { job, commit } = suite;
  const added = (await diffTrees(repo, job.before, job.after)).filter(({ kind }) => kind === 'added');
  const ignored = [
    ...(await ignoredAmong(
      repo,
      added.map(({ path }) => path),
    )),
    ...(await ignoredAmong(
      repo,
      [...desk.history.tasks.values()].flatMap(({ madeIgnored }) => madeIgnored),
    )),
  ];
  const landed = await graft(repo, job.after, job.before, (path) => ignored.includes(path));
  const tree = commit ? await headTree(repo) : landed;
  const differing = (await diffTrees(repo, tree, landed)).filter(({ path }) => !inRecord(path));
  const jobs = new Set(await pathsBetween(repo, job.before, job.after));
  const uncommitted = differing
    .filter(({ path, kind }) => kind !== 'added' || jobs.has(path))
    .map(({ path }) => path);

  let checks = await resultsOn(desk, suite, tree, {
    // A pass in the checkout says nothing of this tree if the job has left more there.
    checkoutCounts: !commit || (ignored.length === 0 && !uncommitted.some((path) => jobs.has(path))),
    locksMatter: [...jobs].some(bringsDependencies),
  });
  const causes: Causes = { culprits: [], ignored: [], uncommitted: [] };
  if (!checks.some(blocks)) return { checks, ...causes };

  const withoutJob = await graft(repo, tree, job.before, (path) => jobs.has(path));
  checks = await excuseUsersFailures(desk, suite, withoutJob, checks);
  const failing = checks.filter(blocks).map(({ command }) => command);
  if (failing.length === 0) return { checks, ...causes };
  const passesOn = async (other: string): Promise<boolean> =>
    (await plainRuns(desk, suite, other, failing)).some(
      (run) => passed(run) || failsAsBefore(run, redBefore(desk, run.command) ?? { ...run, exit: 0 }),
    );
  if (uncommitted.length > 0 && (await passesOn(landed))) return { checks, ...causes, uncommitted };
  if (ignored.length > 0 && (await passesWithLocalFiles(desk, suite, failing)))
    return { checks, ...causes, ignored: [...new Set(ignored)].slice(0, 200) };
  for (const id of suite.suspects.slice(0, MOST_SUSPECTS)) {
    const without = await withoutWorkOf(desk, id, tree);
    if (without && (await passesOn(without))) causes.culprits.push(id);
  }
  return { checks, ...causes };
}

/** Whether one of the commands passes in a twin of the checkout, which has the job's ignored files too. */
function passesWithLocalFiles(desk: Desk, { runner, job }: Suite, commands: string[]): Promise<boolean> {
  return withScratchCopy(desk, { ...runner, tree: desk.repo }, job.after, async (copy) => {
    const where = await copy.holding(job.after);
    for (const command of commands) if (passed(await runCommand(desk, command, where))) return true;
    return false;
  });
}

async function resultsOn(
  desk: Desk,
  { commands, commit, afresh, runner, job }: Suite,
  tree: string,
  rules: { checkoutCounts: boolean; locksMatter: boolean },
): Promise<CheckRun[]> {
  const { baseline } = desk.history;
  const code = await withoutRecord(desk, tree);
  const checkoutCode = await withoutRecord(desk, job.after);
  const results = new Map<string, CheckRun>();
  for (const command of afresh ? [] : commands) {
    const known = commit ? evidenceFor(desk, code, command, true) : evidenceFor(desk, checkoutCode, command);
    if (known && (passed(known) || redBefore(desk, command))) results.set(command, known);
  }
  const onlyLocal = (command: string): boolean =>
    rules.checkoutCounts && Boolean(baseline?.runs.some((run) => run.command === command && run.inCheckout));
  const due = commands.filter((command) => !onlyLocal(command));
  const todo = due.filter((command) => !results.has(command));
  const mayFallBack = !desk.state.worktrees && rules.checkoutCounts;

  if (todo.length > 0) {
    const target = { tree, commit, withSetup: !baseline?.setupFails };
    const failedSetup = await withFreshCheckout(
      desk,
      runner,
      target,
      async ({ where, setup, staleLocks }) => {
        if (setup && !passed(setup)) return setup;
        if (setup && rules.locksMatter && staleLocks.length > 0)
          return {
            ...setup,
            exit: 1,
            output: `Setup had to change ${listed(staleLocks)}, so that is out of date.`,
          };
        const runAll = async (some: string[]): Promise<void> => {
          for (const command of some)
            results.set(command, await runCheck(desk, command, where, tree, redBefore(desk, command)));
        };
        await runAll(todo);
        // A check may need what a reused one would have built, so those run after all.
        const lastFailing = due.findLastIndex((command) => blocks(results.get(command) as CheckRun));
        const again = due.slice(0, lastFailing + 1);
        if (again.some((command) => !todo.includes(command))) await runAll(again);
        keepEvidence(
          desk,
          code,
          todo.flatMap((command) => results.get(command) ?? []),
          true,
        );
        return null;
      },
    ).catch((error: unknown) => {
      if (!mayFallBack || runner.stop?.aborted) throw error;
      return null;
    });
    if (failedSetup) return [failedSetup];
  }
  for (const command of commands) {
    const known = results.get(command);
    const isProjectCheck = baseline?.runs.some((run) => run.command === command && !run.inCheckout);
    if (known && (!blocks(known) || !mayFallBack || isProjectCheck)) continue;
    const reused = afresh ? undefined : evidenceFor(desk, checkoutCode, command);
    const run =
      reused ??
      (await runCheck(desk, command, { ...runner, tree: desk.repo }, job.after, redBefore(desk, command)));
    keepEvidence(desk, checkoutCode, [run], false);
    results.set(command, { ...run, inCheckout: true });
  }
  return commands.flatMap((command) => results.get(command) ?? []);
}

/** The user may have broken a project check since the job began. Then it fails without the job's work too. */
async function excuseUsersFailures(
  desk: Desk,
  suite: Suite,
  withoutJob: string,
  checks: CheckRun[],
): Promise<CheckRun[]> {
  const { baseline } = desk.history;
  const own = checksOf([...desk.job.pieces, ...(desk.job.kind === 'unsplit' ? desk.job.reviews : [])]);
  const wasGreen = ({ command, inCheckout }: CheckRun): boolean =>
    !inCheckout &&
    !own.includes(command) &&
    Boolean(baseline?.runs.some((run) => run.command === command && passed(run)));
  const commands = checks.filter((run) => blocks(run) && wasGreen(run)).map(({ command }) => command);
  if (!baseline || commands.length === 0) return checks;
  if ((await withoutRecord(desk, withoutJob)) === (await withoutRecord(desk, baseline.tree))) return checks;
  const without = await plainRuns(desk, suite, withoutJob, commands);
  const isExcused = (run: CheckRun): boolean =>
    without.some((other) => other.command === run.command && failsAsBefore(run, other));
  return checks.map((run) => (blocks(run) && isExcused(run) ? { ...run, alreadyRed: true } : run));
}

/** The results of `wanted` on another tree. A check that builds runs too, since these may need its output. */
function plainRuns(
  desk: Desk,
  { commands, runner }: Suite,
  tree: string,
  wanted: string[],
): Promise<CheckRun[]> {
  const target = { tree, withSetup: !desk.history.baseline?.setupFails };
  const isBuild = (command: string): boolean => /\b(build|compile|generate)\b/.test(command);
  return withFreshCheckout(desk, runner, target, async ({ where, setup }) => {
    const runs = setup ? [setup] : [];
    if (setup && !passed(setup)) return runs;
    for (const command of commands.filter((each) => wanted.includes(each) || isBuild(each)))
      runs.push(await runCommand(desk, command, where));
    return runs;
  }).then(
    (runs) => runs.filter(({ command }) => wanted.includes(command)),
    (error: unknown) => {
      if (desk.state.worktrees || runner.stop?.aborted) throw error;
      return [];
    },
  );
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
