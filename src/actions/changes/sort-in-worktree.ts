import { isCache } from '../../guards/tool-output';
import { taskHistory } from '../../history/job-history';
import type { RepoJobView } from '../base/job-view';
import { authorFinder } from './find-author';
import { type Changes, nothingSorted, type SortedChanges } from './sorted-changes';
import { isAddedNote } from './whose-change';

/** In a worktree every change is the task's. One that no tool made is a correction by the person. */
export async function sortInWorktree(view: RepoJobView, changes: Changes): Promise<SortedChanges> {
  const { id, inGit, owns, claimed } = changes;
  const sorted = nothingSorted(taskHistory(view, id));
  const findAuthor = await authorFinder(view, changes);
  for (const path of new Set([...inGit.keys(), ...changes.unseen])) {
    if (await isAddedNote(view, changes, path)) continue;
    const author = findAuthor(path);
    if (claimed.includes(path) || author.untouched || (isCache(path) && !owns(path))) sorted.taken.add(path);
    else sorted.left.files.set(path, null);
    sorted.madeBy.set(path, author.kind === 'worker' ? author.by : 'its session');
    if (author.kind === 'user' && author.isNew && owns(path)) sorted.corrected[path] = author.at;
  }
  return sorted;
}
