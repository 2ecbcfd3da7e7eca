// A task's log: what its sessions said, did and were told, and its diff so far.
import type { FileChange } from './events';

export interface LogEntry {
  /** `session` heads each session. `note` is about the session, and was said neither by it nor to it. */
  kind: 'session' | 'told' | 'said' | 'call' | 'result' | 'note';
  at: number | null;
  /** For a call, the tool and its subject, such as "Edit src/db.ts". */
  text: string;
  /** The id that ties a result to its call. */
  call?: string;
  /** The rest of a call's input. */
  input?: string;
  failed?: boolean;
}

/** A position between two entries. In a file, `offset` is the first byte of a line. */
export interface LogPlace {
  source: string;
  offset: number;
}

/** Entries that follow each other, oldest first. */
export interface LogPart {
  entries: LogEntry[];
  /** Where the part begins. Null if nothing comes before it. */
  earlier: LogPlace | null;
}

export interface DiffSoFar {
  /** `patch` holds the hunks. It is null for a file that is binary, or for which there was no room. */
  files: (FileChange & { patch: string | null })[];
  /** How many more files have changed. */
  more: number;
  /** Why there is no diff to show, if there may be changes. */
  problem: string | null;
}

/** What the extension sends to the page for the open card. `latest` replaces all that the page has. */
export type LogNews =
  | { type: 'latest' | 'later' | 'earlier'; part: LogPart }
  | { type: 'diff'; diff: DiffSoFar | null }
  | { type: 'failed'; reason: string };

/** Whether Brigade's hook gave this result in place of the tool. */
export const isRefusal = ({ kind, failed, text }: LogEntry): boolean =>
  kind === 'result' && failed === true && /^(PreToolUse:\S+ hook error: )?Brigade: /.test(text);

export const lengthOf = (entries: LogEntry[]): number =>
  entries.reduce((sum, { text, input = '' }) => sum + text.length + input.length, 0);
