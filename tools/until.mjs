import { setTimeout as wait } from 'node:timers/promises';

/** How long a test waits for anything. PATIENCE_MS shortens it while one is at work on a failing test. */
export const PATIENCE = Number(process.env.PATIENCE_MS ?? 60_000);

/** Polls until `probe` gives something truthy, and returns it. `what` completes "Timed out waiting for". */
export async function until(what, probe, timeout = PATIENCE) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}.`);
    await wait(50);
  }
}
