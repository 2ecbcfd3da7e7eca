import { join } from 'node:path';
import { failsAsBefore, passed } from '../../guards/check-failures';
import { isLockFile } from '../../guards/lock-files';
import { CLOCK_SLACK_MS } from '../../guards/strays';
import { evidenceKey } from '../../history/check-history';
import { diffTrees, filesInTree, withEntries } from '../../io/git/trees';
import { statOf } from '../../io/paths';
import type { Repository } from '../../io/workspace';
import type { CheckRun } from '../../model/events';
import { inRecord, JOB_DIR } from '../../model/job';
import { isBlockingFailure } from '../../model/queries';
import { journal, type RepoJobView } from '../base/job-view';
import { runCommand, type RunLocation } from '../base/run-command';
import { folderOf, snapshotOf } from '../base/task-folder';
import { withScratchCopy } from '../worktrees/check-copies';

/** A tree without `.brigade/`, which changes at every step and is no part of what is checked. */
async function treeWithoutRecord(repo: Repository, tree: string): Promise<string> {
  const record = [...(await filesInTree(repo, tree, [JOB_DIR])).keys()];
  return withEntries(
    repo,
    tree,
    record.map((path) => ({ path, to: null })),
  );
}

const knownIds = new Map<string, string>();

/** The id of that tree, to compare and to file evidence under. It is remembered, so git may have pruned it. */
export async function withoutRecord({ repo }: RepoJobView, tree: string): Promise<string> {
  const key = `${repo.prefix} ${tree}`;
  const id = knownIds.get(key) ?? (await treeWithoutRecord(repo, tree));
  knownIds.set(key, id);
  return id;
}

/** A stored result of the command on exactly these files. `code` is a tree without the record. */
export function evidenceFor(
  view: RepoJobView,
  code: string,
  command: string,
  needsFresh = false,
): CheckRun | undefined {
  const known = view.history.evidence.get(evidenceKey(code, command));
  return known && (known.fresh || !needsFresh) ? known.run : undefined;
}

export function keepEvidence(view: RepoJobView, code: string, runs: CheckRun[], fresh: boolean): void {
  const news = runs.filter((run) => !isBlockingFailure(run) && !evidenceFor(view, code, run.command, fresh));
  if (news.length > 0) journal(view, { type: 'evidence', tree: code, fresh, runs: news });
}

/**
 * Runs a check on the files of `tree`, and once more if it fails, since it may be flaky. `red` is the check's
 * failing result from before the job, if that can excuse it.
 */
export async function runCheck(
  view: RepoJobView,
  command: string,
  where: RunLocation,
  tree: string,
  red?: CheckRun,
): Promise<CheckRun> {
  // The check timed out before the job, and would only do so again.
  if (red?.timedOut) return { ...red, alreadyRed: true };
  const began = Date.now();
  const first = await runCommand(view, command, where);
  if (passed(first)) return first;
  if (red && failsAsBefore(first, red)) return { ...first, alreadyRed: true };
  if (first.output.includes(`${JOB_DIR}/`) && !command.includes(JOB_DIR)) {
    const code = await treeWithoutRecord(view.repo, tree);
    const without = await withScratchCopy(view, where, tree, async (copy) =>
      runCommand(view, command, await copy.switchTo(code)),
    );
    if (passed(without)) return { ...without, withoutRecord: true };
    return red && failsAsBefore(without, red) ? { ...without, alreadyRed: true } : without;
  }
  if (first.exit === 127 || (await hasWrittenFiles(view, where, tree, began))) return first;
  const second = await runCommand(view, command, where);
  if (passed(second)) return { ...second, flaky: true };
  return red && failsAsBefore(second, red) ? { ...second, alreadyRed: true } : first;
}

/** Whether the check changed files, as a fixing linter does. A second run would not be on the same files. */
async function hasWrittenFiles(
  view: RepoJobView,
  where: RunLocation,
  tree: string,
  since: number,
): Promise<boolean> {
  const entries = await diffTrees(view.repo, tree, (await snapshotOf(view, where.tree)).tree);
  const isNew = (path: string): boolean =>
    (statOf(join(folderOf(where.tree), path))?.ctimeMs ?? 0) >= since - CLOCK_SLACK_MS;
  return entries.some(({ path }) => !inRecord(path) && !isLockFile(path) && isNew(path));
}
