// A task's diff as its log shows it: bounded, and made only when it may have changed.
import { taskHistory } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { exists } from '../../io/files';
import { filePatches } from '../../io/git/file-patches';
import { countLines } from '../../io/git/trees';
import type { Change } from '../../model/events';
import type { DiffSoFar } from '../../model/log';
import { messageOf } from '../../model/refusal';
import { isFix, PLANNER, type TaskId, taskRef } from '../../model/task-id';
import type { JobView } from '../base/job-view';
import { diffOf } from '../task/task-diff';
import { cleanerFor } from './safe-text';

const MOST = { files: 100, changedLines: 5000, fileCharacters: 20_000, characters: 150_000 };

const without = (problem: string | null): DiffSoFar => ({ files: [], more: 0, problem });

/** A text that changes whenever the task's diff may have. It takes no process to tell. */
export function diffStamp(view: JobView, id: TaskId): string {
  const task = taskHistory(view, id);
  const session = task.sessions.at(-1);
  // An agent with no hooks does not report the end of a call, so any sign of life counts.
  const wrote = session?.agent.hasHooks
    ? [...session.calls.values()].filter(({ to }) => to !== null).length
    : session?.heardAt;
  return JSON.stringify([session?.id, wrote, task.prepared, task.resultAt, task.change, task.files]);
}

/** Null for a task that is not meant to change files, such as a review. */
export async function diffSoFar(view: JobView, id: TaskId, trusted: boolean): Promise<DiffSoFar | null> {
  const { repo } = view;
  const { files, change } = taskHistory(view, id);
  // The planner builds only where it does the whole job in its session.
  const builds =
    id === PLANNER
      ? change !== null || (view.job.kind !== 'planned' && files.length > 0)
      : taskRef(id).kind === 'piece' || isFix(id);
  if (!repo || !builds) return null;
  if (!trusted) return without('The diff needs git, which waits until you trust this folder.');
  try {
    const found = await changeOf(view, id);
    if (!found) return without(null);
    const changed = await countLines(repo, found.before, found.after);
    const listed = changed.slice(0, MOST.files);
    const small = within(MOST.changedLines, listed, ({ added, removed }) => added + removed).map(
      ({ path }) => path,
    );
    const patches = [...(await filePatches(repo, found.before, found.after, small))];
    const shown = new Map(
      within(MOST.characters, patches, ([, patch]) => Math.min(patch?.length ?? 0, MOST.fileCharacters)),
    );
    // More is searched than is shown, so that a secret which lies across the cut is still recognised.
    const searched = [...shown.values()].map((patch) => patch?.slice(0, MOST.fileCharacters + 4000) ?? '');
    const clean = await cleanerFor(view, trusted, searched);
    return {
      files: listed.map((file) => {
        const patch = shown.get(file.path) ?? null;
        return { ...file, path: clean(file.path, 500), patch: patch && clean(patch, MOST.fileCharacters) };
      }),
      more: changed.length - listed.length,
      problem: null,
    };
  } catch (error) {
    return without(messageOf(error));
  }
}

/** Finished work is read from its stored trees. Only work that can still change needs the job's lock. */
async function changeOf(view: JobView, id: TaskId): Promise<Change | null> {
  const task = taskHistory(view, id);
  const { pin, prepared, change } = task;
  if (change && (id === PLANNER || isClosed(task))) return change;
  const hasFolder = pin && (!pin.worktree || (prepared && exists(pin.worktree)));
  return hasFolder ? diffOf(view, id) : change;
}

/** The items that fit in `room`. One that is too large leaves the room to those after it. */
function within<T>(room: number, items: T[], sizeOf: (item: T) => number): T[] {
  return items.filter((item) => sizeOf(item) <= room && (room -= sizeOf(item)) >= 0);
}
