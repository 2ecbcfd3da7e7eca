import { join } from 'node:path';
import { sentenceFor } from '../../agents/start-sentence';
import { digest } from '../../model/digest';
import type { Review } from '../../model/job';
import { tasksOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isBusy, isStuck } from '../../model/state';
import { writeText } from '../../io/files';
import { inHome } from '../../io/store/data-folder';
import { diffTrees, patchBetween } from '../../io/git/trees';
import type { Workspace } from '../../io/workspace';
import { reviewerBriefing } from '../../text/briefings';
import { findingsBriefing } from '../../text/check-briefings';
import { lensesOf } from '../../state/route-coverage';
import { unplannedReview } from '../../state/derive-review';
import { nextSteps } from '../../scheduler/next-steps';
import { checksOf, standardReviewPrompt } from '../../text/prompts';
import { promptPath } from '../../state/derive-task';
import { auditIfPinned } from '../changes/audit-changes';
import { exclusive } from '../lock/job-lock';
import { jobChange } from '../changes/job-diff';
import { type How, type Launch, openSession, programFor } from '../session/open-session';
import { pinTask } from '../changes/pin';
import { refuseIfAtWork } from '../base/refusals';
import { busyWorkers } from '../task/start';
import { closeSessions } from '../session/stop';
import { deskAt, historyOf, refuseWithoutJob, type View } from '../base/job-view';
import { writeRecord } from '../base/write-record';

/** `final`, `w2`, `2` and `review-w2` all name a review. With no name, the one that is due, else the final one. */
export function reviewIn(view: View, name: string | undefined, due: 'review' | 'fix'): Review {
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

export function startReview(workspace: Workspace, name: string | undefined, how: How): Promise<Launch> {
  programFor(how);
  return exclusive(workspace, async (before) => {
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
    const reads = inHome('diffs', `${digest(before.root)}-${review.id}`);
    const diffFile = join(reads, 'job.diff');
    writeText(diffFile, await patchBetween(before.repo, change.before, change.after), 0o600);

    const desk = await closeSessions(before, id, 'Another review has taken over.');
    const earlier = historyOf(desk, id);
    const carriesOn = task && isStuck(task.status) ? earlier.sessions.at(-1) : undefined;
    const contract = { owns: [], checks: checksOf([...desk.job.pieces, review]) };
    if (carriesOn || earlier.strays.length > 0) await auditIfPinned(desk, id);
    else await pinTask(desk, id, { contract, basis: '' });
    return openSession(
      desk,
      {
        task: id,
        role: 'reviewer',
        model: 'opus',
        mark: '',
        carriesOn,
        reads,
        effort: review.effort ?? 'medium',
        pin: historyOf(deskAt(desk), id).pin,
        prompt: sentenceFor(id, prompt),
        briefing: reviewerBriefing(
          diffFile,
          lensesOf(desk.state.route, review, changed),
          findingsBriefing(desk.state),
        ),
      },
      how,
    );
  });
}
