// Says whether one changed file counts against a task, once it is known who was active when it changed.
import { join, posix } from 'node:path';
import { isSharedNotes } from '../../guards/file-writes';
import { isLockFile } from '../../guards/lock-files';
import type { Author } from '../../guards/strays';
import { holdsData, holdsSettings, isCache, onlyAddsLines } from '../../guards/tool-output';
import { taskHistory } from '../../history/job-history';
import { fileStat } from '../../io/disk-files';
import { readText } from '../../io/files';
import { readFromTree } from '../../io/git/trees';
import { readListing } from '../../io/store/file-copies';
import { PLANNER, taskRef } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { folderOf, workingTreeOf } from '../base/task-folder';
import type { Changes } from './sorted-changes';

/**
 * Whether a change may be the task's. Its check and its background commands are not watched closely, so a
 * file that they may have changed is a question if it is outside the task's paths.
 */
export function mayBeTasks({ id, owns }: Changes, path: string, { kind }: Author, isTasks: boolean): boolean {
  if (kind === 'user' || kind === 'job') return false;
  if (!owns(path) && !isTasks && (id === PLANNER || isCache(path))) return false;
  if (kind === 'worker' || isTasks) return true;
  if (!owns(path)) return taskRef(id).kind !== 'review';
  // The planner owns everything, so the person's own files would all be its work.
  return isLockFile(path) || (kind === 'background' && id !== PLANNER);
}

/** Whether the file is one of the shared notes, to which anybody may add lines. */
export async function isAddedNote(view: RepoJobView, { pin, owns }: Changes, path: string): Promise<boolean> {
  if (!isSharedNotes(path)) return false;
  const after = readText(join(folderOf(workingTreeOf(view, pin)), path));
  const before = await readFromTree(view.repo, pin.base.tree, path);
  return owns(path) || (after !== null && onlyAddsLines(before?.toString() ?? '', after));
}

/**
 * Whether a change to an ignored file is a tool's usual doing, such as a test's to its database or its
 * report.
 */
export function isToolsToWrite(
  view: RepoJobView,
  { id, pin }: Changes,
  path: string,
  author: Author,
): boolean {
  const { history, repo, root } = view;
  const isJobs = [...history.tasks.values()].some(({ madeIgnored }) => madeIgnored.includes(path));
  if (isJobs && !readListing(repo, history.start?.disk)?.files.has(path)) return true;
  const stray = taskHistory(view, id).strays.find((each) => each.path === path);
  if (!fileStat(root, path) || stray?.kind === 'deleted' || holdsSettings(path)) return false;
  const checks = [...pin.contract.checks, ...view.state.project.commands];
  if (author.kind === 'check' || (author.kind === 'worker' && checks.includes(author.by))) return true;
  const isNamed = author.kind === 'worker' && author.by.includes(posix.basename(path));
  return !stray && !isNamed && !holdsData(path);
}
