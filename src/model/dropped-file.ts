// Which files a text box takes when they are dropped on it. The page and the extension both ask.
import { Refusal } from './refusal';

export const MOST_DROPPED_BYTES = 1024 ** 2;

/** What takes a dropped file's place in the box, or why nothing does. */
export type Dropped = { text: string } | { refusal: string };

/** Call it before the file is read. */
export function refuseIfHuge(name: string, bytes: number): void {
  if (bytes > MOST_DROPPED_BYTES) throw new Refusal(`${name} is over 1 MB, which is too large to drop here.`);
}

/** Decodes UTF-8, or UTF-16 that has a byte order mark. It refuses anything else. */
export function droppedText(name: string, bytes: Uint8Array): string {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()] ?? 'utf-8';
  let text: string | null = null;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    // Refused below.
  }
  if (text === null || text.includes('\0')) throw new Refusal(`${name} is not text in UTF-8 or UTF-16.`);
  if (!text.trim()) throw new Refusal(`${name} is empty.`);
  return text;
}
