// Failures of a piece's check that are not the worker's fault, and so never move it up a model.
import { join } from 'node:path';
import { isUnrelated, missingProgram, pathsIn, sameFailure } from '../../guards/check-failures';
import { ownedBy } from '../../guards/file-writes';
import { exists, readText } from '../../io/files';
import { ignoredAmong } from '../../io/git/commit';
import { listed } from '../../model/display/format';
import type { CheckRun, Pin } from '../../model/events';
import { inRecord } from '../../model/job';
import { isBlockingFailure } from '../../model/queries';
import type { RepoJobView } from '../base/job-view';
import { runCommand, type RunLocation } from '../base/run-command';
import { folderOf } from '../base/task-folder';
import type { Audit } from '../changes/audit-changes';
import { withScratchCopy } from '../worktrees/check-copies';

export interface Attempted {
  pin: Pin;
  audit: Audit;
  /** The text of the task's prompt. */
  told: string;
  where: RunLocation;
}

/** Why the failing checks are not the worker's fault, or null if any of them may be. */
export async function whyBroken(
  view: RepoJobView,
  attempted: Attempted,
  runs: CheckRun[],
): Promise<string | null> {
  let reason: string | null = null;
  for (const run of runs.filter(isBlockingFailure)) {
    const program = missingProgram(run, attempted.pin.contract.owns);
    reason = program
      ? `Its check needs ${program}, which is not installed here: ${run.command}`
      : await failedBefore(view, attempted, run);
    if (!reason) return null;
  }
  return reason;
}

/** Ignored files that a failing check complains of, which the checkout has and the worktree was not given. */
export async function missingInWorktree(
  view: RepoJobView,
  { pin, where }: Attempted,
  runs: CheckRun[],
): Promise<string[]> {
  if (!pin.worktree) return [];
  const complaints = runs
    .filter(isBlockingFailure)
    .flatMap(({ output }) => output.split('\n'))
    .filter((line) =>
      /ENOENT|no such file|not (be )?found|cannot (find|open)|can't open|does not exist|missing/i.test(line),
    );
  const missing = [
    ...pathsIn(complaints.join('\n')),
    ...(complaints.join(' ').match(/(?<![\w/])\.env[\w.]*/g) ?? []),
  ].filter(
    (path) =>
      !/^(\/|\.\.)/.test(path) &&
      !inRecord(path) &&
      !ownedBy(pin.contract.owns)(path) &&
      !path.includes('node_modules/') &&
      exists(join(view.root, path)) &&
      !exists(join(folderOf(where.tree), path)),
  );
  return missing.length > 0 ? ignoredAmong(view.repo, [...new Set(missing)]) : [];
}

/**
 * A reason if the check failed the same way on the task's starting snapshot. That is tried only if the output
 * names nothing but files unrelated to the task.
 */
async function failedBefore(
  view: RepoJobView,
  { pin, audit, told, where }: Attempted,
  run: CheckRun,
): Promise<string | null> {
  const complaints = run.output.split('\n').filter((line) => !/^\s*(>|ok\b|pass|[✓✔])/i.test(line));
  const named = pathsIn(complaints.join('\n'))
    .filter((path) => !/^(\/|\.\.)|node_modules\//.test(path) && !run.command.includes(path))
    .flatMap((path) => {
      const text = readText(join(folderOf(where.tree), path));
      return text === null ? [] : [{ path, text }];
    });
  const changed = [...audit.own, ...audit.strays.map(({ path }) => path)];
  const isOwn = (path: string): boolean => ownedBy(pin.contract.owns)(path) || changed.includes(path);
  if (
    run.timedOut ||
    named.length === 0 ||
    named.some((file) => isOwn(file.path) || !isUnrelated(file, told, changed))
  ) {
    return null;
  }
  const before = await withScratchCopy(view, where, audit.now.tree, async (copy) =>
    runCommand(view, run.command, await copy.switchTo(audit.base.tree)),
  );
  const files = named.map(({ path }) => path);
  return before.exit === run.exit && sameFailure(run.output, before.output, files)
    ? `Its check fails in ${listed(files)}, outside its files, and failed the same way before it began.`
    : null;
}
