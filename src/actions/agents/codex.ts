import { codexArgs, readCodexLine } from '../../agents/codex';
import { type Running, runPiped } from '../../io/process/run-program';
import { readTicket, sessionFolder } from '../../io/store/session-files';
import type { Workspace } from '../../io/workspace';
import { oneLine } from '../../model/display/format';
import type { EventBody } from '../../model/events';
import { loadRepoJob } from '../base/job-view';
import { onTurnEnd } from '../roles/end-of-turn';
import type { Launch } from '../session/open-session';
import { type Ending, noteSession, sessionOf, spawnSession } from '../session/spawn-session';

/** Does for Codex what the hooks do for Claude Code: reports its steps, and settles its turn. */
export async function runCodex(
  workspace: Workspace,
  launch: Launch,
  codex: NonNullable<Launch['codex']>,
): Promise<Ending> {
  const { session } = launch;
  const note = (event: EventBody): void => noteSession(workspace, launch, event);
  const ticket = readTicket(sessionFolder(loadRepoJob(workspace).repo.state, session));
  let { thread } = codex.session;
  for (let prompt = codex.prompt; ;) {
    const turn = { message: '', failure: 'Codex ended before it had answered.' };
    let running: Running | undefined;
    const onLine = (line: string): void => {
      const event = readCodexLine(line);
      if (event.kind === 'thread') {
        thread = event.id;
        // The claim stays with this process, which still has the turn to settle once Codex has gone.
        note({ type: 'hello', session, chat: event.id, transcript: '', proc: null });
        note({ type: 'tool', session, call: 'turn', summary: 'Working', model: 'codex', command: 'Codex' });
      }
      if (event.kind === 'action')
        note({ type: 'tool', session, call: '', summary: event.summary, model: 'codex' });
      if (event.kind === 'message') turn.message = event.text;
      if (event.kind === 'completed') turn.failure = '';
      if (event.kind === 'failed') turn.failure = event.message;
    };
    await spawnSession(workspace, launch, () => {
      running = runPiped(
        { ...launch.command, args: codexArgs({ ...codex.session, thread }) },
        onLine,
        prompt,
      );
      return running.proc.pid;
    });
    const stderr = await running?.ended;
    if (sessionOf(workspace, launch)?.endedAt !== null) return { reason: '' };
    if (turn.failure) {
      const message = `Codex: ${oneLine(thread ? turn.failure : stderr || turn.failure, 400)}`;
      note({ type: 'paused', session, message, failure: { kind: 'unknown' } });
      return { reason: message };
    }
    const reply = await onTurnEnd(workspace, ticket, turn.message);
    if (reply.kind !== 'send-back') return { reason: '' };
    prompt = reply.text;
  }
}
