import { NO_REPLY, readSignal, writeReply } from '../agents/claude/hook-events';
import { taskInSentence } from '../agents/start-sentence';
import { messageOf } from '../model/refusal';
import { adoptedFolder } from '../io/store/session-files';
import { answer } from './handle-event';
import { handOver } from './delegate-to-cli';
import { hearStatusLine } from './status-line';
import { watchRestingChat } from './wake';

/** Setting up `process.stdout` takes a few milliseconds, and most calls have nothing to say. */
const print = (text: string): void => void (text && process.stdout.write(text));

/** Claude Code runs this on every tool call, with the session's folder or, from the plugin, `--any-chat`. */
export function main(payload: string): void {
  const [given = '', flag] = process.argv.slice(2);

  if (flag === '--status') return print(hearStatusLine(given, payload));
  const signal = readSignal(payload);
  const anyChat = given === '--any-chat';
  // A session that Brigade launched has hooks of its own.
  if (anyChat && process.env.BRIGADE_SESSION) return;
  try {
    const asked = anyChat && signal.kind === 'prompt' ? taskInSentence(signal.text) : null;
    let reply = asked ? handOver('adopt', asked, payload) : NO_REPLY;
    const folder = anyChat ? adoptedFolder(signal.chat) : given;
    if (folder && flag === '--wake') return watchRestingChat(folder, signal);
    if (folder && reply.kind === 'none') reply = answer(folder, signal, payload);
    print(writeReply(signal, reply));
  } catch (error) {
    // A guard that cannot decide lets nothing be written. Merely refused, the model would try again at the user's cost.
    const kind = signal.kind === 'before-tool' ? 'halt' : 'notice';
    print(writeReply(signal, { kind, text: `its hook failed: ${messageOf(error)}` }));
  }
}
