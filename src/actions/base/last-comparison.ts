// Tells, without running git, whether the job's last comparison with git still holds.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { History } from '../../history/job-history';
import { stampOf } from '../../io/disk-files';
import { readText } from '../../io/files';
import { headCommit } from '../../io/git/head';
import { statOf } from '../../io/paths';
import type { Repository } from '../../io/workspace';
import { digest } from '../../model/digest';
import type { Comparison } from '../../model/events';
import { jsonIn } from '../../model/json';
import type { TaskId } from '../../model/task-id';
import type { JobView } from './job-view';

/** What the last comparison looked at and found. It is only a cache. */
export interface LastComparison {
  paths: string[];
  basis: string;
  comparison: Comparison;
}

export const lastComparisonFile = (repo: Repository): string => join(repo.state, 'last-comparison.json');

/** A digest of all that a comparison depends on. It takes no process to work out. */
export function comparisonBasis({ root, history }: JobView, repo: Repository, paths: string[]): string {
  const tasks = [...history.tasks].flatMap(([id, task]) => {
    const { change, reviewed, leftOut, files, left } = task;
    const atWork = !change && files.length > 0 && left;
    return change || reviewed || atWork ? [[id, change?.after, reviewed?.at, leftOut, atWork]] : [];
  });
  const stamps = paths.map((path) => stampOf(statOf(join(root, path))));
  return digest(JSON.stringify([history.job, headCommit(repo), tasks, history.undos.length, stamps]));
}

/** Whether the history already says what a comparison has found. */
export function isKnown(history: History, { tasks, ...rest }: Comparison): boolean {
  const { outdated, undoneInFilesOnly } = history;
  return (
    isDeepStrictEqual(rest, { outdated, undoneInFilesOnly }) &&
    Object.entries(tasks).every(([id, found]) => {
      const { committed, altered, discarded } = history.tasks.get(id as TaskId) ?? {};
      return isDeepStrictEqual(found, { committed, altered, discarded });
    })
  );
}

export function isComparisonDue(view: JobView): boolean {
  const { repo, history } = view;
  const hasWork = [...history.tasks.values()].some(({ change, reviewed }) => change ?? reviewed);
  if (!repo || !(hasWork || history.undos.length > 0)) return false;
  const last = jsonIn<LastComparison>(readText(lastComparisonFile(repo)) ?? '');
  return (
    !last || last.basis !== comparisonBasis(view, repo, last.paths) || !isKnown(history, last.comparison)
  );
}
