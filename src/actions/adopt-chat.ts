import { type HookEvent, NO_REPLY, type Reply } from '../agents/claude/hook-events';
import { writeText } from '../io/files';
import { procOf } from '../io/process/process-identity';
import { appendEvents } from '../io/store/journal';
import { adoptedFolder, chatPointer, readTicket, sessionFolder } from '../io/store/session-files';
import { isTrusted } from '../io/store/trust';
import { findWorkspace } from '../io/workspace';
import { tasksOf } from '../model/queries';
import { messageOf } from '../model/refusal';
import { journal, loadJob, loadRepoJob } from './base/job-view';
import { perform } from './perform';
import { stop } from './session/stop';

/** A chat that the user opened has asked for a task by its sentence. From here on it is a session like any other. */
export async function adopt(task: string, event: HookEvent): Promise<Reply> {
  const view = loadJob(findWorkspace(event.cwd));
  if (view.job.kind === 'none') return NO_REPLY;
  if (!isTrusted(view.root)) {
    const text = `This chat is not guarded, since Brigade does not trust ${view.root} yet. Open it in VS Code, or run "brigade trust" there.`;
    return { kind: 'notice', text };
  }
  try {
    const earlier = adoptedFolder(event.chat);
    const before = earlier ? readTicket(earlier) : null;
    const holding = tasksOf(view.state).find(({ session }) => before && session?.id === before.session);
    // Said again in the same chat, it only means "go on".
    if (holding?.id === task && holding.status !== 'failed' && !task.startsWith('review-')) return NO_REPLY;
    if (holding && before) {
      if (holding.status === 'needs-you') await stop(view, holding.id);
      else appendEvents(before.state, before.job, { type: 'ended', session: before.session });
    }

    const proc = procOf(Number(process.env.CLAUDE_PID));
    const known = tasksOf(view.state).some(
      (each) => each.id === task && !view.state.earlierFixes.includes(each),
    );
    const [, role, subject = ''] = /^(review|fix)-(.*)$/.exec(task) ?? [];
    const intent =
      role === 'review'
        ? ({ verb: 'review', task } as const)
        : role && !known
          ? subject.startsWith('wave-')
            ? ({ verb: 'fix-wave', wave: Number(subject.slice(5)) } as const)
            : ({ verb: 'fix', task: subject } as const)
          : ({ verb: 'start', task } as const);
    const launches = await perform(view, intent, { mode: 'adopted', proc });
    const session = Array.isArray(launches) ? (launches[0]?.session ?? '') : '';

    const started = loadRepoJob(view);
    const folder = sessionFolder(started.repo.state, session);
    writeText(chatPointer(event.chat), folder);
    journal(started, { type: 'hello', session, chat: event.chat, transcript: event.transcript, proc });
    return { kind: 'tell', text: readTicket(folder).briefing };
  } catch (error) {
    // Let through, the chat would do the work unguarded.
    return { kind: 'send-back', text: `Brigade: ${messageOf(error)}` };
  }
}
