import { join } from 'node:path';
import { writeText } from '../../io/files';
import type { CheckRun } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from './job-view';

/**
 * A refusal as the result of a check, so that it reaches the worker and the person as any failure does. All
 * of `whole` goes to its log.
 */
export function failedCheck(
  { repo }: RepoJobView,
  task: TaskId,
  whole: string,
  run: Pick<CheckRun, 'command' | 'exit' | 'output' | 'failures'>,
): CheckRun {
  const log = join(repo.state, 'logs', `${task}-${Date.now()}-refusal.log`);
  writeText(log, whole);
  return { ...run, timedOut: false, ms: 0, truncated: run.output !== whole, log };
}
