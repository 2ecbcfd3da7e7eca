// Each live run notes how many workers it has, so that the runs of a repository keep one limit between them.
import { join } from 'node:path';
import type { Proc } from '../../model/events';
import type { WorkerShare } from '../../model/run';
import { readText, writeText, remove } from '../files';
import { isAlive, procOf } from '../process/process-identity';
import { type Repository, sharedState } from '../workspace';
import { jsonNotesIn } from './json-notes';
import { withMutex } from './mutex';

const sharesFolder = (repo: Repository): string => join(sharedState(repo), 'workers');
const shareFile = (repo: Repository): string => join(sharesFolder(repo), `${repo.key}.json`);

/** Lets `decide` see the other runs' shares, and notes its own, while no other run does the same. */
export function shareWorkers<T extends { share: WorkerShare }>(
  repo: Repository,
  decide: (others: WorkerShare[]) => T,
): Promise<T> {
  return withMutex(sharedState(repo), 'workers', () => {
    const others = jsonNotesIn<WorkerShare & { proc: Proc }>(sharesFolder(repo), shareFile(repo)).filter(
      ({ proc }) => isAlive(proc),
    );
    const decided = decide(others);
    const text = JSON.stringify({ ...decided.share, proc: procOf(process.pid) });
    if (readText(shareFile(repo)) !== text) writeText(shareFile(repo), text);
    return Promise.resolve(decided);
  });
}

export const giveUpWorkers = (repo: Repository): void => remove(shareFile(repo));
