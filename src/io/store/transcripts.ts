// What a session's folder keeps of its conversation.
import { appendFileSync, linkSync } from 'node:fs';
import { basename, join } from 'node:path';

export const keptTranscript = (folder: string, transcript: string): string =>
  join(folder, `transcript-${basename(transcript)}`);

/** Gives the transcript a second name, which takes no room and outlives Claude Code's own clean-up. */
export function keepTranscript(folder: string, transcript: string): void {
  try {
    linkSync(transcript, keptTranscript(folder, transcript));
  } catch {
    // It is kept already, or was never written, or lies on another file system.
  }
}

/** For an agent that has no transcript: what it was told and what it printed. */
export const outputFile = (folder: string): string => join(folder, 'output.jsonl');

export function keepOutput(folder: string, line: string): void {
  try {
    appendFileSync(outputFile(folder), `${line}\n`, { mode: 0o600 });
  } catch {
    // A gap in the log is no reason to end the session.
  }
}
