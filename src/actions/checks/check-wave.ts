// The checks that run on all the landed work: after each wave, and as the proof of the final commit.
import { taskHistory } from '../../history/job-history';
import { closedAt } from '../../history/task-history';
import { headCommit } from '../../io/git/head';
import { resolveRevision } from '../../io/git/run-git';
import type { Workspace } from '../../io/workspace';
import type { CheckRun, Findings, WaveFindings } from '../../model/events';
import { checksOf, isBlockingFailure, piecesOf, waveWithNumber } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { isDone, type Wave } from '../../model/state';
import { checksOfWave, fixOfWave, PROOF, type TaskId, WHOLE_JOB } from '../../model/task-id';
import { rule } from '../../rules/rulebook';
import { checksSoFar, uncheckedWave } from '../../state/derive-checks';
import { ignoreNotAllowed } from '../base/enforce';
import { journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { Stopped } from '../base/run-command';
import { jobChange } from '../changes/job-diff';
import { whenAllowed } from '../lock/job-lock';
import { closeSessions } from '../session/stop';
import { dropWorktree } from '../worktrees/task-worktree';
import { ensureBaseline } from './baseline';
import { underClaim } from './claim';
import { experimentOn } from './experiments';
import { findCulprits, judgeAgainstUsersFiles, withoutUsersEdits } from './find-culprit';
import { settleMerge, mergeFailure } from './open-merge';
import { checkedFilesOf, runSuite, type Suite } from './run-all-checks';

/** Checks a wave if its last piece has just landed. A live run does that itself, after its commits. */
export async function afterLanding(workspace: Workspace): Promise<void> {
  const { state } = loadRepoJob(workspace);
  const wave = state.waves.find(({ together }) => together === 'due');
  if (!wave || isLive(state.run) || rule(state, { verb: 'check-wave', wave: wave.number }).kind === 'refused')
    return;
  // The piece keeps its result even if these are stopped.
  await checkWave(workspace, wave.number, { reuse: true, onlyIfDue: true }).catch(
    (error: unknown) => error instanceof Stopped || ignoreNotAllowed(error),
  );
}

export interface WaveRequest {
  /** Reuse results from the same files. Off when a person asks, as they may have repaired the machine. */
  reuse?: boolean;
  onlyIfDue?: boolean;
  stop?: AbortSignal;
}

export async function checkWave(
  workspace: Workspace,
  number: number,
  request: WaveRequest = {},
): Promise<void> {
  await ensureBaseline(workspace, { stop: request.stop });
  await underClaim(workspace, checksOfWave(number), request.stop, async (claim) => {
    const begun = await whenAllowed(workspace, { verb: 'check-wave', wave: number }, async (view) => {
      const wave = waveWithNumber(view.state, number) ?? uncheckedWave(number, []);
      if (request.onlyIfDue && wave.together !== 'due') return null;
      const commands = commandsOfWave(view, number);
      await putFixAside(view, wave);
      const conflicts = number === PROOF ? await settleMerge(view, !request.reuse) : [];
      if (view.history.openMerge && conflicts.length > 0) {
        const [checks, commit] = [[mergeFailure(view, view.history.openMerge)], headCommit(view.repo)];
        journal(view, { type: 'wave-checked', wave: number, commands, commit, checks, conflicts });
        return null;
      }
      const suite: Suite = {
        commands,
        job: await jobChange(view),
        commit: (number === PROOF && (await resolveRevision(view.repo.top, 'HEAD'))) || undefined,
        afresh: !request.reuse,
        runner: claim.runner(view.config.checkTimeoutSeconds),
      };
      claim.take(view);
      return { view, wave, suite };
    });
    if (!begun) return;
    const { view, wave, suite } = begun;
    const { commands, commit } = suite;
    const found = await runWaveChecks(view, wave, suite);
    await claim.withLock(() =>
      journal(view, { type: 'wave-checked', wave: number, commands, commit, ...found }),
    );
  });
}

function commandsOfWave({ state, history, job }: RepoJobView, number: number): string[] {
  const done = piecesOf(state).filter(({ wave }) => number === PROOF || (wave ?? 0) <= number);
  const commands = checksSoFar(history, job.kind === 'unsplit' ? job.reviews : done);
  if (number !== WHOLE_JOB || commands.length > 0) return commands;
  throw new Refusal(
    "The job's review prompt names no check, and the project has none, so nothing can verify it.",
  );
}

async function runWaveChecks(
  view: RepoJobView,
  wave: Wave,
  suite: Suite,
): Promise<{ checks: CheckRun[] } & Partial<WaveFindings>> {
  const subject = await checkedFilesOf(view, suite);
  const results = await runSuite(view, suite, subject);
  // This was setup's first run, so it may have failed before the job too.
  if (!view.history.baseline?.probed && results.some(({ command }) => !suite.commands.includes(command))) {
    await ensureBaseline(view, { probe: true, stop: suite.runner.stop });
    return runWaveChecks(loadRepoJob(view), wave, suite);
  }
  let checks = await judgeAgainstUsersFiles(view, suite, subject, results);
  // Retry without the user's uncommitted edits: their unfinished typing is not the job's failure.
  const clean =
    checks.some(isBlockingFailure) && !suite.commit ? await withoutUsersEdits(view, subject) : null;
  const again =
    clean && (await judgeAgainstUsersFiles(view, suite, clean, await runSuite(view, suite, clean)));
  if (again && !again.some(isBlockingFailure)) checks = again;
  const failing = checks.filter(isBlockingFailure).map(({ command }) => command);
  if (failing.length > 0)
    return { checks, ...(await findCulprits(view, suite, subject, failing, suspectsOf(view, wave))) };
  return { checks, ...(wave.number === WHOLE_JOB && (await tryWholeJob(view, suite))) };
}

/** Closes the wave's unfinished fix and drops its worktree, since the checks are about to run again. */
async function putFixAside(view: RepoJobView, { number, fix }: Wave): Promise<void> {
  const id = fixOfWave(number);
  const { pin, landed } = taskHistory(view, id);
  if (!pin || landed || (fix && isDone(fix.status))) return;
  await dropWorktree(await closeSessions(view, id, 'The checks are run again.'), id, pin);
}

/** The tasks that may have broken the checks: the pieces since the last wave that was checked or, for the proof, all later work. */
function suspectsOf({ history, state }: RepoJobView, wave: Wave): TaskId[] {
  if (wave.number !== PROOF) {
    const before = state.waves.filter(({ number }) => number < wave.number);
    const unchecked = before.slice(before.findLastIndex(({ together }) => together !== null) + 1);
    return [wave, ...unchecked.reverse()].flatMap(({ pieces }) => pieces.map(({ id }) => id));
  }
  const passedAt = Math.max(
    0,
    ...[...history.waves].map(([number, { checkedAt }]) => (number === PROOF ? 0 : checkedAt)),
  );
  return [...history.tasks].filter(([, task]) => closedAt(task) > passedAt).map(([id]) => id);
}

/** Runs the experiments for a job done in one session, which has no piece to run them for. */
function tryWholeJob(view: RepoJobView, { job, runner, commands }: Suite): Promise<Findings> {
  const own = checksOf(view.job.reviews);
  const checks = own.length > 0 ? own : commands.filter((command) => !view.history.red.has(command));
  const where = { ...runner, tree: view.repo };
  return experimentOn(view, {
    where,
    tree: job.after,
    checks,
    change: job,
    ignored: [],
    prompt: view.job.spec,
  });
}
