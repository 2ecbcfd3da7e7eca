import { ANY_JOB, type EventBody, type Proc } from '../../model/events';
import type { Cause } from '../../model/failure';
import { messageOf, Refusal } from '../../model/refusal';
import { endTree } from '../../io/process/end-process';
import { exists } from '../../io/files';
import { appendEvents } from '../../io/store/journal';
import { procOf } from '../../io/process/process-identity';
import type { Workspace } from '../../io/workspace';
import type { SessionHistory } from '../../state/history/session-history';
import type { Launch } from './open-session';
import { deskAt, historyOf } from '../base/job-view';
import { prepareWorktree } from '../worktrees/task-worktree';

/** Undefined once somebody has resumed it: it is then no longer this launch's. */
export function sessionOf(workspace: Workspace, launch: Launch): SessionHistory | undefined {
  const session = deskAt(workspace).history.sessions.get(launch.session);
  return session?.stint === launch.stint ? session : undefined;
}

export function noteSession(workspace: Workspace, launch: Launch, event: EventBody): void {
  const endsTurn = event.type === 'ended' || event.type === 'paused';
  if (!workspace.repo || (endsTurn && !sessionOf(workspace, launch))) return;
  appendEvents(workspace.repo.state, event.type === 'usage' ? ANY_JOB : launch.job, event);
}

/** Makes the session's worktree if it needs one, then lets `run` start the program and name its process. */
export async function bringUp(
  workspace: Workspace,
  launch: Launch,
  run: () => Promise<number | undefined> | number,
): Promise<void> {
  let proc: Proc | undefined;
  try {
    const desk = deskAt(workspace);
    const { pin, prepared } = historyOf(desk, launch.task);
    if (pin?.worktree && !(prepared && exists(pin.worktree))) await prepareWorktree(desk, launch.task, pin);
    if (sessionOf(workspace, launch)?.endedAt !== null) throw new Refusal('You stopped it.');
    const pid = await run();
    if (!pid)
      throw new Refusal(
        `${launch.command.program} could not be started. Run it in a terminal to see why.`,
        'setup',
      );
    proc = procOf(pid);
    noteSession(workspace, launch, { type: 'launched', session: launch.session, proc });
  } catch (error) {
    // If the journal does not know it, nobody could stop it later.
    if (proc) await endTree(proc);
    noteSession(workspace, launch, { type: 'ended', session: launch.session, reason: messageOf(error) });
    throw error;
  }
}

/** How a session's process ended. */
export interface Ending {
  reason: string;
  cause?: Cause;
}
