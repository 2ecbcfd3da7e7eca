import { text } from 'node:stream/consumers';
import { adopt } from '../actions/adopt-chat';
import { onHook } from '../actions/live-sessions/on-hook';
import { readHookEvent } from '../agents/claude/hook-events';
import { taskTyped } from './parse-intent';
import { printJson } from './print';

/** The hidden `brigade hook` command. The hook program calls it with its payload on standard input. */
export async function hook(what: string, subject: string): Promise<number> {
  const event = readHookEvent(await text(process.stdin));
  const task = what === 'adopt' && taskTyped(subject);
  printJson(await (task ? adopt(task, event) : onHook(subject, event, what === 'audit')));
  return 0;
}
