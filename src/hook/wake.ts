import { existsSync, watch } from 'node:fs';
import { isAlive, procOf } from '../repo/process';
import { refusalMark, takePost } from '../repo/session-files';

/** Exit 2 from this background hook starts a turn in an idle chat, which is how a grant reaches it. */
export function waitForPost(folder: string): void {
  if (!existsSync(refusalMark(folder))) return;
  const deliver = (): void => {
    const text = takePost(folder);
    if (text) process.stderr.write(text, () => process.exit(2));
  };
  watch(folder, deliver);
  deliver();
  const chat = procOf(Number(process.env.CLAUDE_PID ?? process.ppid));
  setInterval(() => isAlive(chat) || process.exit(0), 1000);
}
