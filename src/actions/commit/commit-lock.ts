import { withMutex } from '../../io/store/mutex';
import type { Workspace } from '../../io/workspace';
import type { RepoJobView } from '../base/job-view';
import { COMMIT_LOCK } from '../changes/current-job';
import { syncIndexAfterCommit } from '../changes/staged-work';
import { withJobLock } from '../lock/job-lock';

/** Runs a commit under the job's lock. Hooks stash and restore files, so nothing else may touch them then. */
export const committing = <T>(workspace: Workspace, work: (view: RepoJobView) => Promise<T>): Promise<T> =>
  withJobLock(workspace, (view) =>
    withMutex(view.repo.state, COMMIT_LOCK, async () => {
      // The last commit's process may have been killed half-way.
      await syncIndexAfterCommit(view.repo);
      return work(view);
    }),
  );
