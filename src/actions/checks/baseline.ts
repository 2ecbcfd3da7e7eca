// Takes the baseline before any work: pins the project checks, runs them, and tests whether worktrees work.
import { isDeepStrictEqual } from 'node:util';
import { failsAsBefore, passed } from '../../guards/check-failures';
import { isRefusedCheck, proposeChecks } from '../../guards/project/checks';
import { projectChecksOf } from '../../history/check-history';
import { headTree } from '../../io/git/commit';
import { retainTrees } from '../../io/git/retain-trees';
import { changeJobFolder } from '../../io/store/job-folders';
import { appendEvents } from '../../io/store/journal';
import { withMutex } from '../../io/store/mutex';
import type { Workspace } from '../../io/workspace';
import { listed, oneLine } from '../../model/display/format';
import { ANY_JOB, type Baseline, type CheckRun } from '../../model/events';
import { configTrouble, tasksOf, worksOnFiles } from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { BASELINE, PLANNER } from '../../model/task-id';
import { projectBriefing } from '../../text/check-briefings';
import { type JobView, loadRepoJob, type RepoJobView } from '../base/job-view';
import { pathToRepoTop, projectFilesAt, setupCommand } from '../base/project-files';
import { runCommand, type RunLocation, type Runner } from '../base/run-command';
import { snapshotOf } from '../base/task-folder';
import { jobChange } from '../changes/job-diff';
import { withJobLock } from '../lock/job-lock';
import { saveLocalFiles, withFreshCheckout } from '../worktrees/check-copies';
import { checkoutToMatch, furnishJobFolder, needsUsersCheckout } from '../worktrees/furnish-job-folder';
import { findLocalFiles } from '../worktrees/untracked-files';
import { type Claim, underClaim } from './claim';
import { keepEvidence, runCheck, withoutRecord } from './run-check';

type ProjectChecks = Pick<Baseline, 'declared' | 'refused'> & { commands: string[] };

/**
 * The project checks: from `config.json`, else the plan, else proposed from the manifests. A proposal stays
 * the same once it is pinned.
 */
export function projectChecksFor(view: JobView, newJob = false): ProjectChecks {
  const pinned = newJob ? null : view.history.baseline;
  const declared = view.config.projectChecks ?? (newJob ? null : view.job.projectChecks);
  if (pinned && isDeepStrictEqual(declared, pinned.declared))
    return { declared, commands: projectChecksOf(view.history), refused: pinned.refused };
  const files = projectFilesAt(view.root);
  const all = [...new Set(declared ?? proposeChecks(files, pathToRepoTop(view)))];
  const refused = all.filter((check) => isRefusedCheck(files, check));
  return { declared, refused, commands: all.filter((check) => !refused.includes(check)) };
}

export interface BaselineRequest {
  /** Try a worktree even if there is no project check, as is needed before a piece gets one. */
  probe?: boolean;
  /** A run is starting or has just been planned. Retake the baseline, and retry worktrees if they failed. */
  forRun?: boolean;
  stop?: AbortSignal;
}

/** Takes the baseline unless it is current. This is slow, so call it outside the job's lock. */
export async function ensureBaseline(workspace: Workspace, request: BaselineRequest): Promise<void> {
  const first = loadRepoJob(workspace);
  if (!request.forRun && isBaselineCurrent(first, request)) return;
  const measure = async (claim: Claim): Promise<void> => {
    const begun = await withJobLock(workspace, async (view) => {
      if (!request.forRun && isBaselineCurrent(view, request)) return null;
      const badConfig = configTrouble(view.state);
      if (badConfig) throw new Refusal(badConfig, 'setup');
      const tree = await baselineTree(view);
      claim.take(view);
      return { view, tree };
    });
    if (!begun) return;
    const { view, tree } = begun;
    const runner = claim.runner(view.config.checkTimeoutSeconds);
    const users = checkoutToMatch(view);
    if (users) await furnishJobFolder(view, users, runner);
    const baseline = await takeBaseline(users ? loadRepoJob(view) : view, tree, request, runner);
    if (users && !needsUsersCheckout(baseline)) changeJobFolder(view.repo, { stage: 'furnished' });
    // Until it is planned, a job has no id.
    const job = view.history.brief?.pending ? ANY_JOB : view.history.job;
    await claim.withLock(() => appendEvents(view.repo.state, job, { type: 'baseline', baseline }));
  };
  await withMutex(first.repo.state, 'baseline', () => underClaim(workspace, BASELINE, request.stop, measure));
}

function isBaselineCurrent(view: RepoJobView, { probe }: BaselineRequest): boolean {
  const { baseline } = view.history;
  if (!baseline || (probe && !baseline.probed)) return false;
  // A worker may have changed the list, so a change counts only outside a run and with no strays.
  if (isLive(view.state.run) || tasksOf(view.state).some(({ strays }) => strays.length > 0)) return true;
  const setupMended = baseline.setupFails && baseline.setup !== setupCommand(view);
  return !setupMended && isDeepStrictEqual(projectChecksFor(view).declared, baseline.declared);
}

/** The files as they were before the job's first work. */
async function baselineTree(view: RepoJobView): Promise<string> {
  const { baseline, brief, tasks } = view.history;
  const [first] = [...tasks]
    .filter(([id, { sessions }]) => (id === PLANNER ? brief?.pending : sessions.some(worksOnFiles)))
    .map(([, task]) => task)
    .sort((a, b) => a.workAt - b.workAt);
  const pinned = view.job.kind === 'unsplit' ? null : first?.pinnedTree;
  const tree = baseline?.tree ?? pinned ?? (await jobChange(view, headTree)).before;
  await retainTrees(view.repo, tree);
  return tree;
}

async function takeBaseline(
  view: RepoJobView,
  tree: string,
  request: BaselineRequest,
  runner: Runner,
): Promise<Baseline> {
  const { declared, refused, commands } = projectChecksFor(view);
  const setup = setupCommand(view);
  const last = view.history.baseline;
  if (!last) await saveLocalFiles(view);
  const holds = last?.probed && !last.noWorktrees && last.setup === setup;
  const known = new Map(holds ? last.runs.map((run) => [run.command, run]) : []);
  const blank = { setupFails: false, noWorktrees: null, copied: [], lacking: [], probed: false };
  const baseline = { ...(holds ? last : blank), tree, declared, refused, setup };
  const todo = commands.filter((command) => !known.has(command));
  const needsProbe = !holds && request.probe;
  const probed = todo.length > 0 || needsProbe ? await tryWorktree(view, tree, todo, runner) : { runs: [] };
  for (const run of probed.runs) known.set(run.command, run);
  return { ...baseline, ...probed, runs: commands.flatMap((command) => known.get(command) ?? []) };
}

/** Runs setup and the checks in a fresh checkout, which is made just as a piece's worktree is. */
async function tryWorktree(
  view: RepoJobView,
  tree: string,
  commands: string[],
  runner: Runner,
): Promise<Partial<Baseline> & { runs: CheckRun[] }> {
  const runs: CheckRun[] = [];
  const found = await withFreshCheckout(
    view,
    runner,
    { tree, triesSetup: true },
    async ({ where, setup, local }) => {
      for (const command of commands) runs.push(await baselineOf(view, tree, command, where));
      const setupFails = setup !== null && !passed(setup);
      const differing = runs.filter(({ inCheckout }) => inCheckout).map(({ command }) => command);
      const noWorktrees = setupFails
        ? `Setup fails in a worktree (${setup.command}): ${oneLine(setup.output.slice(-300), 300)}`
        : differing.length > 0
          ? `\`${listed(differing)}\` works there, and fails in a worktree.`
          : null;
      return {
        setupFails,
        noWorktrees,
        copied: local.copied.slice(0, 50),
        lacking: local.lacking.slice(0, 50),
      };
    },
  ).catch((error: unknown) => {
    if (runner.stop?.aborted) throw error;
    return { noWorktrees: `No worktree can be made here: ${oneLine(messageOf(error), 300)}` };
  });
  for (const command of commands.slice(runs.length)) runs.push(await inCheckout(view, command, runner));
  keepEvidence(
    view,
    await withoutRecord(view, tree),
    runs.filter((run) => !run.inCheckout),
    true,
  );
  return { ...found, runs, probed: true };
}

const inCheckout = async (view: RepoJobView, command: string, runner: Runner): Promise<CheckRun> => ({
  ...(await runCommand(view, command, { ...runner, tree: (checkoutToMatch(view) ?? view).repo })),
  inCheckout: true,
});

/** Runs a check in the worktree. If it fails, runs it in the checkout too, to compare the results. */
async function baselineOf(
  view: RepoJobView,
  tree: string,
  command: string,
  where: RunLocation,
): Promise<CheckRun> {
  const there = await runCheck(view, command, where, tree);
  if (passed(there) || there.timedOut) return there;
  const here = await inCheckout(view, command, where);
  const failsLess =
    Boolean(here.failures?.length) && failsAsBefore(here, there) && !failsAsBefore(there, here);
  if (!passed(here) && !failsLess) return there;
  const checkout = checkoutToMatch(view) ?? view;
  const now = (await snapshotOf(checkout, checkout.repo)).tree;
  if ((await withoutRecord(view, now)) === (await withoutRecord(view, tree))) return here;
  // The job's work, or the user's, may be what makes the difference.
  const withWork = await withFreshCheckout(view, where, { tree: now, triesSetup: true }, (fresh) =>
    runCommand(view, command, fresh.where),
  );
  return passed(withWork) || failsAsBefore(withWork, here) ? there : here;
}

/** What the planner is told about the project checks and worktrees. None of the project's commands is run. */
export async function briefingOnProject(view: RepoJobView): Promise<string> {
  const { baseline, red } = view.history;
  const local = baseline?.probed
    ? baseline
    : await findLocalFiles(view, view.repo.top, (await snapshotOf(view, view.repo)).tree);
  return projectBriefing({
    ...local,
    checks: projectChecksFor(view).commands,
    red,
    setup: setupCommand(view),
    worktrees: view.state.worktrees,
    isFirstPlan: view.history.brief?.pending ?? false,
  });
}
