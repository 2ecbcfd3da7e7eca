import { setTimeout as delay } from 'node:timers/promises';
import { POLICIES } from '../../rules/retry-policy';
import { ANY_JOB, type EventBody } from '../../model/events';
import { RECORD, REPORT } from '../../model/job';
import { isAnyBusy, tasksOf } from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import { isLive, type Run } from '../../model/run';
import { isDone, type State } from '../../model/state';
import { oneLine } from '../../model/display/format';
import { keepAwake } from '../../io/process/keep-awake';
import { mergeInProgress } from '../../io/git/commit';
import { appendEvents } from '../../io/store/journal';
import { isAlive } from '../../io/process/process-identity';
import { brigadeCommand } from '../../io/process/argv-file';
import { attachLine, openTmux } from '../../io/process/tmux';
import { journalBell } from '../../io/store/watch';
import type { Workspace } from '../../io/workspace';
import { courseOf, type Move } from '../../scheduler/schedule';
import type { History } from '../../state/history/history';
import { isFinished } from '../../scheduler/next-steps';
import { decisionsPage, reportOf } from '../../text/report';
import { isWorktreeSpent } from '../../state/history/task-history';
import { commitRecord } from '../commit/commit';
import { exclusive } from '../lock/job-lock';
import { branchSwitched } from '../changes/land';
import { makeMove } from './execute-step';
import { CANNOT_KEEP_AWAKE } from './preflight';
import { stop } from '../session/stop';
import { type Desk, deskAt, look, record, type View } from '../base/job-view';
import { publish } from '../base/write-record';

/** A timer does not count the time that the machine sleeps, so a long wait is taken in steps. */
const LONGEST_NAP_MS = 60_000;
/** A process that is not this one's child can die without a word. */
const LIVENESS_MS = 1000;

/** The supervisor: takes the moves that the course calls for, and sleeps in between. It spends no tokens itself. */
export async function supervise(workspace: Workspace): Promise<View> {
  // The mutex, because whoever started this process holds it until the run is in the journal.
  const first = await exclusive(workspace, (desk) => desk);
  const { repo } = first;
  if (!isLive(first.state.run)) throw new Refusal('No run is waiting for a supervisor.');
  const note = (event: EventBody): void => appendEvents(repo.state, ANY_JOB, event);
  const bell = journalBell(repo.state);
  const letSleep = keepAwake(() => note({ type: 'run-noted', text: CANNOT_KEEP_AWAKE }));
  const underWay = new Map<Move, Promise<void>>();
  const ending = new AbortController();
  let fault: string | null = null;
  let reason: string | null = null;
  try {
    if (first.state.run?.options.host === 'tmux') await hostInTmux(first, note);
    for (let mend = false; reason === null;) {
      const desk = mend ? await exclusive(workspace, (mended) => mended) : deskAt(workspace);
      const { run } = desk.state;
      if (!run) throw new Refusal('Its journal is gone.');
      const tasks = new Set([...underWay.keys()].map(({ task }) => task));
      const open = [...desk.history.sessions.values()].filter(({ endedAt }) => endedAt === null);
      const foreign = [
        ...open.filter(({ task }) => !tasks.has(task)).map(({ proc }) => proc),
        ...[...desk.history.tasks.values()].flatMap(({ checking }) => checking?.proc ?? []),
      ];
      const dead = !foreign.every(isAlive) || [...desk.history.tasks.values()].some(isWorktreeSpent);
      if (dead && !mend) {
        mend = true;
        continue;
      }
      mend = false;
      const { moves, wait, stop: limit } = courseOf({ ...desk, run }, tasks, Date.now());
      reason = fault ?? limit ?? branchSwitched(desk) ?? mergeInProgress(repo);
      if (reason !== null) break;
      for (const move of moves) {
        if ([...underWay.keys()].some((other) => other.task === move.task && other.do === move.do)) continue;
        const done = makeMove(workspace, move, run, ending.signal).catch(
          (error: unknown) => void (fault ??= messageOf(error)),
        );
        underWay.set(
          move,
          done.finally(() => (underWay.delete(move), bell.ring())),
        );
      }
      const othersAtWork = isAtWork(desk.state, desk.history, run);
      if (underWay.size === 0 && !othersAtWork) {
        if (!wait?.reason && (run.status !== 'paused' || isFinished(desk.state))) break;
        if (wait?.reason && run.waits.at(-1)?.until !== wait.until)
          note({ type: 'run-waiting', until: wait.until, reason: wait.reason });
      }
      await bell.rung(
        Math.min(
          (wait?.until ?? Infinity) - Date.now(),
          othersAtWork && foreign.length > 0 ? LIVENESS_MS : LONGEST_NAP_MS,
        ),
      );
    }
  } catch (error) {
    reason = messageOf(error);
  }
  ending.abort();
  try {
    return await windUp(workspace, reason ?? '', underWay);
  } finally {
    bell.close();
    await letSleep();
  }
}

/** Also a chat that the person has taken over, and a check that they started. */
function isAtWork(state: State, history: History, run: Run): boolean {
  const heardInRun = (id: string): boolean =>
    (history.tasks.get(id)?.sessions.at(-1)?.heardAt ?? 0) > run.startedAt;
  return (
    isAnyBusy(state) ||
    tasksOf(state).some(
      ({ id, status, session }) => session?.unattended || (session && !isDone(status) && heardInRun(id)),
    )
  );
}

async function hostInTmux({ repo, root }: Desk, note: (event: EventBody) => void): Promise<void> {
  const { program, args } = brigadeCommand(['watch', '--in', root], root);
  await openTmux(repo, [program, ...args]);
  note({ type: 'run-noted', text: `Its workers are in tmux: ${attachLine(repo)}` });
}

/** Ends the run's workers, saves the report, and commits the record. */
async function windUp(
  workspace: Workspace,
  reason: string,
  underWay: Map<Move, Promise<void>>,
): Promise<View> {
  const endWorkers = async (): Promise<void> => {
    const open = [...deskAt(workspace).history.sessions.values()].filter(
      ({ unattended, endedAt }) => unattended && endedAt === null,
    );
    for (const { task } of open) await stop(workspace, task, POLICIES.ended.says, 'ended');
  };
  // A move that was just beginning may open its session after the first round.
  do {
    await endWorkers();
    await Promise.race([Promise.all(underWay.values()), delay(250)]);
  } while (underWay.size > 0);
  await endWorkers();
  const desk = await exclusive(workspace, (mended) => mended);
  const end: EventBody = { type: 'run-ended', reason, at: Date.now() };
  try {
    // The claim is held until the commit is made, so the report is of the job as it will then stand.
    const ended = look(workspace, [end]).state;
    publish(desk, { [REPORT]: reportOf(ended), [`${RECORD}/decisions.md`]: decisionsPage(ended) });
    if (ended.kind !== 'none' && !branchSwitched(desk))
      await commitRecord(workspace, 'Record the unattended run');
  } catch (error) {
    appendEvents(desk.repo.state, ANY_JOB, {
      type: 'run-noted',
      text: `Its record is not committed: ${oneLine(messageOf(error), 400)}`,
      lasts: true,
    });
  }
  record(desk, end);
  return look(workspace);
}
