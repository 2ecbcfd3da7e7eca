// Lets what a command prints name its job, where the repository has several.
import type { JobView } from '../actions/base/job-view';
import { jobName } from '../actions/job-folders/list-jobs';
import type { Workspace } from '../io/workspace';

let picked: { name: string | null; others: JobView[] } = { name: null, others: [] };

/** The repository's other open jobs. */
export const otherJobs = (): JobView[] => picked.others;

/** Adds `--job` to each `brigade` command in a text, where it would be needed. */
export function withJobFlag(text: string): string {
  const { name } = picked;
  if (!name) return text;
  return text.replace(
    /(?<=^|["`]|Next: |, (?:or )?)brigade (?=[a-z])(?!plan |jobs|trust|doctor)/gm,
    () => `brigade --job ${name} `,
  );
}

/** `isNeeded` says that a command without `--job` could mean another job, or none. */
export function notePicked(job: Workspace, others: JobView[], isNeeded: boolean): void {
  picked = { name: isNeeded ? jobName(job) : null, others };
}
