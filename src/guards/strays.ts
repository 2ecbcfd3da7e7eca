import type { Stray } from '../model/events';
import { isSharedNotes, ownedBy } from './file-writes';
import { isLockOfOwned } from './lock-files';
import { isCache } from './tool-output';

/** A file that differs from the task's snapshot. */
export interface Difference {
  path: string;
  kind: Stray['kind'];
  blob: string;
  /** When it may have changed, the likeliest first. A deleted or moved file has only its folders' times. */
  times: number[];
  /** It holds exactly what the person or Brigade last wrote there. */
  saved: boolean;
  /** It holds what a commit made since the snapshot holds. */
  fromHead: boolean;
  /** Only the ignore rules changed: git sees it or has stopped seeing it, and its bytes are as they were. */
  untouched: boolean;
  onlyAddsLines: boolean;
}

/** A stretch of time in which a tool could write: anywhere, or for an edit tool to `path` alone. */
export interface Call {
  by: string;
  from: number;
  /** Null while it runs. */
  to: number | null;
  path: string | null;
}

export interface StrayContext {
  owns: string[];
  calls: Call[];
  /** Nobody else works in a worktree. */
  isolated: boolean;
  /** The other sessions that have worked in the same checkout. */
  others: { owns: string[]; calls: Call[] }[];
  /** After this, nothing of the task's was running. Null while something may be. */
  idleSince: number | null;
  earlier: Stray[];
}

export interface Sorted {
  own: string[];
  /** Somebody else's. They join the snapshot, so that a later stray is measured from them. */
  excused: string[];
  strays: Stray[];
}

/** File times come from a coarser clock than the journal's. */
export const CLOCK_SLACK_MS = 15;

export function sortDifferences(differences: Difference[], scene: StrayContext): Sorted {
  const sorted: Sorted = { own: [], excused: [], strays: [] };
  const owned = ownedBy(scene.owns);
  const paths = differences.map(({ path }) => path);
  const earlier = new Map(scene.earlier.map((stray) => [stray.path, stray]));
  const others = scene.others.map(({ owns, calls }) => ({ owned: ownedBy(owns), calls }));

  const blame = (difference: Difference): Stray | 'excused' => {
    const { path, kind, blob } = difference;
    const before = earlier.get(path);
    // A save on top of a stray keeps the stray in the file; one that was merely noticed first does not.
    if (difference.saved && (!before || before.blob === blob)) return 'excused';
    const ours = callBehind(difference, scene.calls);
    if (before) return { ...before, kind, by: before.by ?? (before.blob === blob ? null : ours) };
    if (isCache(path) || difference.untouched) return 'excused';
    if (scene.isolated) return { path, kind, blob, by: ours ?? 'its session' };
    if (others.some((other) => callBehind(difference, other.calls) && (!ours || other.owned(path)))) {
      return 'excused';
    }
    if (ours) return { path, kind, blob, by: ours };
    const afterwards = scene.idleSince !== null && (difference.times[0] ?? 0) > scene.idleSince;
    return difference.fromHead || afterwards ? 'excused' : { path, kind, blob, by: null };
  };

  for (const difference of differences) {
    const { path } = difference;
    if (isSharedNotes(path) && (difference.onlyAddsLines || owned(path))) continue;
    if (owned(path) || isLockOfOwned(path, scene.owns, paths)) {
      sorted.own.push(path);
      continue;
    }
    const verdict = blame(difference);
    if (verdict === 'excused') sorted.excused.push(path);
    else sorted.strays.push(verdict);
  }
  return sorted;
}

function callBehind({ path, times }: Difference, calls: Call[]): string | null {
  for (const time of times) {
    const call = calls.findLast(
      (call) =>
        (call.path === null || call.path === path) &&
        time >= call.from - CLOCK_SLACK_MS &&
        time <= (call.to ?? Infinity),
    );
    if (call) return call.by;
  }
  return null;
}
