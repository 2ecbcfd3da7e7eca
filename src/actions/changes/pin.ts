import { randomBytes } from 'node:crypto';
import { isLockFile } from '../../guards/lock-files';
import { ownedBy } from '../../guards/file-writes';
import type { Contract, Pin, Stray } from '../../model/events';
import { inRecord, type Piece } from '../../model/job';
import { Refusal } from '../../model/refusal';
import { resolveRevision } from '../../io/git/run-git';
import { keep } from '../../io/git/retain-trees';
import { diffTrees, emptyTree, graft, pathsBetween, withEntries } from '../../io/git/trees';
import { worktreePath } from '../../io/git/worktree-location';
import { basisOf } from '../../state/history/history';
import { snapshotOf } from '../base/task-folder';
import { refuseBrokenConfig } from '../base/refusals';
import { withDiskSpelling } from './path-case';
import { type Desk, record } from '../base/job-view';

export interface Terms {
  contract: Contract;
  basis: string;
  isolate?: boolean;
  keepAttempts?: boolean;
  /** Files that are left out of its snapshot, so that they count as its own work. */
  without?: string[];
}

export function termsOf(desk: Desk, id: string): Terms & { piece: Piece } {
  const piece = desk.job.pieces.find((piece) => piece.id === id);
  if (!piece) throw new Refusal('Only a piece of the plan can do that.', 'setup');
  return {
    piece,
    contract: { owns: withDiskSpelling(desk, piece), checks: piece.checks },
    basis: basisOf(piece),
  };
}

export async function makePin(desk: Desk, task: string, terms: Terms): Promise<Pin> {
  refuseBrokenConfig(desk);
  const { contract, basis } = terms;
  const [now, head] = await Promise.all([
    snapshotOf(desk, desk.repo, contract.owns),
    resolveRevision(desk.repo.top, 'HEAD'),
  ]);
  const { without = [] } = terms;
  const tree =
    without.length > 0
      ? await graft(desk.repo, now.tree, await emptyTree(desk.repo), (path) => without.includes(path))
      : now.tree;
  const base = { ...now, tree };
  await keep(desk.repo, base.tree);
  const worktree = terms.isolate
    ? worktreePath(desk.repo, `${task}-${randomBytes(3).toString('hex')}`)
    : null;
  const uncommitted = worktree
    ? await pathsBetween(desk.repo, head ?? (await emptyTree(desk.repo)), base.tree)
    : [];
  return {
    contract,
    basis,
    config: desk.config,
    base,
    head,
    worktree,
    holdsUncommitted: !uncommitted.every(inRecord),
  };
}

/** From here on the task is bound by this contract and measured from this snapshot, whatever `.brigade/` comes to say. */
export async function pinTask(desk: Desk, task: string, terms: Terms): Promise<Pin> {
  const pin = await makePin(desk, task, terms);
  record(desk, { type: 'pinned', task, pin, keepAttempts: terms.keepAttempts });
  return pin;
}

/** Null where the plan names no base commit, or this clone does not have it. */
export async function baseCommitTree({ job, repo }: Desk): Promise<string | null> {
  return job.baseCommit && resolveRevision(repo.top, `${job.baseCommit}^{tree}`);
}

/**
 * For work that Brigade did not see done, as on a teammate's clone. Its diff is its files since the job's
 * base commit, and its only known strays are those that its own progress entry lists.
 */
export async function pinPastWork(desk: Desk, id: string): Promise<void> {
  const terms = termsOf(desk, id);
  const pin = await makePin(desk, id, terms);
  const owned = ownedBy(terms.contract.owns);
  const listed = new Set(desk.job.entries.filter(({ task }) => task === id).flatMap(({ files }) => files));
  const admitted = (path: string): boolean =>
    listed.has(path) && !owned(path) && !inRecord(path) && !isLockFile(path);
  const beforeJob = (await baseCommitTree(desk)) ?? (await emptyTree(desk.repo));
  const entries = (await diffTrees(desk.repo, pin.base.tree, beforeJob)).filter(
    ({ path }) => owned(path) || admitted(path),
  );
  const base = { ...pin.base, tree: await withEntries(desk.repo, pin.base.tree, entries) };
  await keep(desk.repo, base.tree);
  const strays = entries
    .filter(({ path }) => admitted(path))
    .map(({ path }): Stray => ({ path, kind: 'changed', blob: '', by: null }));
  record(
    desk,
    { type: 'pinned', task: id, pin: { ...pin, base } },
    { type: 'audited', task: id, base, strays, files: [] },
  );
}
