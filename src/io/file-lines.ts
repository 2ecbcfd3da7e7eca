// Reads the lines of a file that may be huge and still growing, from a byte offset in either direction.
// Lines are split as bytes and decoded whole, so no character is torn. A last line with no newline is left out.
import { closeSync, openSync, readSync } from 'node:fs';

export interface FileLine {
  start: number;
  /** The offset after its newline. */
  end: number;
  text: string;
  /** The line is too long to read, and `text` is only its start. */
  isCut: boolean;
}

const CHUNK_BYTES = 256 * 1024;
const MOST_LINE_BYTES = 1024 ** 2;
const CUT_LINE_BYTES = 64 * 1024;
const NEWLINE = 10;

function bytesAt(handle: number, from: number, to: number): Buffer {
  const bytes = Buffer.allocUnsafe(to - from);
  return bytes.subarray(0, readSync(handle, bytes, 0, bytes.length, from));
}

function lineAt(handle: number, start: number, end: number): FileLine {
  const isCut = end - start > MOST_LINE_BYTES;
  return {
    start,
    end,
    isCut,
    text: bytesAt(handle, start, isCut ? start + CUT_LINE_BYTES : end - 1).toString(),
  };
}

/** The lines from the offset `from` up to the offset `to`. */
export function* linesAfter(file: string, from: number, to: number): Generator<FileLine> {
  if (from >= to) return;
  const handle = openSync(file, 'r');
  try {
    for (let start = from, at = from; at < to; at += CHUNK_BYTES) {
      const chunk = bytesAt(handle, at, Math.min(to, at + CHUNK_BYTES));
      for (let found = chunk.indexOf(NEWLINE); found >= 0; found = chunk.indexOf(NEWLINE, found + 1)) {
        yield lineAt(handle, start, at + found + 1);
        start = at + found + 1;
      }
    }
  } finally {
    closeSync(handle);
  }
}

/** The lines that end at or before the offset `to`, the last first. */
export function* linesBefore(file: string, to: number): Generator<FileLine> {
  const handle = openSync(file, 'r');
  try {
    let end: number | null = null;
    for (let at = to; at > 0; at -= CHUNK_BYTES) {
      const from = Math.max(0, at - CHUNK_BYTES);
      let chunk = bytesAt(handle, from, at);
      for (let found = chunk.lastIndexOf(NEWLINE); found >= 0; found = chunk.lastIndexOf(NEWLINE)) {
        if (end !== null) yield lineAt(handle, from + found + 1, end);
        end = from + found + 1;
        chunk = chunk.subarray(0, found);
      }
    }
    if (end !== null) yield lineAt(handle, 0, end);
  } finally {
    closeSync(handle);
  }
}
