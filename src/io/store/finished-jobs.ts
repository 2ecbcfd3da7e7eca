// The repository's finished jobs, the last one of each branch, for follow-ups.
import { join, relative, resolve } from 'node:path';
import { digest } from '../../model/digest';
import type { FinishedJob } from '../../model/job-folder';
import { writeText, exists } from '../files';
import { type Repository, sharedState } from '../workspace';
import { jsonNotesIn } from './json-notes';

const listOf = (repo: Repository): string => join(sharedState(repo), 'finished');

const fileOf = (repo: Repository, { branch, prefix }: Pick<FinishedJob, 'branch' | 'prefix'>): string =>
  join(listOf(repo), `${digest(`${branch} ${prefix}`)}.json`);

export function noteFinishedJob(repo: Repository, job: FinishedJob): void {
  // A relative path still holds once the repository has been moved.
  writeText(fileOf(repo, job), JSON.stringify({ ...job, archive: relative(repo.commonDir, job.archive) }));
}

/** Those whose record is still there, the newest first. */
export function finishedJobs(repo: Repository): FinishedJob[] {
  return jsonNotesIn<FinishedJob>(listOf(repo))
    .map((job) => ({ ...job, archive: resolve(repo.commonDir, job.archive) }))
    .filter(({ archive }) => exists(archive))
    .sort((a, b) => b.finishedAt - a.finishedAt);
}
