// What a session's folder keeps of its conversation.
import { appendFileSync, existsSync, linkSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { tailOf } from './session-files';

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

/** The text of a conversation's transcript, followed by those of its subagents. */
export function readTranscripts(transcript: string): string[] {
  const folder = join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  const subagents = names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
  return [transcript, ...subagents].map((file) => tailOf(file, Infinity));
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
