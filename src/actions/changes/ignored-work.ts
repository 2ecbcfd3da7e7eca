import { ownedBy } from '../../guards/file-writes';
import { isCache, isFixtureModule, toolOutput } from '../../guards/tool-output';
import { taskHistory } from '../../history/job-history';
import { localEntries, walkFiles } from '../../io/copy-files';
import { fromTop } from '../../io/git/trees';
import type { Tree } from '../../io/workspace';
import type { Pin } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { projectFilesAt } from '../base/project-files';
import { workingTreeOf } from '../base/task-folder';

/**
 * The owned files that a task wrote and the snapshot `now` lacks, because git ignores them or they lie in a
 * tool's output folder. Real tool output is left out. `elsewhere` is a subagent's worktree to search instead
 * of the task's folder.
 */
export async function unsnapshottedWork(
  view: RepoJobView,
  id: TaskId,
  pin: Pin,
  now: string,
  elsewhere?: { tree: Tree; since: number },
): Promise<string[]> {
  const { sessions, preparedAt, pinnedAt } = taskHistory(view, id);
  const { tree, since } = elsewhere ?? { tree: workingTreeOf(view, pin), since: preparedAt || pinnedAt };
  const { owns } = pin.contract;
  const { list } = projectFilesAt(tree.top);
  const isOutput = toolOutput(list);
  const owned = ownedBy(owns);
  const edited = sessions.flatMap(({ calls }) => [...calls.values()].flatMap(({ path }) => path ?? []));
  const starts = owns
    .filter((path) => !path.startsWith('!'))
    .map((path) => path.replace(/^\.\/|[*{].*$/gs, ''));
  // Paths that count as work even in a tool's folder: written with an edit tool, or named in the plan.
  const meant = [...edited, ...starts.filter(isCache)];
  const isMeant = (path: string): boolean =>
    isFixtureModule(path) || meant.some((other) => `${path}/`.startsWith(other.replace(/\/?$/, '/')));
  const enters = (folder: string): boolean => {
    const path = `${fromTop(tree, folder)}/`;
    if (!starts.some((start) => start.startsWith(path) || path.startsWith(start))) return false;
    const isInstalled = list(folder).some((name) =>
      ['.git', '.package-lock.json', '.modules.yaml'].includes(name),
    );
    return (
      meant.some((other) => other.startsWith(path)) ||
      (!isInstalled && (isMeant(path) || !isOutput(`${folder}/*`)))
    );
  };
  return (await localEntries(tree.top, now))
    .flatMap((entry) => [...walkFiles(tree.top, entry, enters)])
    .filter(({ path, stat }) => stat.ctimeMs > since && (isMeant(fromTop(tree, path)) || !isOutput(path)))
    .map(({ path }) => fromTop(tree, path))
    .filter(owned);
}
