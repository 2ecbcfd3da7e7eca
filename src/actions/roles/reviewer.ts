import { join } from 'node:path';
import { sentenceFor } from '../../agents/start-sentence';
import { writeText } from '../../io/files';
import { diffTrees, patchBetween } from '../../io/git/trees';
import { inDataFolder } from '../../io/store/data-folder';
import type { Workspace } from '../../io/workspace';
import { digest } from '../../model/digest';
import type { Review } from '../../model/job';
import { tasksOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isBusy, isStuck } from '../../model/state';
import { nextSteps } from '../../scheduler/next-steps';
import { unplannedReview } from '../../state/derive-review';
import { promptPath } from '../../state/derive-task';
import { lensesOf } from '../../state/route-coverage';
import { reviewerBriefing } from '../../text/briefings';
import { findingsBriefing } from '../../text/check-briefings';
import { checksOf, standardReviewPrompt } from '../../text/prompts';
import { type JobView, loadRepoJob, refuseWithoutJob, taskHistory } from '../base/job-view';
import { refuseIfAtWork } from '../base/refusals';
import { writeRecord } from '../base/write-record';
import { auditIfPinned } from '../changes/audit-changes';
import { jobChange } from '../changes/job-diff';
import { pinTask } from '../changes/pin';
import { withJobLock } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession, programFor } from '../session/open-session';
import { closeSessions } from '../session/stop';
import { busyWorkers } from '../task/start';

/** `final`, `w2`, `2` and `review-w2` all name a review. With no name, the one that is due, else the final one. */
export function reviewIn(view: JobView, name: string | undefined, due: 'review' | 'fix'): Review {
  refuseWithoutJob(view);
  const wanted = name ?? nextSteps(view.state).find(({ verb }) => verb === due)?.task ?? 'final';
  const id = wanted
    .toLowerCase()
    .replace(/^review-/, '')
    .replace(/^\d+$/, 'w$&');
  const planned = view.job.reviews.find((review) => review.id === id);
  if (planned) return planned;
  if (id === 'final' || view.job.pieces.some(({ wave }) => `w${wave}` === id)) return unplannedReview(id);
  throw new Refusal(`There is no review "${wanted}". Name final, or a wave such as w1.`, 'setup');
}

export function startReview(
  workspace: Workspace,
  name: string | undefined,
  options: LaunchOptions,
): Promise<Launch> {
  programFor(options);
  return withJobLock(workspace, async (before) => {
    const review = reviewIn(before, name, 'review');
    const id = `review-${review.id}`;
    const task = tasksOf(before.state).find((task) => task.id === id);
    refuseIfAtWork(task && isBusy(task.status) ? task : busyWorkers(before)[0]);
    const change = await jobChange(before);
    if (change.before === change.after)
      throw new Refusal('The job has changed no file yet, so there is nothing to review.');

    const ofWave =
      before.state.waves.find(({ number }) => number === review.wave)?.pieces.flatMap(({ files }) => files) ??
      [];
    const changed = (
      ofWave.length > 0 ? ofWave : await diffTrees(before.repo, change.before, change.after)
    ).map(({ path }) => path);
    const prompt = review.prompt ?? promptPath(id);
    if (!review.prompt) writeRecord(before, { [prompt]: standardReviewPrompt(before.job, review) });
    const reads = inDataFolder('diffs', `${digest(before.root)}-${review.id}`);
    const diffFile = join(reads, 'job.diff');
    writeText(diffFile, await patchBetween(before.repo, change.before, change.after), 0o600);

    const view = await closeSessions(before, id, 'Another review has taken over.');
    const earlier = taskHistory(view, id);
    const carriesOn = task && isStuck(task.status) ? earlier.sessions.at(-1) : undefined;
    const contract = { owns: [], checks: checksOf([...view.job.pieces, review]) };
    if (carriesOn || earlier.strays.length > 0) await auditIfPinned(view, id);
    else await pinTask(view, id, { contract, basis: '' });
    return openSession(
      view,
      {
        task: id,
        role: 'reviewer',
        model: 'opus',
        mark: '',
        carriesOn,
        reads,
        effort: review.effort ?? 'medium',
        pin: taskHistory(loadRepoJob(view), id).pin,
        prompt: sentenceFor(id, prompt),
        briefing: reviewerBriefing(
          diffFile,
          lensesOf(view.state.route, review, changed),
          findingsBriefing(view.state),
        ),
      },
      options,
    );
  });
}
