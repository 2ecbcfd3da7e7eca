// Compares the job's finished work, line by line, with the branch and with the files.
import { isLockFile } from '../../guards/lock-files';
import { differsOnlyInLineEndings, type Edit, standingOf } from '../../guards/replay-edit';
import { type EditInGit, findEditInGit, withoutEdits } from '../../guards/work-in-git';
import { taskHistory } from '../../history/job-history';
import { writeText } from '../../io/files';
import { lastCommitOf, shortIds } from '../../io/git/file-history';
import type { Comparison, EventBody, WorkInGit } from '../../model/events';
import { isSameVersion } from '../../model/file-version';
import { isFix, reviewedWave, type TaskId } from '../../model/task-id';
import { journal, type RepoJobView } from '../base/job-view';
import { isKnown, type LastComparison, lastComparisonFile } from '../base/last-comparison';
import type { GitVersions } from './git-versions';
import { gatherVersions, type JobEdits, type JobVersions } from './job-versions';

export interface Compared {
  /** For each task with finished work, how its edit of each file stands. */
  edits: Map<TaskId, Map<string, EditInGit>>;
  comparison: Comparison;
  write: GitVersions['write'];
  /** The event with the result, if the journal could not take it. */
  unsaved: EventBody[];
}

/** Makes the comparison, and journals it if it says anything new. */
export async function compareWithGit(view: RepoJobView): Promise<Compared> {
  const versions = await gatherVersions(view);
  const { steps, paths, basis } = versions;
  const edits = new Map<TaskId, Map<string, EditInGit>>();
  const undonePaths = new Map<TaskId, string[]>();
  for (const step of steps) {
    const { task, kind } = step;
    if (!task || (kind !== 'work' && kind !== 'undo')) continue;
    const found = findInGit(step, versions);
    if (kind === 'work') {
      // A branch that never had some lines also holds the edit that deletes them.
      for (const [path, edit] of found)
        if (!edit.commit && [...edits.values()].some((earlier) => isPending(earlier.get(path))))
          edit.committed = false;
      edits.set(task, found);
    }
    const stillThere = [...found].filter(([, { isUndoPending }]) => isUndoPending);
    if (kind === 'undo' && stillThere.length > 0)
      undonePaths.set(task, [...(undonePaths.get(task) ?? []), ...stillThere.map(([path]) => path)]);
  }
  const comparison: Comparison = {
    tasks: {},
    outdated: steps.flatMap((step) =>
      step.task && step.kind === 'review' && isOutdated(view, step, versions) ? step.task : [],
    ),
    undoneInFilesOnly: [...undonePaths.keys()],
  };
  for (const [id, found] of edits)
    comparison.tasks[id] = await sumUp(view, id, found, undonePaths.get(id) ?? [], versions);
  const held = Object.values(comparison.tasks).flatMap(({ committed }) =>
    committed?.commit ? committed : [],
  );
  const short = await shortIds(
    view.repo,
    held.map(({ commit }) => commit ?? ''),
  );
  for (const each of held) each.commit = short.get(each.commit ?? '') ?? null;

  const events: EventBody[] = isKnown(view.history, comparison) ? [] : [{ type: 'compared', comparison }];
  const compared = { edits, comparison, write: versions.write };
  try {
    journal(view, ...events);
    const last: LastComparison = { paths, basis, comparison };
    writeText(lastComparisonFile(view.repo), JSON.stringify(last));
    return { ...compared, unsaved: [] };
  } catch {
    // The job can still be read in a read-only folder, or on a full disk.
    return { ...compared, unsaved: events };
  }
}

const laterEdits = (
  { stepsOn }: JobVersions,
  path: string,
  at: number,
  counts: (step: JobEdits) => boolean,
): Edit[] =>
  stepsOn(path).flatMap((step) => (step.at > at && counts(step) ? (step.edits.get(path) ?? []) : []));

function findInGit(step: JobEdits, versions: JobVersions): Map<string, EditInGit> {
  const found = new Map<string, EditInGit>();
  for (const [path, edit] of step.edits) {
    const made = laterEdits(versions, path, step.at, ({ kind }) => kind !== 'undo' && kind !== 'review');
    const undos = laterEdits(
      versions,
      path,
      step.at,
      ({ kind, task }) => kind === 'undo' && task !== step.task,
    );
    found.set(path, findEditInGit(edit, { made, undos }, versions.fileOf(path), step.isCommittedSince(path)));
  }
  // Setup rewrites lock files, so their lines tell little. One counts as committed with the rest of the work.
  const isRestCommitted = ![...found].some(([path, edit]) => !isLockFile(path) && isPending(edit));
  for (const [path, edit] of [...found].filter(([each]) => isLockFile(each))) {
    edit.committed =
      edit.inHead === 'holds' ||
      (edit.inHead === 'altered' && isRestCommitted && step.isCommittedSince(path));
    if (edit.inFiles === 'altered') edit.inFiles = 'holds';
  }
  return found;
}

/** Whether a file has lines of the task's that are still to be committed. */
export const isPending = (edit: EditInGit | undefined): boolean =>
  edit !== undefined && !edit.committed && edit.inFiles !== 'lacks';

async function sumUp(
  view: RepoJobView,
  id: TaskId,
  found: Map<string, EditInGit>,
  undone: string[],
  { commitIds, unseen }: JobVersions,
): Promise<WorkInGit> {
  const pathsWhere = (test: (edit: EditInGit) => boolean): string[] =>
    [...found].flatMap(([path, edit]) => (test(edit) ? path : []));
  const { leftOut, committed: known } = taskHistory(view, id);
  const [held, altered] = [
    pathsWhere(({ committed }) => committed),
    pathsWhere(({ inFiles }) => inFiles !== 'holds'),
  ];
  const left = [
    ...pathsWhere(isPending),
    ...undone,
    ...leftOut.filter((path) => Object.hasOwn(unseen, path)),
  ];
  const isGone = ([path, { inFiles }]: [string, EditInGit]): boolean =>
    inFiles === 'lacks' || isLockFile(path);
  const discarded = altered.length > 0 && [...found].every(isGone);
  // A run leaves out files that hold changes of the user's too. The task then counts as partly committed.
  const isSettled =
    left.length > 0
      ? left.every((path) => leftOut.includes(path))
      : held.length > 0 || (found.size === 0 && known);
  if (!isSettled) return { committed: null, altered, discarded };
  const ids = new Set(held.map((path) => found.get(path)?.commit));
  const commit =
    commitIds.find((each) => ids.has(each)) ?? (held.length > 0 ? await lastCommitOf(view.repo, held) : null);
  return { committed: { commit, left }, altered, discarded };
}

/** Whether the job's files are no longer what a review was given. Fixes and later waves do not count. */
function isOutdated({ job }: RepoJobView, review: JobEdits, versions: JobVersions): boolean {
  const reviewed = review.task ? (reviewedWave(review.task) ?? Infinity) : Infinity;
  const isExpected = ({ kind, task }: JobEdits): boolean =>
    kind === 'reformat' ||
    kind === 'unfinished' ||
    (kind === 'work' &&
      task !== null &&
      (isFix(task) || job.pieces.some(({ id, wave }) => id === task && wave > reviewed)));
  const hasChanged = ([path, edit]: [string, Edit]): boolean => {
    const now = withoutEdits(versions.fileOf(path).now, laterEdits(versions, path, review.at, isExpected));
    return !isLockFile(path) && !isSameVersion(edit.to, now) && !differsOnlyInLineEndings(edit.to, now);
  };
  const isUnseen = ([path, edit]: [string, Edit]): boolean =>
    !isLockFile(path) && standingOf(edit, review.result(path)) !== 'holds';
  const built = versions.steps.filter(
    (step) => step.kind === 'work' && step.at > review.at && !isExpected(step),
  );
  return [...review.edits].some(hasChanged) || built.some(({ edits }) => [...edits].some(isUnseen));
}
