import { mkdirSync, watch } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { JOURNAL } from './journal';

/** Calls back whenever any process appends to the journal. Returns the way to stop. */
export function watchJournal(state: string, onChange: () => void): () => void {
  mkdirSync(state, { recursive: true });
  const watcher = watch(state, (_, name) => name === JOURNAL && onChange());
  watcher.on('error', onChange);
  return () => watcher.close();
}

/** Calls back when HEAD may have moved. Git takes HEAD.lock for that even where only the branch's file changes. */
export function watchHead(gitDir: string, onChange: () => void): () => void {
  const watcher = watch(gitDir, (_, name) => name?.startsWith('HEAD') && onChange());
  watcher.on('error', onChange);
  return () => watcher.close();
}

export interface Wakeup {
  wake: () => void;
  /** Resolves once it has rung since the last call, or after `most` milliseconds. */
  wait: (most: number) => Promise<void>;
  close: () => void;
}

/** Rings when the journal grows, so that a loop can sleep on events. */
export function journalWakeup(state: string): Wakeup {
  let waking = new AbortController();
  const ring = (): void => waking.abort();
  return {
    wake: ring,
    close: watchJournal(state, ring),
    async wait(most) {
      await delay(Math.max(0, most), undefined, { signal: waking.signal }).catch(() => undefined);
      // A tool call makes several events.
      await delay(30);
      waking = new AbortController();
    },
  };
}
