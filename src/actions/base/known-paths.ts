import { resolve } from 'node:path';
import { exists } from '../../io/files';
import { tasksOf } from '../../model/queries';
import type { JobView } from './job-view';

/** Whether a path that was typed in the folder `from` is on disk, or is one that the job already names. */
export function knownPaths({ root, state }: JobView, from: string): (path: string) => boolean {
  const named = tasksOf(state).flatMap(({ owns, strays, refused }) => [
    ...owns.map((path) => path.replace(/^!/, '')),
    ...[...strays, ...refused].map(({ path }) => path),
  ]);
  const files = new Set(named.map((path) => resolve(root, path)));
  return (path) => files.has(resolve(from, path)) || exists(resolve(from, path));
}
