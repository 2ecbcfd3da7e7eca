import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { Proc } from '../../model/events';
import { Refusal } from '../../model/refusal';
import { namesIn } from '../files';
import { isAlive, procOf } from '../process/process-identity';

const MOST_WAIT_MS = 15 * 60_000;

/**
 * Runs `work` while holding the lock `name`, which excludes other processes and other calls in this one. Each
 * contender writes a file that names its process, and has the lock if it then sees no other living one. Lock
 * libraries use a timeout instead, so they wait for a dead holder and take the lock from a sleeping one.
 */
export async function withMutex<T>(state: string, name: string, work: () => Promise<T>): Promise<T> {
  const folder = join(state, 'locks', name);
  mkdirSync(folder, { recursive: true });
  const { pid, born } = procOf(process.pid);
  const mine = [pid, encodeURIComponent(born), randomUUID()].join('+');
  const isFree = (): boolean => !readdirSync(folder).some((entry) => entry !== mine && lives(folder, entry));

  for (let waited = 0; waited < MOST_WAIT_MS;) {
    if (isFree()) {
      writeFileSync(join(folder, mine), '');
      try {
        if (isFree()) return await work();
      } finally {
        rmSync(join(folder, mine), { force: true });
      }
    }
    const pause = 5 + Math.random() * Math.min(200, 20 + waited / 20);
    waited += await delay(pause, pause);
  }
  throw new Refusal('Another Brigade is still busy here. Try again.');
}

const procIn = (entry: string): Proc => {
  const [pid, born = ''] = entry.split('+');
  return { pid: Number(pid), born: decodeURIComponent(born) };
};

/** Whether a contender's process lives. A dead one's file is removed. */
function lives(folder: string, entry: string): boolean {
  if (isAlive(procIn(entry))) return true;
  rmSync(join(folder, entry), { force: true });
  return false;
}

export const isHeld = (state: string, name: string): boolean =>
  namesIn(join(state, 'locks', name)).some((entry) => isAlive(procIn(entry)));
