import { appendEvents } from '../../io/store/journal';
import { journalWakeup } from '../../io/store/watch';
import { type Workspace } from '../../io/workspace';
import { ANY_JOB } from '../../model/events';
import { isLive } from '../../model/run';
import { type JobView, loadJob, loadRepoJob } from '../base/job-view';
import { whereRunIs } from './move-run';

/** Asks the live run to pause, go on or stop. Its supervisor reads that from the journal. */
export function steerRun(workspace: Workspace, to: 'running' | 'paused' | 'stopping'): void {
  appendEvents(loadRepoJob(whereRunIs(workspace)).repo.state, ANY_JOB, { type: 'run-asked', to });
}

/** Calls `onView` now and at each change, until the run ends or `signal` aborts. Returns the last view. */
export async function followRun(
  workspace: Workspace,
  onView: (view: JobView) => void,
  signal?: AbortSignal,
): Promise<JobView> {
  const wakeup = journalWakeup(loadRepoJob(workspace).repo.state);
  signal?.addEventListener('abort', wakeup.wake);
  try {
    for (;;) {
      const view = loadJob(workspace);
      const moved = isLive(view.state.run) ? workspace : whereRunIs(workspace);
      if (moved !== workspace) return await followRun(moved, onView, signal);
      onView(view);
      if (!isLive(view.state.run) || signal?.aborted) return view;
      // Poll as well, since a killed supervisor writes no event.
      await wakeup.wait(1000);
    }
  } finally {
    wakeup.close();
  }
}
