// The files that no commit of Brigade's may add: those that git ignores, or ignored when the job began.
import { join } from 'node:path';
import { fileStat, readVersion } from '../../io/disk-files';
import { ignoredAmong } from '../../io/git/commit';
import { statOf } from '../../io/paths';
import { idOfBytes, readListing } from '../../io/store/file-copies';
import { LARGE_FILE_BYTES } from '../../model/file-version';
import { inRecord } from '../../model/job';
import { foldersAbove } from '../../model/path-patterns';
import type { RepoJobView } from '../base/job-view';

/** A shorter file, such as `{}`, may equal an ignored one by chance. */
const LEAST_BYTES_OF_COPY = 16;

/** Returns a test for whether a file is one that the user had, ignored, before the job, or a copy of one. */
export function ignoredBeforeJob({ repo, root, history: { start } }: RepoJobView): (path: string) => boolean {
  const listing = readListing(repo, start?.disk);
  const ignored = new Set(listing?.ignored);
  const copies = new Set(
    [...(listing?.files.values() ?? [])].flatMap((file) => (file?.ignored ? file.copy : [])),
  );
  const isCopy = (path: string): boolean => {
    const size = (copies.size > 0 && fileStat(root, path)?.size) || 0;
    const file = size >= LEAST_BYTES_OF_COPY && size <= LARGE_FILE_BYTES && readVersion(root, path);
    return Boolean(file && copies.has(idOfBytes(file.bytes)));
  };
  return (path) => {
    if (ignored.has(path) || listing?.files.get(path)?.ignored || isCopy(path)) return true;
    if (!foldersAbove(path).some((folder) => ignored.has(folder))) return false;
    // In an ignored folder, the job's new files are its own.
    const stat = statOf(join(root, path));
    return (
      inRecord(path) ||
      (stat !== null && Math.min(stat.mtimeMs, stat.birthtimeMs || Infinity) < (start?.at ?? 0))
    );
  };
}

/** Those of the paths that are never committed. `isTracked` says whether HEAD has a path. */
export async function neverCommitted(
  view: RepoJobView,
  paths: string[],
  isTracked: (path: string) => boolean,
): Promise<Set<string>> {
  const wasIgnored = ignoredBeforeJob(view);
  const ignored = paths.length > 0 ? await ignoredAmong(view.repo, paths) : [];
  return new Set([...ignored, ...paths.filter((path) => !isTracked(path) && wasIgnored(path))]);
}
