import { createHash } from 'node:crypto';

/** The digest of a file that is not there. */
export const GONE = 'gone';

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}

/** One digest of many files' names and texts, made without joining them in memory. */
export function digestOfFiles(files: Record<string, string>): string {
  const entries = Object.entries(files);
  const hash = createHash('sha256').update(
    JSON.stringify(entries.map(([name, text]) => [name, text.length])),
  );
  for (const text of Object.values(files)) hash.update(text, 'utf16le');
  return hash.digest('hex');
}
