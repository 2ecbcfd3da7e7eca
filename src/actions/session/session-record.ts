// What a session has written to the job's record, and whether that is new.
import { progressDigest, taskHistory } from '../../history/job-history';
import type { SessionHistory } from '../../history/session-history';
import { readRecordFile } from '../../io/store/record-files';
import { digest } from '../../model/digest';
import { type Entry, PROGRESS } from '../../model/job';
import { PLANNER, type TaskId } from '../../model/task-id';
import { readProgress } from '../../plan/progress-entries';
import type { RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';

/** The progress entries where the task works, which in a worktree are not yet the checkout's. */
function entriesOf(view: RepoJobView, id: TaskId): Entry[] {
  const { pin, prepared } = taskHistory(view, id);
  return pin?.worktree && prepared
    ? readProgress(readRecordFile(folderOf(workingTreeOf(view, pin)), PROGRESS) ?? '')
    : view.job.entries;
}

/** A digest that changes whenever a session of the task writes its part of the record. */
export function recordDigest(view: RepoJobView, task: TaskId): string {
  return task === PLANNER ? digest(JSON.stringify(view.files)) : progressDigest(entriesOf(view, task), task);
}

/** The entry that a worker has written since its session began or was last judged, if there is one. */
export function newEntryOf(view: RepoJobView, { task, mark }: SessionHistory): Entry | undefined {
  const entries = entriesOf(view, task);
  if (progressDigest(entries, task) === mark) return undefined;
  return entries.findLast((entry) => entry.task === task && !entry.stamp);
}
