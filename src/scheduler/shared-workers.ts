// The runs of a repository share one limit on workers, and take turns at it.
import type { WorkerShare } from '../model/run';

/**
 * Whether the other runs leave this one room for one more worker. A run that is queued goes first if it has
 * fewer workers, or as many and has waited longer, so that a large job cannot starve a small one.
 */
export function hasSharedRoom(own: WorkerShare, others: WorkerShare[]): boolean {
  const all = [own, ...others];
  const free = Math.max(...all.map(({ workers }) => workers)) - all.reduce((sum, { busy }) => sum + busy, 0);
  const ahead = others.filter(
    ({ busy, queuedAt }) =>
      queuedAt !== null && (busy < own.busy || (busy === own.busy && queuedAt < (own.queuedAt ?? Infinity))),
  );
  return free > ahead.length;
}
