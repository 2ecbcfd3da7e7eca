import { setTimeout as delay } from 'node:timers/promises';
import { execa } from 'execa';
import pidtree from 'pidtree';
import type { Proc } from '../../model/events';
import { platform } from './platform';
import { isAlive, procOf } from './process-identity';

const GRACE_MS = 3000;

export function sendSignal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // The process has already ended.
  }
}

/** Ends a process and all that it started, by id, and returns once they are gone. */
export async function endTree(proc: Proc): Promise<void> {
  if (!isAlive(proc)) return;
  const [ender, ...args] = platform.treeEnder(proc.pid) ?? [];
  if (ender) return void (await execa(ender, args, { reject: false }));
  // List the children first: once the parent is dead, they can no longer be traced to it.
  const children = await pidtree(proc.pid).catch(() => []);
  const all = [proc, ...children.filter((pid) => pid !== process.pid).map(procOf)];
  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    for (const { pid } of all.filter(isAlive)) sendSignal(pid, name);
    for (const until = Date.now() + GRACE_MS; all.some(isAlive) && Date.now() < until;) await delay(25);
  }
}
