import { dropSpareInstalls } from '../../io/git/spare-installs';
import { forgetFileCopies } from '../../io/store/file-copies';
import { appendEvents } from '../../io/store/journal';
import { prune } from '../../io/store/prune';
import { archiveRecord, copyRecord, freePath, hideArchives } from '../../io/store/record-files';
import { slugOf } from '../../model/display/format';
import { ANY_JOB } from '../../model/events';
import { ARCHIVE } from '../../model/job';
import { redacted } from '../base/find-secrets';
import { journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { rememberCost } from '../base/remember-cost';
import { closeSessions } from '../session/stop';
import { hooksInstalled, refreshHooks } from '../setup/hooks-plugin';
import { forgetLocalFiles } from '../worktrees/check-copies';
import { dropSubagentWorktrees } from '../worktrees/subagent-worktree';
import { dropWorktree } from '../worktrees/task-worktree';
import { trackedArchives, unstageRecord } from './record-in-branch';

/** The job's folder in the archive: a free one, unless an earlier try to finish has begun to fill one. */
async function archivePath(view: RepoJobView): Promise<string> {
  const name = `${new Date().toISOString().slice(0, 10)}-${slugOf(await redacted(view, view.job.goal))}`;
  return view.history.archive ?? freePath(view.root, `${ARCHIVE}/${name}`);
}

/** Copies the record to its folder in the archive, so that this can be committed while the job stays open. */
export async function copyToArchive(view: RepoJobView): Promise<string> {
  const path = await archivePath(view);
  journal(view, { type: 'archiving', path });
  copyRecord(view.root, path);
  return path;
}

/** Moves the record to the archive. Unless it is `shared`, git is told to ignore it there. */
export async function archiveJob(
  view: RepoJobView,
  shared: boolean,
): Promise<RepoJobView & { archive: string }> {
  rememberCost(view);
  for (const [id, { pin }] of view.history.tasks) {
    await closeSessions(loadRepoJob(view), id, 'Its job was archived.');
    if (pin?.worktree) await dropWorktree(view, id, pin);
  }
  await dropSubagentWorktrees(view);
  const [archive, tracked] = [await archivePath(view), shared ? null : await trackedArchives(view)];
  await unstageRecord(view);
  forgetLocalFiles(view.repo);
  dropSpareInstalls(view.repo);
  forgetFileCopies(view.repo);
  archiveRecord(view.root, archive);
  if (tracked) hideArchives(view.root, tracked);
  appendEvents(view.repo.state, ANY_JOB, { type: 'archived' });
  if (hooksInstalled()) refreshHooks();
  await prune(view.repo, Date.now());
  return { ...loadRepoJob(view), archive };
}
