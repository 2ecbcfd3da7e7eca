// The checks that run on all the landed work: after each wave, and as the proof of the final commit.
import type { CheckRun, Findings, WaveFindings } from '../../model/events';
import {
  awaitsCommit,
  blocks,
  fixOfWave,
  piecesOf,
  PROOF,
  tasksOf,
  wavesAndProof,
  WHOLE_JOB,
} from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isLive } from '../../model/run';
import { isDone, type Wave } from '../../model/state';
import { listed, taskName } from '../../model/display/format';
import { resolveRevision } from '../../io/git/run-git';
import { procOf } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import { checksSoFar, uncheckedWave } from '../../state/derive-checks';
import { isBuiltAndReviewed } from '../../scheduler/next-steps';
import { checksOf } from '../../text/prompts';
import { closedAt } from '../../state/history/task-history';
import { ensureBaseline } from './baseline';
import { causesOfFailure, judgeAgainstUsersFiles, withoutUsersEdits } from './find-culprit';
import { exclusive } from '../lock/job-lock';
import { experimentOn } from './experiments';
import { jobChange } from '../changes/job-diff';
import { refuseIfAtWork } from '../base/refusals';
import { closeSessions } from '../session/stop';
import { runSuite, subjectOf, type Suite } from './run-all-checks';
import { type Desk, deskAt, historyOf, record, refuseWithoutJob, type View } from '../base/job-view';
import { dropWorktree } from '../worktrees/task-worktree';

export function waveIn(view: View, number: number | undefined): Wave {
  const wave = wavesAndProof(view.state).find((wave) => wave.number === number);
  if (wave) return wave;
  if (number === PROOF)
    throw new Refusal('The final commit has not been checked. "brigade prove" does that.');
  throw new Refusal(`The job has no wave ${number}.`, 'setup');
}

/** Whichever piece of a wave is done last runs the checks so far. A run does that itself, after its commits. */
export async function afterLanding(workspace: Workspace): Promise<void> {
  const { state } = deskAt(workspace);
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
  const first = deskAt(workspace);
  refuseUnlessCheckable(first, waveToCheck(first, number));
  await ensureBaseline(workspace, { stop });
  const claimed = await exclusive(workspace, async (desk) => {
    const wave = waveToCheck(desk, number);
    if (request.onlyIfDue ? wave.together !== 'due' : wave.together === 'checking') return null;
    const done = piecesOf(desk.state).filter(
      (piece) => wave.number === PROOF || (piece.wave ?? 0) <= wave.number,
    );
    const commands = checksSoFar(desk.history, desk.job.kind === 'unsplit' ? desk.job.reviews : done);
    if (wave.number === WHOLE_JOB && commands.length === 0)
      throw new Refusal(
        "The job's review prompt names no check, and the project has none, so nothing can verify it.",
      );
    await putFixAside(desk, wave);
    const suite: Suite = {
      commands,
      job: await jobChange(desk),
      commit: (wave.number === PROOF && (await resolveRevision(desk.repo.top, 'HEAD'))) || undefined,
      afresh: !request.reuse,
      runner: {
        task: wave.number === PROOF ? 'proof' : `wave-${wave.number}`,
        timeoutSeconds: desk.config.checkTimeoutSeconds,
        stop,
      },
    };
    record(desk, { type: 'wave-checking', wave: wave.number, proc: procOf(process.pid) });
    return { desk, wave, suite };
  });
  if (!claimed) return;
  const { desk, wave, suite } = claimed;
  try {
    const { commands, commit } = suite;
    record(desk, {
      type: 'wave-checked',
      wave: wave.number,
      commands,
      commit,
      ...(await examine(desk, wave, suite)),
    });
  } catch (error) {
    record(desk, { type: 'wave-dropped', wave: wave.number });
    throw error;
  }
}

async function examine(
  desk: Desk,
  wave: Wave,
  suite: Suite,
): Promise<{ checks: CheckRun[] } & Partial<WaveFindings>> {
  const subject = await subjectOf(desk, suite);
  const results = await runSuite(desk, suite, subject);
  // This was setup's first run, so it may have failed before the job too.
  if (!desk.history.baseline?.probed && results.some(({ command }) => !suite.commands.includes(command))) {
    await ensureBaseline(desk, { probe: true, stop: suite.runner.stop });
    return examine(deskAt(desk), wave, suite);
  }
  let checks = await judgeAgainstUsersFiles(desk, suite, subject, results);
  // What the user is half-way through typing is no failure of the job's.
  const clean = checks.some(blocks) && !suite.commit ? await withoutUsersEdits(desk, subject) : null;
  const again =
    clean && (await judgeAgainstUsersFiles(desk, suite, clean, await runSuite(desk, suite, clean)));
  if (again && !again.some(blocks)) checks = again;
  const failing = checks.filter(blocks).map(({ command }) => command);
  if (failing.length > 0)
    return { checks, ...(await causesOfFailure(desk, suite, subject, failing, suspectsOf(desk, wave))) };
  return { checks, ...(wave.number === WHOLE_JOB && (await tryWholeJob(desk, suite))) };
}

function waveToCheck(desk: Desk, number: number | undefined): Wave {
  refuseWithoutJob(desk);
  const implied = number === PROOF || (number === WHOLE_JOB && desk.job.kind === 'unsplit');
  const shown = wavesAndProof(desk.state).some((wave) => wave.number === number);
  return implied && !shown ? uncheckedWave(number, []) : waveIn(desk, number);
}

function refuseUnlessCheckable(desk: Desk, wave: Wave): void {
  if (wave.fix?.status === 'running' || wave.fix?.status === 'checking') refuseIfAtWork(wave.fix);
  if (wave.number !== PROOF) return;
  if (!isBuiltAndReviewed(desk.state))
    throw new Refusal(
      'The final commit is proven once the job is built and reviewed. "brigade status" shows what is left.',
    );
  const loose = tasksOf(desk.state)
    .filter(awaitsCommit)
    .map(({ id }) => taskName(id));
  if (loose.length > 0) throw new Refusal(`Commit ${listed(loose)} first: only a commit can be proven.`);
}

/** A fix belongs to the results that it was made from. One that is unfinished has no more use. */
async function putFixAside(desk: Desk, { number, fix }: Wave): Promise<void> {
  const id = fixOfWave(number);
  const { pin, landed } = historyOf(desk, id);
  if (!pin || landed || (fix && isDone(fix.status))) return;
  await dropWorktree(await closeSessions(desk, id, 'The checks are run again.'), id, pin);
}

/** The wave's pieces; for the final commit, the fixes that came after the last wave's checks. */
function suspectsOf({ history }: Desk, wave: Wave): string[] {
  if (wave.number !== PROOF) return wave.pieces.map(({ id }) => id);
  const passedAt = Math.max(
    0,
    ...[...history.waves].map(([number, { checkedAt }]) => (number === PROOF ? 0 : checkedAt)),
  );
  return [...history.tasks].filter(([, task]) => closedAt(task) > passedAt).map(([id]) => id);
}

/** A job done in one session has no piece, so its experiments are made here. */
function tryWholeJob(desk: Desk, { job, runner, commands }: Suite): Promise<Findings> {
  const own = checksOf(desk.job.reviews);
  const checks = own.length > 0 ? own : commands.filter((command) => !desk.history.red.has(command));
  const where = { ...runner, tree: desk.repo };
  return experimentOn(desk, {
    where,
    tree: job.after,
    checks,
    change: job,
    ignored: [],
    prompt: desk.job.spec,
  });
}
