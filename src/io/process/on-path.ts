import { delimiter, isAbsolute, join } from 'node:path';
import which from 'which';

/** Only absolute folders count. A relative one, or Windows' habit of trying the current folder, would let a repository bring the program. */
export function onPath(name: string, more: string[] = []): string | null {
  for (const folder of [...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute), ...more]) {
    const found = which.sync(join(folder, name), { nothrow: true });
    if (found) return found;
  }
  return null;
}
