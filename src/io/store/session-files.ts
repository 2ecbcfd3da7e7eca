import {
  appendFileSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Ticket } from '../../model/ticket';
import { inDataFolder } from './data-folder';

export const sessionFolder = (state: string, session: string): string => join(state, 'sessions', session);
export const ticketFile = (folder: string): string => join(folder, 'ticket.json');

/** Present once a write was refused: only then may a grant come that is worth waking the chat for. */
export const refusalMark = (folder: string): string => join(folder, 'refused');

export function readTicket(folder: string): Ticket {
  return JSON.parse(readFileSync(ticketFile(folder), 'utf8')) as Ticket;
}

const MESSAGE_PREFIX = 'post-';

/** Leaves word for the model. The session's next hook hands it over. It appears whole, or a hook could take it empty. */
export function queueMessage(folder: string, text: string, topic = 'note'): void {
  const name = `${MESSAGE_PREFIX}${Date.now()}-${process.pid}.${topic}`;
  writeFileSync(join(folder, `.${name}`), `${text}\n`);
  renameSync(join(folder, `.${name}`), join(folder, name));
}

export const hasMessageAbout = (folder: string, topic: string): boolean =>
  readdirSync(folder).some((name) => name.startsWith(MESSAGE_PREFIX) && name.endsWith(`.${topic}`));

/** Several hooks may look at once; renaming lets exactly one of them have each. */
export function takeMessages(folder: string): string | null {
  const mine = join(folder, `.taken-${process.pid}`);
  let text = '';
  for (const name of readdirSync(folder).filter((each) => each.startsWith(MESSAGE_PREFIX))) {
    try {
      renameSync(join(folder, name), mine);
    } catch {
      continue;
    }
    text += readFileSync(mine, 'utf8');
    rmSync(mine);
  }
  return text || null;
}

/** For a chat that the user opened, this file names the folder of the session that it has become. */
export const chatPointer = (chat: string): string => inDataFolder('chats', chat.replace(/[^\w-]/g, '_'));

export function adoptedFolder(chat: string): string | null {
  const folder = existsSync(chatPointer(chat)) ? readFileSync(chatPointer(chat), 'utf8') : null;
  return folder && existsSync(ticketFile(folder)) ? folder : null;
}

/** Present while Brigade wants only words of the session: a rewrite, which must repeat no command. */
export const rewriteFile = (folder: string): string => join(folder, 'rewrite.json');
/** Present once a handoff was asked for. It grows by a byte with each call that comes all the same. */
export const handoffMark = (folder: string): string => join(folder, 'handoff');

const toolCallsFile = (folder: string, subagent: string | null): string =>
  join(folder, `calls-${(subagent ?? 'main').replace(/\W/g, '_')}`);
const TOOL_CALL_BYTES = 34;

export function logToolCall(folder: string, subagent: string | null, call: string, result: string): void {
  appendFileSync(toolCallsFile(folder, subagent), `${call} ${result}\n`);
}

export function lastToolCalls(
  folder: string,
  subagent: string | null,
  amount: number,
): { call: string; result: string }[] {
  const lines = tailOf(toolCallsFile(folder, subagent), amount * TOOL_CALL_BYTES).split('\n');
  return lines
    .map((line) => line.split(' '))
    .flatMap(([call = '', result]) => (result ? { call, result } : []));
}

export function forgetToolCalls(folder: string): void {
  rmSync(toolCallsFile(folder, null), { force: true });
}

/** The end of a file that may be long, or nothing if it is not there. */
export function tailOf(file: string, most: number): string {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size === 0) return '';
  const bytes = Buffer.allocUnsafe(Math.min(size, most));
  const handle = openSync(file, 'r');
  const read = readSync(handle, bytes, 0, bytes.length, size - bytes.length);
  closeSync(handle);
  return bytes.toString('utf8', 0, read);
}

/** After a handoff is asked for, five calls are enough to bring a file to rest and to write a progress entry. */
export const isOutOfCalls = (folder: string): boolean =>
  (statSync(handoffMark(folder), { throwIfNoEntry: false })?.size ?? 0) > 5;
