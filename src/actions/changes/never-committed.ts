// The files that no commit of Brigade's may add: those that git ignores, or ignored when the job began.
import { join } from 'node:path';
import { ignoredAmong } from '../../io/git/commit';
import { statOf } from '../../io/paths';
import { readListing } from '../../io/store/file-copies';
import { inRecord } from '../../model/job';
import type { RepoJobView } from '../base/job-view';

/** Returns a test for whether a file is one that the user had, ignored, before the job. */
export function ignoredBeforeJob({ repo, root, history: { start } }: RepoJobView): (path: string) => boolean {
  const listing = readListing(repo, start?.disk);
  const ignored = new Set(listing?.ignored);
  return (path) => {
    if (ignored.has(path) || listing?.files.get(path)?.ignored) return true;
    if (!path.split('/').some((_, depth, names) => ignored.has(names.slice(0, depth).join('/'))))
      return false;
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
