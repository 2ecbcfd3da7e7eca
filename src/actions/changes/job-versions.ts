// Gathers every version of each file that the job has changed: as each task found and left it, in each commit
// since the job began, and as it is now.
import type { Edit } from '../../guards/replay-edit';
import type { FileInGit } from '../../guards/work-in-git';
import type { History } from '../../history/job-history';
import { isClosed } from '../../history/task-history';
import { commitsChanging } from '../../io/git/file-history';
import { headCommit } from '../../io/git/head';
import { missingAmong } from '../../io/git/run-git';
import {
  diffTrees,
  filesInTree,
  type GitEdit,
  type GitFile,
  pathsBetween,
  sourcesBetween,
} from '../../io/git/trees';
import { readListing } from '../../io/store/file-copies';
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
  /** A `review` changes nothing. Its edits are those that it was given. */
  kind: 'work' | 'unfinished' | 'undo' | 'reformat' | 'review';
  task: TaskId | null;
  at: number;
}

type StoredChange = JobChange & { change: Change };

export interface JobEdits extends JobChange {
  edits: Map<string, Edit>;
  /** For a review: any file of the job as the reviewer saw it. */
  result: (path: string) => FileVersion | null;
  /** Whether a commit has changed the file since this step. */
  isCommittedSince: (path: string) => boolean;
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

function changesIn({ tasks, undos, reformats }: History): StoredChange[] {
  const ofTasks = [...tasks].flatMap(([task, own]): StoredChange[] => {
    if (own.change) return [{ kind: 'work', task, at: own.changedAt, change: own.change }];
    if (own.reviewed) return [{ kind: 'review', task, ...own.reviewed }];
    // Of a review by the first release, only its snapshot is known.
    const tree = taskRef(task).kind === 'review' && !own.reviewing && own.pinnedTree;
    return tree ? [{ kind: 'review', task, at: own.pinnedAt, change: { before: tree, after: tree } }] : [];
  });
  return [
    ...ofTasks,
    ...undos.flatMap(({ task, at, ...change }): StoredChange[] =>
      task ? [{ kind: 'undo', task, at, change }] : [],
    ),
    ...reformats.map(({ at, ...change }): StoredChange => ({ kind: 'reformat', task: null, at, change })),
  ].sort((a, b) => a.at - b.at);
}

export async function gatherVersions(view: RepoJobView): Promise<JobVersions> {
  const { repo, history } = view;
  const all = changesIn(history);
  const start = history.start?.head ?? null;
  const objects = [
    ...all.flatMap(({ change }) => [change.before, change.after, change.head ?? []].flat()),
    ...(start ? [start] : []),
  ];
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
  const [head, commits, { tree, unseen }] = await Promise.all([
    commit ? filesInTree(repo, commit) : new Map<string, GitFile>(),
    commit ? commitsChanging(repo, commit, paths, start && !missing.has(start) ? start : null) : [],
    snapshotOf(view, repo),
  ]);
  const now = await filesInTree(repo, tree);
  await followRenames(view, changes, diffs, commit, [head, now]);
  const committedSince = new Map<JobChange, Set<string>>();
  for (const each of changes) {
    const then = each.change.head;
    if (commit && then && !missing.has(then))
      committedSince.set(each, new Set(await pathsBetween(repo, then, commit)));
  }
  for (const [each, edits] of unfinishedEdits(view)) diffs.set(each, edits);
  const reviewed = new Map<JobChange, Map<string, GitFile>>();
  for (const each of changes.filter(({ kind }) => kind === 'review'))
    reviewed.set(each, await filesInTree(repo, each.change.after, paths));

  const groups = new Map(
    paths.map((path) => [path, [head, now, ...reviewed.values()].map((files) => files.get(path) ?? null)]),
  );
  for (const { path, from, to } of [...diffs.values()].flat()) groups.get(path)?.push(from, to);
  for (const [path, file] of commits.flatMap(({ files }) => [...files])) groups.get(path)?.push(file);
  for (const path of await neverCommitted(view, paths, (each) => head.has(each))) groups.delete(path);
  const { read, write } = await loadVersions(repo, [...groups.values()]);

  const steps = [...diffs.keys()].map((each): JobEdits => ({
    ...each,
    edits: new Map(
      diffs
        .get(each)
        ?.flatMap(({ path, from, to }) =>
          groups.has(path) ? [[path, { from: read(from), to: read(to) }]] : [],
        ),
    ),
    result: (path) => read(reviewed.get(each)?.get(path)),
    isCommittedSince: (path) =>
      committedSince.get(each)?.has(path) ?? commits.some(({ files }) => files.has(path)),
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

/** The last edits of the tasks that are under way in the checkout, and have no finished change yet. */
function unfinishedEdits({ repo, history }: RepoJobView): [JobChange, GitEdit[]][] {
  return [...history.tasks]
    .filter(([, task]) => task.left && !task.change && !isClosed(task))
    .sort(([, a], [, b]) => a.workAt - b.workAt)
    .map(([task, { left }]) => [
      { kind: 'unfinished', task, at: Infinity },
      readListing(repo, left)?.edits ?? [],
    ]);
}

/**
 * Where a commit has renamed one of the job's files, shows it in `lists` under the name that the job knows.
 */
async function followRenames(
  { repo }: RepoJobView,
  changes: StoredChange[],
  diffs: Map<JobChange, GitEdit[]>,
  commit: string | null,
  lists: Map<string, GitFile>[],
): Promise<void> {
  const known = new Set([...diffs.values()].flat().map(({ path }) => path));
  for (const each of changes.filter(({ kind }) => kind === 'work')) {
    const gone =
      diffs.get(each)?.filter(({ path, to }) => to && !lists.some((files) => files.has(path))) ?? [];
    if (!commit || gone.length === 0) continue;
    for (const [renamed, source] of await sourcesBetween(repo, each.change.after, commit)) {
      if (known.has(renamed) || !gone.some(({ path }) => path === source)) continue;
      for (const files of lists) {
        const file = files.get(renamed);
        if (file) files.set(source, file);
      }
    }
  }
}
