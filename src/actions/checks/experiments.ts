// Finds out, with no model, whether a passing check depends on a task's work, and whether it was weakened.
import { join } from 'node:path';
import { passed } from '../../guards/check-failures';
import type { ChangedFile } from '../../guards/verification/changes';
import { type Edit, planExperiments } from '../../guards/verification/experiments';
import { isInvisibleToChecks } from '../../guards/verification/file-roles';
import { judgeTestChanges } from '../../guards/verification/weakening';
import { projectChecksOf } from '../../history/check-history';
import { remove } from '../../io/files';
import { diffTrees, withPathsFrom, readBlobs, withTexts } from '../../io/git/trees';
import { listed } from '../../model/display/format';
import type { Change, Findings } from '../../model/events';
import { inRecord } from '../../model/job';
import { checksOf, piecesOf } from '../../model/queries';
import { hasPassed } from '../../model/state';
import type { RepoJobView } from '../base/job-view';
import { projectFilesAt } from '../base/project-files';
import { runCommand, type RunLocation } from '../base/run-command';
import { folderOf } from '../base/task-folder';
import { withScratchCopy } from '../worktrees/check-copies';

export interface Trial {
  /** Where the checks have just passed. `tree` holds the files that were there. */
  where: RunLocation;
  tree: string;
  checks: string[];
  change: Change;
  /** The task's files that git ignores. They are removed when its work is taken back. */
  ignored: string[];
  /** What the task was asked to do, which may include removing a test. */
  prompt: string;
}

const CANNOT_TELL =
  'Its check does not pass in a copy of the project, so Brigade could not try whether it depends on the work.';

/** Runs the checks in a scratch copy with the work taken back or spoiled, three times at most. */
export async function experimentOn(view: RepoJobView, trial: Trial): Promise<Findings> {
  const { where, tree, checks, change, prompt } = trial;
  const files = await changedFiles(view, change);
  const others = checksOf([
    { checks: projectChecksOf(view.history).filter((check) => !view.history.red.has(check)) },
    ...piecesOf(view.state).filter(({ status, id }) => hasPassed(status) && id !== where.task),
  ]).filter((check) => !checks.includes(check));
  const setup = { commands: [...checks, ...others], read: projectFilesAt(folderOf(where.tree)).read };
  const { subject, takeBack, spoil, oldTests } = planExperiments(files, setup);
  const findings = (oldTestsFail: boolean, oldCodeFails = false): Findings => {
    const { weakenings, remarks } = judgeTestChanges(files, setup, prompt, { oldTestsFail, oldCodeFails });
    return { doubts: weakenings, remarks, weakened: weakenings.length > 0 };
  };
  const unseen = (found: Findings): Findings => {
    const text = `Its check does not see its work: it still passes with nonsense in place of ${listed(subject, 5)}.`;
    const isHarmless = files.every(
      (file) => !subject.includes(file.path) || isInvisibleToChecks(file, prompt),
    );
    return isHarmless
      ? { ...found, remarks: [...found.remarks, text] }
      : { ...found, doubts: [...found.doubts, text] };
  };
  // If worktrees do not work for this project at all, that is only a remark, not a doubt.
  const untried = (found: Findings): Findings =>
    view.state.worktrees
      ? { ...found, doubts: [...found.doubts, CANNOT_TELL], untried: true }
      : { ...found, remarks: [...found.remarks, CANNOT_TELL] };
  if (subject.length + oldTests.length === 0) return findings(false);

  return withScratchCopy(view, where, tree, async (copy) => {
    const passWith = async (edits: Edit[], commands = checks, without: string[] = []): Promise<boolean> => {
      const there = await copy.switchTo(await edited(view, trial, edits));
      for (const path of without) remove(join(folderOf(there.tree), path));
      for (const command of commands) if (!passed(await runCommand(view, command, there))) return false;
      return true;
    };
    // A deleted test may be one that only the project's checks, or an earlier piece's, would have run.
    const againstOld = findings(true).doubts.length > 0 ? setup.commands : checks;
    // A pass here shows that the copy works. It runs first, while the build output is that of the real work.
    const oldTestsFail = oldTests.length > 0 && !(await passWith(oldTests, againstOld));
    if (oldTests.length === 0 && !(await passWith([]))) {
      // The check may be flaky, so try again. The one run left goes to the experiment with spoiled files.
      if (!(await passWith([]))) return untried(findings(false));
      return (await passWith(spoil)) ? unseen(findings(false)) : findings(false);
    }

    const oldCodeFails = takeBack.length > 0 && !(await passWith(takeBack, checks, trial.ignored));
    const found = findings(oldTestsFail, oldCodeFails);
    // Two failures show nothing if the check fails in this copy whatever it holds.
    if (oldCodeFails) return oldTestsFail && !(await passWith([])) ? untried(found) : found;
    return subject.length > 0 && (await passWith(spoil)) ? unseen(found) : found;
  });
}

async function changedFiles({ repo }: RepoJobView, { before, after }: Change): Promise<ChangedFile[]> {
  const [forth, back] = await Promise.all([diffTrees(repo, before, after), diffTrees(repo, after, before)]);
  const texts = await readBlobs(repo, [...forth, ...back]);
  const old = new Map(back.map(({ path, blob }) => [path, blob]));
  return forth
    .filter(({ path }) => !inRecord(path))
    .map(({ path, blob }) => ({
      path,
      before: texts.get(old.get(path) ?? '') ?? null,
      after: texts.get(blob) ?? null,
    }));
}

async function edited({ repo }: RepoJobView, { tree, change }: Trial, edits: Edit[]): Promise<string> {
  const back = new Set(edits.flatMap((edit) => (edit.to === 'before' ? edit.path : [])));
  const texts = edits.filter((edit) => edit.to === 'text');
  return withTexts(repo, await withPathsFrom(repo, tree, change.before, (path) => back.has(path)), texts);
}
