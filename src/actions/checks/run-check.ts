import { join } from 'node:path';
import { failsAsBefore, passed } from '../../guards/check-failures';
import { isLockFile } from '../../guards/lock-files';
import { CLOCK_SLACK_MS } from '../../guards/strays';
import type { CheckRun } from '../../model/events';
import { inRecord, RECORD } from '../../model/job';
import { blocks } from '../../model/queries';
import { statOf } from '../../io/paths';
import { diffTrees, emptyTree, graft } from '../../io/git/trees';
import { evidenceKey } from '../../state/history/check-history';
import { withScratchCopy } from '../worktrees/check-copies';
import { folderOf, snapshotOf } from '../base/task-folder';
import { runCommand, type Where } from '../base/run-command';
import { type Desk, record } from '../base/job-view';

/** A tree without `.brigade/`, which changes at every step and is no part of what is checked. */
export async function withoutRecord({ repo }: Desk, tree: string): Promise<string> {
  return graft(repo, tree, await emptyTree(repo), inRecord);
}

/** A passing result on the very same files. `code` is a tree without the record. */
export function evidenceFor(
  desk: Desk,
  code: string,
  command: string,
  needsFresh = false,
): CheckRun | undefined {
  const known = desk.history.evidence.get(evidenceKey(code, command));
  return known && (known.fresh || !needsFresh) ? known.run : undefined;
}

export function keepEvidence(desk: Desk, code: string, runs: CheckRun[], fresh: boolean): void {
  const news = runs.filter((run) => !blocks(run) && !evidenceFor(desk, code, run.command, fresh));
  if (news.length > 0) record(desk, { type: 'evidence', tree: code, fresh, runs: news });
}

/**
 * Runs a check on the files that `tree` holds, and a failing one once more, since it may be flaky. `red` is the
 * same check's failing result from before the job, where that excuses it.
 */
export async function runCheck(
  desk: Desk,
  command: string,
  where: Where,
  tree: string,
  red?: CheckRun,
): Promise<CheckRun> {
  // It would only use up its whole time again.
  if (red?.timedOut) return { ...red, alreadyRed: true };
  const began = Date.now();
  const first = await runCommand(desk, command, where);
  if (passed(first)) return first;
  if (red && failsAsBefore(first, red)) return { ...first, alreadyRed: true };
  if (first.output.includes(`${RECORD}/`) && !command.includes(RECORD)) {
    const code = await withoutRecord(desk, tree);
    const without = await withScratchCopy(desk, where, tree, async (copy) =>
      runCommand(desk, command, await copy.holding(code)),
    );
    if (passed(without)) return { ...without, withoutRecord: true };
    return red && failsAsBefore(without, red) ? { ...without, alreadyRed: true } : without;
  }
  if (first.exit === 127 || (await hasWrittenFiles(desk, where, tree, began))) return first;
  const second = await runCommand(desk, command, where);
  if (passed(second)) return { ...second, flaky: true };
  return red && failsAsBefore(second, red) ? { ...second, alreadyRed: true } : first;
}

/** A linter that mends what it finds, or a test that writes its missing golden file, would next pass on other files. */
async function hasWrittenFiles(desk: Desk, where: Where, tree: string, since: number): Promise<boolean> {
  const entries = await diffTrees(desk.repo, tree, (await snapshotOf(desk, where.tree)).tree);
  const isNew = (path: string): boolean =>
    (statOf(join(folderOf(where.tree), path))?.ctimeMs ?? 0) >= since - CLOCK_SLACK_MS;
  return entries.some(({ path }) => !inRecord(path) && !isLockFile(path) && isNew(path));
}
