import { createHash } from 'node:crypto';

/** The digest of a file that is not there. */
export const GONE = 'gone';

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 16);
}
