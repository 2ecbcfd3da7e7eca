// Works out who has changed a file in a task's folder. A change is the worker's only if it could have made
// it.
import { ownedBy } from './file-writes';

/** A file that has changed since the task was last audited. */
export interface Difference {
  path: string;
  /** When the file may have changed, likeliest first. A deleted or moved file has only its folders' times. */
  times: number[];
  /** Set if the file holds exactly what the person last saved in the editor, or what Brigade last wrote. */
  savedBy: 'user' | 'job' | null;
  /** True if the file's content is that of a commit made since the snapshot. */
  fromHead: boolean;
  /**
   * True if the bytes are unchanged, and the file differs only because git now ignores it, or no longer does.
   */
  untouched: boolean;
}

export interface TimeSpan {
  from: number;
  /** Null while it lasts. */
  to: number | null;
}

/** The time span of a tool call that could write: anywhere, or only to `path` for an edit tool. */
export interface Call extends TimeSpan {
  /** A description of the command or edit, for `Stray.by`. */
  by: string;
  path: string | null;
}

export interface Suspects {
  owns(path: string): boolean;
  calls: Call[];
  checks: TimeSpan[];
  /** When something that it had started in the background may have been running. */
  background: TimeSpan[];
  /** The other sessions that have worked in the same checkout. */
  others: { owns: string[]; calls: Call[] }[];
}

/**
 * `job` is Brigade or another task. What changed during a `check` or a `background` command may be the
 * person's too.
 */
export type Author = { kind: 'worker'; by: string } | { kind: 'check' | 'background' | 'user' | 'job' };

/** Tolerance for comparing file times with journal times, since files get theirs from a coarser clock. */
export const CLOCK_SLACK_MS = 15;

export function authorOf(difference: Difference, suspects: Suspects): Author {
  const { path, times, savedBy } = difference;
  if (difference.untouched) return { kind: 'user' };
  const by = callThatChanged(difference, suspects.calls);
  if (savedBy) return { kind: savedBy };
  const isAnothers = suspects.others.some(
    ({ owns, calls }) =>
      callThatChanged(difference, calls) && (!by || (ownedBy(owns)(path) && !suspects.owns(path))),
  );
  if (isAnothers) return { kind: 'job' };
  if (by) return { kind: 'worker', by };
  const during = (spans: TimeSpan[]): boolean =>
    !difference.fromHead && spans.some((span) => covers(span, times[0] ?? 0));
  return { kind: during(suspects.checks) ? 'check' : during(suspects.background) ? 'background' : 'user' };
}

const covers = ({ from, to }: TimeSpan, time: number): boolean =>
  time >= from - CLOCK_SLACK_MS && Math.floor(time) <= (to ?? Infinity);

/** The tool call that was running when the file changed, or null. */
export function callThatChanged(
  { path, times }: Pick<Difference, 'path' | 'times'>,
  calls: Call[],
): string | null {
  for (const time of times) {
    const call = calls.findLast((call) => (call.path === null || call.path === path) && covers(call, time));
    if (call) return call.by;
  }
  return null;
}
