import { type HookEvent, NO_REPLY, type Reply } from '../agents/claude/hook-events';
import { writeText } from '../io/files';
import { procOf } from '../io/process/process-identity';
import { appendEvents } from '../io/store/journal';
import { adoptedFolder, chatPointer, readTicket, sessionFolder } from '../io/store/session-files';
import { isTrusted } from '../io/store/trust';
import { findWorkspace } from '../io/workspace';
import type { Intent } from '../model/intent';
import { tasksOf } from '../model/queries';
import { messageOf } from '../model/refusal';
import type { State } from '../model/state';
import { reviewOfWave, type TaskId, taskRef } from '../model/task-id';
import { journal, loadJob, loadRepoJob } from './base/job-view';
import { perform, type PlainVerb } from './perform';
import { endSessions } from './session/stop';

/** Turns a chat that the user opened into a session of the task that its message asked for. */
export async function adopt(task: TaskId, event: HookEvent): Promise<Reply> {
  const view = loadJob(findWorkspace(event.cwd));
  if (view.job.kind === 'none') return NO_REPLY;
  if (!isTrusted(view)) {
    const text = `This chat is not guarded, since Brigade does not trust ${view.root} yet. Open it in VS Code, or run "brigade trust" there.`;
    return { kind: 'notice', text };
  }
  try {
    const earlier = adoptedFolder(event.chat);
    const before = earlier ? readTicket(earlier) : null;
    const holding = tasksOf(view.state).find(({ session }) => before && session?.id === before.session);
    // Repeating the start sentence in the same chat only means "go on".
    if (holding?.id === task && holding.status !== 'failed' && taskRef(task).kind !== 'review')
      return NO_REPLY;
    if (holding && before) {
      if (holding.status === 'needs-you') await endSessions(view, holding.id);
      else appendEvents(before.state, before.job, { type: 'ended', session: before.session });
    }

    const proc = procOf(Number(process.env.CLAUDE_PID));
    const done = await perform(
      view,
      { ...intentFor(view.state, task), adopted: true },
      { mode: 'adopted', proc },
    );
    const session = done.kind === 'sessions' ? (done.launches[0]?.session ?? '') : '';

    const started = loadRepoJob(view);
    const folder = sessionFolder(started.repo.state, session);
    writeText(chatPointer(event.chat), folder);
    journal(started, { type: 'hello', session, chat: event.chat, transcript: event.transcript, proc });
    return { kind: 'tell', text: readTicket(folder).briefing };
  } catch (error) {
    // Block the prompt. Otherwise the chat would do the work unguarded.
    return { kind: 'send-back', text: `Brigade: ${messageOf(error)}` };
  }
}

/** The intent that starts the task. A fix that does not exist yet is started from its review or its wave. */
function intentFor(state: State, task: TaskId): Intent & { verb: PlainVerb } {
  const ref = taskRef(task);
  const hasCard = tasksOf(state).some((each) => each.id === task && !state.earlierWork.includes(each));
  if (ref.kind === 'review') return { verb: 'review', task };
  if (ref.kind === 'review-fix' && !hasCard) return { verb: 'fix', task: reviewOfWave(ref.wave) };
  if (ref.kind === 'wave-fix' && !hasCard) return { verb: 'fix-wave', wave: ref.wave };
  return { verb: 'start', task };
}
