// The checks that run on all the landed work: after each wave, and as the proof of the final commit.
import { closedAt } from '../../history/task-history';
import { resolveRevision } from '../../io/git/run-git';
import { procOf } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import { listed, taskName } from '../../model/display/format';
import type { CheckRun, Findings, WaveFindings } from '../../model/events';
import {
  awaitsCommit,
  fixOfWave,
  isBlockingFailure,
  piecesOf,
  PROOF,
  tasksOf,
  wavesAndProof,
  WHOLE_JOB,
} from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { isDone, type Wave } from '../../model/state';
import { isBuiltAndReviewed } from '../../scheduler/next-steps';
import { checksSoFar, uncheckedWave } from '../../state/derive-checks';
import { checksOf } from '../../text/prompts';
import {
  type JobView,
  journal,
  loadRepoJob,
  refuseWithoutJob,
  type RepoJobView,
  taskHistory,
} from '../base/job-view';
import { refuseIfAtWork } from '../base/refusals';
import { jobChange } from '../changes/job-diff';
import { withJobLock } from '../lock/job-lock';
import { closeSessions } from '../session/stop';
import { dropWorktree } from '../worktrees/task-worktree';
import { ensureBaseline } from './baseline';
import { experimentOn } from './experiments';
import { findCulprits, judgeAgainstUsersFiles, withoutUsersEdits } from './find-culprit';
import { runSuite, subjectOf, type Suite } from './run-all-checks';

export function waveIn(view: JobView, number: number | undefined): Wave {
  const wave = wavesAndProof(view.state).find((wave) => wave.number === number);
  if (wave) return wave;
  if (number === PROOF)
    throw new Refusal('The final commit has not been checked. "brigade prove" does that.');
  throw new Refusal(`The job has no wave ${number}.`, 'setup');
}

/** Whichever piece of a wave is done last runs the checks so far. A run does that itself, after its commits. */
export async function afterLanding(workspace: Workspace): Promise<void> {
  const { state } = loadRepoJob(workspace);
  const wave = state.waves.find(({ together }) => together === 'due');
  if (wave && !isLive(state.run)) await checkWave(workspace, wave.number, { reuse: true, onlyIfDue: true });
}

export interface WaveRequest {
  /** Results from the same files count. When a person asks, they do not: the machine may have been mended. */
  reuse?: boolean;
  onlyIfDue?: boolean;
  stop?: AbortSignal;
}

export async function checkWave(
  workspace: Workspace,
  number: number | undefined,
  request: WaveRequest = {},
): Promise<void> {
  const { stop } = request;
  const first = loadRepoJob(workspace);
  refuseUnlessCheckable(first, waveToCheck(first, number));
  await ensureBaseline(workspace, { stop });
  const claimed = await withJobLock(workspace, async (view) => {
    const wave = waveToCheck(view, number);
    if (request.onlyIfDue ? wave.together !== 'due' : wave.together === 'checking') return null;
    const done = piecesOf(view.state).filter(
      (piece) => wave.number === PROOF || (piece.wave ?? 0) <= wave.number,
    );
    const commands = checksSoFar(view.history, view.job.kind === 'unsplit' ? view.job.reviews : done);
    if (wave.number === WHOLE_JOB && commands.length === 0)
      throw new Refusal(
        "The job's review prompt names no check, and the project has none, so nothing can verify it.",
      );
    await putFixAside(view, wave);
    const suite: Suite = {
      commands,
      job: await jobChange(view),
      commit: (wave.number === PROOF && (await resolveRevision(view.repo.top, 'HEAD'))) || undefined,
      afresh: !request.reuse,
      runner: {
        task: wave.number === PROOF ? 'proof' : `wave-${wave.number}`,
        timeoutSeconds: view.config.checkTimeoutSeconds,
        stop,
      },
    };
    journal(view, { type: 'wave-checking', wave: wave.number, proc: procOf(process.pid) });
    return { view, wave, suite };
  });
  if (!claimed) return;
  const { view, wave, suite } = claimed;
  try {
    const { commands, commit } = suite;
    journal(view, {
      type: 'wave-checked',
      wave: wave.number,
      commands,
      commit,
      ...(await runWaveChecks(view, wave, suite)),
    });
  } catch (error) {
    journal(view, { type: 'wave-dropped', wave: wave.number });
    throw error;
  }
}

async function runWaveChecks(
  view: RepoJobView,
  wave: Wave,
  suite: Suite,
): Promise<{ checks: CheckRun[] } & Partial<WaveFindings>> {
  const subject = await subjectOf(view, suite);
  const results = await runSuite(view, suite, subject);
  // This was setup's first run, so it may have failed before the job too.
  if (!view.history.baseline?.probed && results.some(({ command }) => !suite.commands.includes(command))) {
    await ensureBaseline(view, { probe: true, stop: suite.runner.stop });
    return runWaveChecks(loadRepoJob(view), wave, suite);
  }
  let checks = await judgeAgainstUsersFiles(view, suite, subject, results);
  // What the user is half-way through typing is no failure of the job's.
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

function waveToCheck(view: RepoJobView, number: number | undefined): Wave {
  refuseWithoutJob(view);
  const implied = number === PROOF || (number === WHOLE_JOB && view.job.kind === 'unsplit');
  const shown = wavesAndProof(view.state).some((wave) => wave.number === number);
  return implied && !shown ? uncheckedWave(number, []) : waveIn(view, number);
}

function refuseUnlessCheckable(view: RepoJobView, wave: Wave): void {
  if (wave.fix?.status === 'running' || wave.fix?.status === 'checking') refuseIfAtWork(wave.fix);
  if (wave.number !== PROOF) return;
  if (!isBuiltAndReviewed(view.state))
    throw new Refusal(
      'The final commit is proven once the job is built and reviewed. "brigade status" shows what is left.',
    );
  const loose = tasksOf(view.state)
    .filter(awaitsCommit)
    .map(({ id }) => taskName(id));
  if (loose.length > 0) throw new Refusal(`Commit ${listed(loose)} first: only a commit can be proven.`);
}

/** A fix belongs to the results that it was made from. One that is unfinished has no more use. */
async function putFixAside(view: RepoJobView, { number, fix }: Wave): Promise<void> {
  const id = fixOfWave(number);
  const { pin, landed } = taskHistory(view, id);
  if (!pin || landed || (fix && isDone(fix.status))) return;
  await dropWorktree(await closeSessions(view, id, 'The checks are run again.'), id, pin);
}

/** The wave's pieces; for the final commit, the fixes that came after the last wave's checks. */
function suspectsOf({ history }: RepoJobView, wave: Wave): string[] {
  if (wave.number !== PROOF) return wave.pieces.map(({ id }) => id);
  const passedAt = Math.max(
    0,
    ...[...history.waves].map(([number, { checkedAt }]) => (number === PROOF ? 0 : checkedAt)),
  );
  return [...history.tasks].filter(([, task]) => closedAt(task) > passedAt).map(([id]) => id);
}

/** A job done in one session has no piece, so its experiments are made here. */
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
