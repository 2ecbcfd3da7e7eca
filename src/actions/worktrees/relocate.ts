// Lets a job go on after its project's folder was moved or copied. All of it runs under the job's lock.
import type { TaskHistory } from '../../history/task-history';
import { exists, remove } from '../../io/files';
import { copyWorktree, followCheckout, relinkWorktree } from '../../io/git/rehome-worktree';
import { subagentWorktreeFile, subagentWorktrees } from '../../io/git/subagent-worktrees';
import { forgetCopies } from '../../io/git/temporary-worktrees';
import { forgetWorktree, linkOf } from '../../io/git/worktree-links';
import { enclosingFolderOf, worktreePath } from '../../io/git/worktree-location';
import { noteHome, relocationOf } from '../../io/store/home';
import { jobFolderOf, changeJobFolder } from '../../io/store/job-folders';
import { appendEvents } from '../../io/store/journal';
import type { Repository } from '../../io/workspace';
import { digest } from '../../model/digest';
import { ANY_JOB } from '../../model/events';
import type { TaskId } from '../../model/task-id';
import { journal, refuseTwin, type RepoJobView } from '../base/job-view';

/** Journals a move or a copy. A copy gives up the temporary worktrees, which are the original's. */
export async function noteRelocation(repo: Repository): Promise<void> {
  const relocation = relocationOf(repo);
  refuseTwin(relocation);
  if (relocation) {
    const copied = relocation.kind === 'copied';
    if (copied) forgetCopies(repo);
    for (const { top, base } of subagentWorktrees(repo.state)) {
      if (copied) {
        forgetWorktree(repo, top);
        remove(subagentWorktreeFile(repo.state, top));
      } else if (linkOf(repo, top) === 'unlinked') await relinkWorktree(repo, top, top, base);
    }
    appendEvents(repo.state, ANY_JOB, { type: 'relocated', from: relocation.from, copied });
  }
  noteHome(repo);
  const former = jobFolderOf(repo)?.formerCheckout;
  if (!former) return;
  await followCheckout(repo, repo.top, former);
  changeJobFolder(repo, { formerCheckout: undefined });
}

/** What the task's worktree needs before it can be used here: a link to this repository, or a copy. */
export function worktreeRepair(
  repo: Repository,
  { pin, prepared, displaced }: TaskHistory,
): 'link' | 'copy' | null {
  if (!pin?.worktree) return null;
  const link = linkOf(repo, pin.worktree);
  if (displaced?.copied || link === 'foreign') return 'copy';
  if (!displaced && !(prepared && link === 'unlinked')) return null;
  // The path comes from the journal, so write there only if it lies in a folder that Brigade made.
  return enclosingFolderOf(pin.worktree) ? 'link' : 'copy';
}

/** Repairs the task's worktree if it needs that. Returns whether it did. */
export async function repairWorktree(view: RepoJobView, id: TaskId, task: TaskHistory): Promise<boolean> {
  const { repo } = view;
  const { pin, prepared, displaced } = task;
  const repair = worktreeRepair(repo, task);
  if (!repair || !pin?.worktree) return false;
  const was = pin.worktree;
  // The name is not random, so that a copy which a kill cut short is made again in the same place.
  const worktree =
    repair === 'copy' ? worktreePath(repo, `${id}-${digest(`${was} ${repo.state}`).slice(0, 6)}`) : was;
  if (prepared && exists(was)) {
    if (repair === 'copy') await copyWorktree(repo, was, worktree);
    await relinkWorktree(repo, worktree, was, pin.base.tree);
    if (displaced) await followCheckout(repo, worktree, displaced.from);
  } else if (repair === 'copy') forgetWorktree(repo, was);
  journal(view, { type: 'worktree-repaired', task: id, worktree });
  return true;
}
