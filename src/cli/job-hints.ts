// Lets what a command prints name its job, where the repository has several.
import type { JobView } from '../actions/base/job-view';
import { jobName } from '../actions/job-folders/list-jobs';
import type { Workspace } from '../io/workspace';

let picked: { name: string; others: JobView[] } | null = null;

/** The other jobs, where the command had a choice. */
export const otherJobs = (): JobView[] => picked?.others ?? [];

/** Adds `--job` to each `brigade` command in a text, where it would be needed. */
export function withJobFlag(text: string): string {
  if (!picked) return text;
  const { name } = picked;
  return text.replace(
    /(?<=^|["`]|Next: |, (?:or )?)brigade (?=[a-z])(?!plan |jobs|trust|doctor)/gm,
    () => `brigade --job ${name} `,
  );
}

/** `isNeeded` says that a command without `--job` could mean another job, or none. */
export function notePicked(job: Workspace, others: JobView[], isNeeded: boolean): void {
  picked = isNeeded ? { name: jobName(job), others } : null;
}
