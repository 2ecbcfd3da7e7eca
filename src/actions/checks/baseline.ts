// Before any work: pins the project checks, runs them, and finds out whether a worktree behaves like the checkout.
import { isDeepStrictEqual } from 'node:util';
import { failsAsBefore, passed } from '../../guards/check-failures';
import { isRefusedCheck, proposeChecks } from '../../guards/project/checks';
import { ANY_JOB, type Baseline, type CheckRun } from '../../model/events';
import { tasksOf, worksOnFiles } from '../../model/queries';
import { messageOf } from '../../model/refusal';
import { isLive } from '../../model/run';
import { listed, oneLine } from '../../model/display/format';
import { headTree } from '../../io/git/commit';
import { appendEvents } from '../../io/store/journal';
import { keep } from '../../io/git/retain-trees';
import { withMutex } from '../../io/store/mutex';
import { procOf } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import { projectBriefing } from '../../text/check-briefings';
import { projectChecksOf } from '../../state/history/check-history';
import { keepEvidence, runCheck, withoutRecord } from './run-check';
import { saveLocalFiles, withFreshCheckout } from '../worktrees/check-copies';
import { exclusive } from '../lock/job-lock';
import { jobChange } from '../changes/job-diff';
import { findLocalFiles } from '../worktrees/untracked-files';
import { snapshotOf } from '../base/task-folder';
import { projectFilesAt, setupCommand, wayToTop } from '../base/project-files';
import { refuseBrokenConfig } from '../base/refusals';
import { runCommand, type Runner, Stopped, type Where } from '../base/run-command';
import { type Desk, deskAt, type View } from '../base/job-view';

type ProjectChecks = Pick<Baseline, 'declared' | 'refused'> & { commands: string[] };

/** `config.json` decides, then the plan, then the manifests. A proposal stands once it is pinned. */
export function projectChecksFor(view: View, newJob = false): ProjectChecks {
  const pinned = newJob ? null : view.history.baseline;
  const declared = view.config.projectChecks ?? (newJob ? null : view.job.projectChecks);
  if (pinned && isDeepStrictEqual(declared, pinned.declared))
    return { declared, commands: projectChecksOf(view.history), refused: pinned.refused };
  const files = projectFilesAt(view.root);
  const all = [...new Set(declared ?? proposeChecks(files, wayToTop(view)))];
  const refused = all.filter((check) => isRefusedCheck(files, check));
  return { declared, refused, commands: all.filter((check) => !refused.includes(check)) };
}

export interface BaselineRequest {
  /** Tries a worktree even where there is no project check, as before a piece gets one. */
  probe?: boolean;
  /** A run is starting, or has just been planned. It also tries again what made worktrees fail. */
  forRun?: boolean;
  stop?: AbortSignal;
}

/** Does nothing where the baseline stands. It is slow, so call it outside the journal's mutex. */
export async function ensureBaseline(workspace: Workspace, request: BaselineRequest): Promise<void> {
  const first = deskAt(workspace);
  if (!request.forRun && stands(first, request)) return;
  await withMutex(first.repo.state, 'baseline', async () => {
    const { desk, tree } = await exclusive(workspace, async (desk) => ({
      desk,
      tree: await treeBeforeJob(desk),
    }));
    if (!request.forRun && stands(desk, request)) return;
    refuseBrokenConfig(desk);
    // Until it is planned, a job has no name.
    const job = desk.history.brief?.pending ? ANY_JOB : desk.history.job;
    appendEvents(desk.repo.state, job, { type: 'baseline-checking', proc: procOf(process.pid) });
    try {
      appendEvents(desk.repo.state, job, {
        type: 'baseline',
        baseline: await takeBaseline(desk, tree, request),
      });
    } catch (error) {
      appendEvents(desk.repo.state, job, { type: 'baseline-checking', proc: null });
      throw error;
    }
  });
}

function stands(desk: Desk, { probe }: BaselineRequest): boolean {
  const { baseline } = desk.history;
  if (!baseline || (probe && !baseline.probed)) return false;
  // A change to the list may be a worker's, so it counts only when a person acts and nothing has strayed.
  if (isLive(desk.state.run) || tasksOf(desk.state).some(({ strays }) => strays.length > 0)) return true;
  const setupMended = baseline.setupFails && baseline.setup !== setupCommand(desk);
  return !setupMended && isDeepStrictEqual(projectChecksFor(desk).declared, baseline.declared);
}

async function treeBeforeJob(desk: Desk): Promise<string> {
  const { baseline, brief, tasks } = desk.history;
  const [first] = [...tasks]
    .filter(([id, { sessions }]) => (id === 'plan' ? brief?.pending : sessions.some(worksOnFiles)))
    .map(([, task]) => task)
    .sort((a, b) => a.pinnedAt - b.pinnedAt);
  const pinned = desk.job.kind === 'unsplit' ? null : first?.pinnedTree;
  const tree = baseline?.tree ?? pinned ?? (await jobChange(desk, headTree)).before;
  await keep(desk.repo, tree);
  return tree;
}

async function takeBaseline(desk: Desk, tree: string, request: BaselineRequest): Promise<Baseline> {
  const { declared, refused, commands } = projectChecksFor(desk);
  const setup = setupCommand(desk);
  const last = desk.history.baseline;
  if (!last) await saveLocalFiles(desk);
  const holds = last?.probed && !last.noWorktrees && last.setup === setup;
  const known = new Map(holds ? last.runs.map((run) => [run.command, run]) : []);
  const blank = { setupFails: false, noWorktrees: null, copied: [], lacking: [], probed: false };
  const baseline = { ...(holds ? last : blank), tree, declared, refused, setup };
  const todo = commands.filter((command) => !known.has(command));
  const needsProbe = !holds && request.probe;
  const runner = { task: 'baseline', timeoutSeconds: desk.config.checkTimeoutSeconds, stop: request.stop };
  const probed = todo.length > 0 || needsProbe ? await tryWorktree(desk, tree, todo, runner) : { runs: [] };
  for (const run of probed.runs) known.set(run.command, run);
  return { ...baseline, ...probed, runs: commands.flatMap((command) => known.get(command) ?? []) };
}

/** Runs setup and the checks in a fresh checkout, which is made just as a piece's worktree is. */
async function tryWorktree(
  desk: Desk,
  tree: string,
  commands: string[],
  runner: Runner,
): Promise<Partial<Baseline> & { runs: CheckRun[] }> {
  const runs: CheckRun[] = [];
  const found = await withFreshCheckout(
    desk,
    runner,
    { tree, triesSetup: true },
    async ({ where, setup, local }) => {
      for (const command of commands) runs.push(await baselineOf(desk, tree, command, where));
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
    if (error instanceof Stopped) throw error;
    return { noWorktrees: `No worktree can be made here: ${oneLine(messageOf(error), 300)}` };
  });
  for (const command of commands.slice(runs.length)) runs.push(await inCheckout(desk, command, runner));
  keepEvidence(
    desk,
    await withoutRecord(desk, tree),
    runs.filter((run) => !run.inCheckout),
    true,
  );
  return { ...found, runs, probed: true };
}

const inCheckout = async (desk: Desk, command: string, runner: Runner): Promise<CheckRun> => ({
  ...(await runCommand(desk, command, { ...runner, tree: desk.repo })),
  inCheckout: true,
});

/** Only a check that fails in the worktree runs in the user's checkout, to tell whose fault that is. */
async function baselineOf(desk: Desk, tree: string, command: string, where: Where): Promise<CheckRun> {
  const there = await runCheck(desk, command, where, tree);
  if (passed(there) || there.timedOut) return there;
  const here = await inCheckout(desk, command, where);
  const failsLess =
    Boolean(here.failures?.length) && failsAsBefore(here, there) && !failsAsBefore(there, here);
  if (!passed(here) && !failsLess) return there;
  const now = (await snapshotOf(desk, desk.repo)).tree;
  if ((await withoutRecord(desk, now)) === (await withoutRecord(desk, tree))) return here;
  // The job has begun, so its work may be what makes the difference.
  const withWork = await withFreshCheckout(desk, where, { tree: now, triesSetup: true }, (fresh) =>
    runCommand(desk, command, fresh.where),
  );
  return passed(withWork) || failsAsBefore(withWork, here) ? there : here;
}

/** What the planner is told of the project checks and of worktrees. It runs no command of the project's. */
export async function briefingOnProject(desk: Desk): Promise<string> {
  const { baseline, red } = desk.history;
  const local = baseline?.probed
    ? baseline
    : await findLocalFiles(desk, desk.repo.top, (await snapshotOf(desk, desk.repo)).tree);
  return projectBriefing({
    ...local,
    checks: projectChecksFor(desk).commands,
    red,
    setup: setupCommand(desk),
    worktrees: desk.state.worktrees,
    isFirstPlan: desk.history.brief?.pending ?? false,
  });
}
