import { join } from 'node:path';
import { sentenceFor } from '../../agents/start-sentence';
import { taskHistory } from '../../history/job-history';
import { writeText } from '../../io/files';
import { retainTrees } from '../../io/git/retain-trees';
import { diffTrees, patchBetween } from '../../io/git/trees';
import { inDataFolder } from '../../io/store/data-folder';
import type { Workspace } from '../../io/workspace';
import { digest } from '../../model/digest';
import { PLAN } from '../../model/job';
import { checksOf, openOwnDefects, piecesOf, taskWithId } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isStuck } from '../../model/state';
import { amendedAt } from '../../model/steering';
import { reviewedWave, type TaskId } from '../../model/task-id';
import { reviewIn } from '../../state/derive-review';
import { promptPath } from '../../state/derive-task';
import { reviewFocusOf } from '../../state/route-coverage';
import { findingsBriefing } from '../../text/check-briefings';
import { standardReviewPrompt } from '../../text/prompts';
import { reviewerBriefing } from '../../text/review-briefing';
import { steeringDigest } from '../../text/steering-briefings';
import { journal } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { jobChange } from '../changes/job-diff';
import { whenAllowed } from '../lock/job-lock';
import { type Launch, type LaunchOptions, openSession } from '../session/open-session';

export function startReview(workspace: Workspace, id: TaskId, options: LaunchOptions): Promise<Launch> {
  return whenAllowed(workspace, { verb: 'review', task: id }, async (view) => {
    const review = reviewIn(view.job, reviewedWave(id));
    const task = taskWithId(view.state, id);
    const change = await jobChange(view);
    // If the person accepted pieces that built nothing, let the review run, so that it tells them.
    if (change.before === change.after && !piecesOf(view.state).some(({ status }) => status === 'accepted'))
      throw new Refusal('The job has changed no file yet, so there is nothing to review.');

    const ofWave =
      view.state.waves.find(({ number }) => number === review.wave)?.pieces.flatMap(({ files }) => files) ??
      [];
    const changed = (
      ofWave.length > 0 ? ofWave : await diffTrees(view.repo, change.before, change.after)
    ).map(({ path }) => path);
    const prompt = review.prompt ?? promptPath(id);
    if (!review.prompt) writeRecord(view, { [prompt]: standardReviewPrompt(view.job, review) });
    const reads = inDataFolder('diffs', `${digest(view.root)}-${review.id}`);
    const diffFile = join(reads, 'job.diff');
    writeText(diffFile, await patchBetween(view.repo, change.before, change.after), 0o600);

    const earlier = taskHistory(view, id);
    const isSameGoal = amendedAt(view.state.steering) < (earlier.reviewing?.at ?? Infinity);
    const carriesOn = task && isStuck(task.status) && isSameGoal ? earlier.sessions.at(-1) : undefined;
    const contract = { owns: [], checks: checksOf([...view.job.pieces, review]) };
    await retainTrees(view.repo, change.before, change.after);
    const launch = await openSession(
      view,
      {
        task: id,
        role: 'reviewer',
        model: 'opus',
        carriesOn,
        reads,
        effort: review.effort ?? 'medium',
        // A new snapshot would make the last reviewer's strays pass for the user's own changes.
        pin: carriesOn || earlier.strays.length > 0 ? undefined : { contract, basis: '' },
        prompt: sentenceFor(id, prompt),
        attachments: [prompt, PLAN],
        briefing: reviewerBriefing({
          diffFile,
          isFinal: review.wave === null,
          requirements: view.job.requirements,
          requirementsFile: view.job.kind === 'unsplit' ? prompt : PLAN,
          ownDefects: view.state.reviews.filter((each) => each.task.id === id).flatMap(openOwnDefects),
          lenses: reviewFocusOf(view.state.route, review, changed),
          findings: findingsBriefing(view.state),
          steering: steeringDigest(view.state.steering),
        }),
      },
      options,
    );
    journal(view, { type: 'reviewing', task: id, change });
    return launch;
  });
}
