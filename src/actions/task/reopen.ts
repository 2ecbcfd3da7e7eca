import { taskHistory } from '../../history/job-history';
import type { Model } from '../../model/models';
import type { TaskId } from '../../model/task-id';
import { REOPENED } from '../../plan/progress-entries';
import { type RepoJobView, journal } from '../base/job-view';
import { stampProgress } from '../base/write-record';
import { closeSessions } from '../session/stop';
import { dropWorktree } from '../worktrees/task-worktree';

/** Makes a finished piece ready again, with its work in place. Call it under the job's lock. */
export async function reopenPiece(before: RepoJobView, id: TaskId, model?: Model): Promise<void> {
  const view = await closeSessions(before, id, 'It was reopened.');
  const { pin } = taskHistory(view, id);
  if (pin) await dropWorktree(view, id, pin);
  stampProgress(view, id, 'partial', [`Outcome: ${REOPENED}. Its earlier work is still in the files.`]);
  journal(view, { type: 'reopened', task: id, model });
}
