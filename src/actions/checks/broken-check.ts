// Failures of a piece's check that are not the worker's fault, and so never move it up a model.
import { join } from 'node:path';
import { isUnrelated, missingProgram, pathsIn, sameFailure } from '../../guards/check-failures';
import { ownedBy } from '../../guards/file-writes';
import type { CheckRun, Pin } from '../../model/events';
import { inRecord } from '../../model/job';
import { blocks } from '../../model/queries';
import { listed } from '../../model/display/format';
import { ignoredAmong } from '../../io/git/commit';
import { exists, readText } from '../../io/files';
import type { Audit } from '../changes/audit-changes';
import { withScratchCopy } from '../worktrees/check-copies';
import { folderOf } from '../base/task-folder';
import { runCommand, type Where } from '../base/run-command';
import type { Desk } from '../base/job-view';

export interface Attempted {
  pin: Pin;
  audit: Audit;
  /** The text of its prompt. */
  told: string;
  where: Where;
}

/** Why the failing checks are not the worker's fault, or null if any of them may be. */
export async function whyBroken(desk: Desk, attempted: Attempted, runs: CheckRun[]): Promise<string | null> {
  let reason: string | null = null;
  for (const run of runs.filter(blocks)) {
    const program = missingProgram(run, attempted.pin.contract.owns);
    reason = program
      ? `Its check needs ${program}, which is not installed here: ${run.command}`
      : await failedBefore(desk, attempted, run);
    if (!reason) return null;
  }
  return reason;
}

/** Ignored files that a failing check complains of, which the checkout has and the worktree was not given. */
export async function missingInWorktree(
  desk: Desk,
  { pin, where }: Attempted,
  runs: CheckRun[],
): Promise<string[]> {
  if (!pin.worktree) return [];
  const complaints = runs
    .filter(blocks)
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
      exists(join(desk.root, path)) &&
      !exists(join(folderOf(where.tree), path)),
  );
  return missing.length > 0 ? ignoredAmong(desk.repo, [...new Set(missing)]) : [];
}

/** Runs the check on the task's snapshot too, but only when its output points away from the task. */
async function failedBefore(
  desk: Desk,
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
  const before = await withScratchCopy(desk, where, audit.now.tree, async (copy) =>
    runCommand(desk, run.command, await copy.holding(audit.base.tree)),
  );
  const files = named.map(({ path }) => path);
  return before.exit === run.exit && sameFailure(run.output, before.output, files)
    ? `Its check fails in ${listed(files)}, outside its files, and failed the same way before it began.`
    : null;
}
