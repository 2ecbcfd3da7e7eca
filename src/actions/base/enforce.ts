// Turns the rulebook's answer into an error for whoever asked.
import type { Intent } from '../../model/intent';
import { NotAllowed } from '../../model/refusal';
import { rule } from '../../rules/rulebook';
import { type JobView, refuseWithoutJob } from './job-view';

/** Throws `NotAllowed` unless the rulebook allows the intent in this view of the job. */
export function enforce(view: JobView, intent: Intent): void {
  const ruling = rule(view.state, intent);
  if (ruling.kind === 'allowed') return;
  if (ruling.cause === 'no-job') refuseWithoutJob(view);
  throw new NotAllowed(ruling.reason, ruling.cause === 'job' ? 'job' : 'setup', ruling.offer);
}

/** A `catch` handler that swallows `NotAllowed`, for automatic actions that may have been done already. */
export function ignoreNotAllowed(error: unknown): null {
  if (error instanceof NotAllowed) return null;
  throw error;
}
