import { forgetFileCopies } from '../../io/store/file-copies';
import { appendEvents } from '../../io/store/journal';
import { prune } from '../../io/store/prune';
import { archiveRecord } from '../../io/store/record-files';
import { slugOf } from '../../model/display/format';
import { ANY_JOB } from '../../model/events';
import { redacted } from '../base/find-secrets';
import { loadRepoJob, type RepoJobView } from '../base/job-view';
import { closeSessions } from '../session/stop';
import { hooksInstalled, refreshHooks } from '../setup/hooks-plugin';
import { forgetLocalFiles } from '../worktrees/check-copies';
import { dropSubagentWorktrees } from '../worktrees/subagent-worktree';
import { dropWorktree } from '../worktrees/task-worktree';

export async function archiveJob(view: RepoJobView): Promise<RepoJobView & { archive: string }> {
  for (const [id, { pin }] of view.history.tasks) {
    await closeSessions(loadRepoJob(view), id, 'Its job was archived.');
    if (pin?.worktree) await dropWorktree(view, id, pin);
  }
  await dropSubagentWorktrees(view);
  forgetLocalFiles(view.repo);
  forgetFileCopies(view.repo);
  const archive = archiveRecord(
    view.root,
    `${new Date().toISOString().slice(0, 10)}-${slugOf(await redacted(view, view.job.goal))}`,
  );
  // The subscription's usage belongs to the user, not the job, so it is carried over.
  appendEvents(view.repo.state, ANY_JOB, { type: 'archived' }, { type: 'usage', usage: view.state.usage });
  if (hooksInstalled()) refreshHooks();
  await prune(view.repo, Date.now());
  return { ...loadRepoJob(view), archive };
}
