// Carries out what the planner has made of a change of the goal.
import { digest } from '../../model/digest';
import { listed } from '../../model/display/format';
import type { JobFiles } from '../../model/job';
import { piecesOf } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isDone } from '../../model/state';
import {
  type PlanOutline,
  amendmentsIn,
  awaitsPlanner,
  type Revision,
  wasDropped,
} from '../../model/steering';
import { type TaskId, taskName } from '../../model/task-id';
import { promptSeen } from '../../model/ticket';
import { addToGoal } from '../../plan/edit/edit-goal';
import { type JobView, journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { writeRecord } from '../base/write-record';
import { passOnPromptEdit } from '../session/news';
import { promptGiven } from '../session/ticket';
import { reopenPiece } from '../task/reopen';
import { takeAllWorkOut } from '../task/undo';

export function outlineOf({ job, files }: JobView): PlanOutline {
  return Object.fromEntries(
    job.pieces.map(({ id, wave, owns, model, prompt }) => [
      id,
      {
        wave,
        row: digest(JSON.stringify([wave, owns, model])),
        prompt: prompt && promptSeen(prompt, files[prompt] ?? '').words,
      },
    ]),
  );
}

/** Writes into the record each amendment that its goal lacks. Returns a fresh view. */
export function writeAmendments(view: RepoJobView): RepoJobView {
  const changed: JobFiles = {};
  for (const sentence of amendmentsIn(view.state.steering))
    Object.assign(changed, addToGoal({ ...view.files, ...changed }, sentence));
  if (Object.keys(changed).length === 0) return view;
  writeRecord(view, changed);
  return loadRepoJob(view);
}

/** At the end of the planner's turn: reopens, tells and takes out the pieces that it has changed. */
export async function takeUpRevision(stale: RepoJobView): Promise<RepoJobView> {
  const view = writeAmendments(stale);
  const before = view.state.steering.find(awaitsPlanner)?.before;
  if (!before) return view;
  const now = outlineOf(view);
  const revision: Revision = { added: [], changed: [], reopened: [], dropped: [], troubles: [] };
  for (const { id, status } of piecesOf(view.state)) {
    const [was, is] = [before[id], now[id]];
    const isRewritten = was?.prompt && was.prompt !== is?.prompt;
    // A worker that has had the new prompt before it finished has nothing to catch up on.
    if (isRewritten && isDone(status) && promptGiven(view, id)?.words !== is?.prompt) {
      await reopenPiece(loadRepoJob(view), id);
      revision.reopened.push(id);
    } else if (!was) revision.added.push(id);
    else if (isRewritten || was.row !== is?.row) {
      await passOnPromptEdit(loadRepoJob(view), id, true);
      revision.changed.push(id);
    }
  }
  const gone = (Object.keys(before) as TaskId[]).filter(
    (id) => !now[id] && !wasDropped(view.state.steering, id),
  );
  // A row that cannot be read is not one that was dropped.
  const isReadable = view.job.problems.every(({ severity }) => severity !== 'error');
  if (!isReadable && gone.length > 0)
    revision.troubles.push(
      `The plan has errors, so any work of ${listed(gone.map(taskName))}, which it no longer lists, stays in the files.`,
    );
  for (const id of isReadable ? gone.sort((a, b) => (before[b]?.wave ?? 0) - (before[a]?.wave ?? 0)) : []) {
    revision.dropped.push(id);
    await takeAllWorkOut(loadRepoJob(view), { verb: 'undo', task: id }, before[id]?.wave ?? null).catch(
      (error: unknown) => {
        if (!(error instanceof Refusal)) throw error;
        revision.troubles.push(`The work of ${taskName(id)} stays in the files. ${error.message}`);
      },
    );
  }
  journal(view, { type: 'revised', revision });
  return loadRepoJob(view);
}
