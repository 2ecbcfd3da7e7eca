// Sorts the files that changed during a task into its own, other people's, and strays.
import type { Stray } from '../model/events';
import { isSharedNotes, ownedBy } from './file-writes';
import { isLockOfOwned } from './lock-files';
import { isCache } from './tool-output';

/** A file that differs from the task's snapshot. */
export interface Difference {
  path: string;
  kind: Stray['kind'];
  blob: string;
  /** When the file may have changed, likeliest first. A deleted or moved file has only its folders' times. */
  times: number[];
  /** True if the file holds exactly what the user or Brigade last wrote to it. */
  saved: boolean;
  /** True if the file's content is that of a commit made since the snapshot. */
  fromHead: boolean;
  /** True if the bytes are unchanged, and the file differs only because the ignore rules changed. */
  untouched: boolean;
  onlyAddsLines: boolean;
}

/** The time span of a tool call that could write: anywhere, or only to `path` for an edit tool. */
export interface Call {
  /** A description of the command or edit, for `Stray.by`. */
  by: string;
  from: number;
  /** Null while the call is still running. */
  to: number | null;
  path: string | null;
}

export interface StrayContext {
  owns: string[];
  calls: Call[];
  /** True if the task has its own worktree, where nobody else makes changes. */
  isolated: boolean;
  /** The other sessions that have worked in the same checkout. */
  others: { owns: string[]; calls: Call[] }[];
  /** When the task's last activity ended. Null while something of the task's may still be running. */
  idleSince: number | null;
  /** The strays that were found before. */
  earlier: Stray[];
}

export interface Sorted {
  own: string[];
  /** Files that somebody else changed. They join the snapshot, so a later stray is compared with them. */
  excused: string[];
  strays: Stray[];
}

/** Tolerance for comparing file times with journal times, since files get theirs from a coarser clock. */
export const CLOCK_SLACK_MS = 15;

export function sortDifferences(differences: Difference[], context: StrayContext): Sorted {
  const sorted: Sorted = { own: [], excused: [], strays: [] };
  const owned = ownedBy(context.owns);
  const paths = differences.map(({ path }) => path);
  const earlier = new Map(context.earlier.map((stray) => [stray.path, stray]));
  const others = context.others.map(({ owns, calls }) => ({ owned: ownedBy(owns), calls }));

  const blame = (difference: Difference): Stray | 'excused' => {
    const { path, kind, blob } = difference;
    const before = earlier.get(path);
    // A save by the user excuses the file, unless it came on top of an earlier stray and so contains it.
    if (difference.saved && (!before || before.blob === blob)) return 'excused';
    const ours = callThatChanged(difference, context.calls);
    if (before) return { ...before, kind, by: before.by ?? (before.blob === blob ? null : ours) };
    if (isCache(path) || difference.untouched) return 'excused';
    if (context.isolated) return { path, kind, blob, by: ours ?? 'its session' };
    if (others.some((other) => callThatChanged(difference, other.calls) && (!ours || other.owned(path)))) {
      return 'excused';
    }
    if (ours) return { path, kind, blob, by: ours };
    const afterwards = context.idleSince !== null && (difference.times[0] ?? 0) > context.idleSince;
    return difference.fromHead || afterwards ? 'excused' : { path, kind, blob, by: null };
  };

  for (const difference of differences) {
    const { path } = difference;
    if (isSharedNotes(path) && (difference.onlyAddsLines || owned(path))) continue;
    if (owned(path) || isLockOfOwned(path, context.owns, paths)) {
      sorted.own.push(path);
      continue;
    }
    const verdict = blame(difference);
    if (verdict === 'excused') sorted.excused.push(path);
    else sorted.strays.push(verdict);
  }
  return sorted;
}

/** The tool call that was running when the file changed, or null. */
function callThatChanged({ path, times }: Difference, calls: Call[]): string | null {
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
