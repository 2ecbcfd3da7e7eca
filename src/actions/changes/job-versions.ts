// Gathers every version of each file that the job has changed: as each task found and left it, in each commit
// since the job began, and as it is now.
import type { Edit } from '../../guards/replay-edit';
import type { FileInGit } from '../../guards/work-in-git';
import type { History } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { commitsChanging } from '../../io/git/file-history';
import { headCommit } from '../../io/git/head';
import { missingAmong } from '../../io/git/run-git';
import { diffTrees, filesInTree, type GitEdit, type GitFile } from '../../io/git/trees';
import type { Change, Snapshot } from '../../model/events';
import type { FileVersion } from '../../model/file-version';
import { inRecord } from '../../model/job';
import { type TaskId, taskRef } from '../../model/task-id';
import type { RepoJobView } from '../base/job-view';
import { comparisonBasis } from '../base/last-comparison';
import { snapshotOf } from '../base/task-folder';
import { type GitVersions, loadVersions } from './git-versions';
import { neverCommitted } from './never-committed';

interface JobChange {
  /** A `review` changes nothing. Its change is the one that it was given. */
  kind: 'work' | 'undo' | 'reformat' | 'review';
  task: TaskId | null;
  at: number;
  change: Change;
}

export interface JobEdits extends JobChange {
  edits: Map<string, Edit>;
  /** For a review: any file of the job as the reviewer saw it. */
  result: (path: string) => FileVersion | null;
}

export interface JobVersions {
  /** Oldest first. */
  steps: JobEdits[];
  stepsOn: (path: string) => JobEdits[];
  fileOf: (path: string) => FileInGit;
  /** Newest first. */
  commitIds: string[];
  unseen: Snapshot['unseen'];
  write: GitVersions['write'];
  paths: string[];
  basis: string;
}

function changesIn({ tasks, undos, reformats }: History): JobChange[] {
  const ofTasks = [...tasks].flatMap(([task, own]): JobChange[] => {
    if (own.change) return [{ kind: 'work', task, at: own.changedAt, change: own.change }];
    if (own.reviewed) return [{ kind: 'review', task, ...own.reviewed }];
    // Of a review by the first release, only its snapshot is known.
    const tree = taskRef(task).kind === 'review' && !own.reviewing && own.pinnedTree;
    return tree ? [{ kind: 'review', task, at: own.pinnedAt, change: { before: tree, after: tree } }] : [];
  });
  return [
    ...ofTasks,
    ...undos.flatMap(({ task, at, ...change }): JobChange[] =>
      task ? [{ kind: 'undo', task, at, change }] : [],
    ),
    ...reformats.map(({ at, ...change }): JobChange => ({ kind: 'reformat', task: null, at, change })),
  ].sort((a, b) => a.at - b.at);
}

export async function gatherVersions(view: RepoJobView): Promise<JobVersions> {
  const { repo, history } = view;
  const all = changesIn(history);
  const start = history.start?.head ?? null;
  const objects = [...all.flatMap(({ change }) => [change.before, change.after]), ...(start ? [start] : [])];
  // Git may have deleted a snapshot that the first release kept only in a reflog.
  const missing = await missingAmong(repo.top, objects);
  const changes = all.filter(({ change }) => !missing.has(change.before) && !missing.has(change.after));
  const diffs = new Map<JobChange, GitEdit[]>();
  for (const each of changes) diffs.set(each, await diffTrees(repo, each.change.before, each.change.after));
  const paths = [...new Set([...diffs.values()].flat().map(({ path }) => path))].filter(
    (path) => !inRecord(path),
  );

  // Taken before the files are read, so that a change meanwhile makes the result lapse.
  const basis = comparisonBasis(view, repo, paths);
  const commit = paths.length > 0 ? headCommit(repo) : null;
  const [head, commits, { now, unseen }] = await Promise.all([
    commit ? filesInTree(repo, commit) : new Map<string, GitFile>(),
    commit ? commitsChanging(repo, commit, paths, start && !missing.has(start) ? start : null) : [],
    filesNow(view),
  ]);
  const reviewed = new Map<JobChange, Map<string, GitFile>>();
  for (const each of changes.filter(({ kind }) => kind === 'review'))
    reviewed.set(each, await filesInTree(repo, each.change.after));

  const groups = new Map(
    paths.map((path) => [path, [head, now, ...reviewed.values()].map((files) => files.get(path) ?? null)]),
  );
  for (const { path, from, to } of [...diffs.values()].flat()) groups.get(path)?.push(from, to);
  for (const [path, file] of commits.flatMap(({ files }) => [...files])) groups.get(path)?.push(file);
  for (const path of await neverCommitted(view, paths, (each) => head.has(each))) groups.delete(path);
  const { read, write } = await loadVersions(repo, [...groups.values()]);

  const steps = changes.map((each): JobEdits => ({
    ...each,
    edits: new Map(
      diffs
        .get(each)
        ?.flatMap(({ path, from, to }) =>
          groups.has(path) ? [[path, { from: read(from), to: read(to) }]] : [],
        ),
    ),
    result: (path) => read(reviewed.get(each)?.get(path)),
  }));
  return {
    steps,
    stepsOn: (path) => steps.filter(({ edits }) => edits.has(path)),
    fileOf: (path) => ({
      head: read(head.get(path)),
      now: read(now.get(path)),
      commits: commits.flatMap(({ id, files }) =>
        files.has(path) ? { id, file: read(files.get(path)) } : [],
      ),
    }),
    commitIds: commits.map(({ id }) => id),
    unseen,
    write,
    paths,
    basis,
  };
}

/** The checkout's files, without the half-done work of tasks that are under way there. */
async function filesNow(
  view: RepoJobView,
): Promise<{ now: Map<string, GitFile>; unseen: Snapshot['unseen'] }> {
  const { tree, unseen } = await snapshotOf(view, view.repo);
  const now = await filesInTree(view.repo, tree);
  for (const task of [...view.history.tasks.values()].sort((a, b) => b.pinnedAt - a.pinnedAt)) {
    const { pin, change, files } = task;
    const unfinished = change || isClosed(task) ? [] : files;
    if (!pin || pin.worktree || unfinished.length === 0) continue;
    const base = await filesInTree(view.repo, pin.base.tree);
    for (const { path } of unfinished) {
      const file = base.get(path);
      if (file) now.set(path, file);
      else now.delete(path);
    }
  }
  return { now, unseen };
}
