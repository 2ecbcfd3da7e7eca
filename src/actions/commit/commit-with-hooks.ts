// Makes one commit through the user's git hooks, and adapts it when a hook refuses or reformats it.
import { join } from 'node:path';
import { fingerprint, matchesFingerprint } from '../../io/files';
import { commitTree, headTree } from '../../io/git/commit';
import { firstAccepted, HookRefusal } from '../../io/git/commit-hooks';
import { retainTrees } from '../../io/git/retain-trees';
import { diffTrees, filesInTree, pathsBetween, withPathsFrom } from '../../io/git/trees';
import { readRecordFile } from '../../io/store/record-files';
import { digest } from '../../model/digest';
import type { Reformat } from '../../model/events';
import { inRecord, JOB_DIR } from '../../model/job';
import { journal, loadRepoJob, type RepoJobView } from '../base/job-view';
import { snapshotOf } from '../base/task-folder';
import { noteSaved } from '../base/write-record';
import { catchUpWithOthers } from '../changes/audit-changes';
import { lackingIn } from '../changes/git-versions';
import { ignoredBeforeJob } from '../changes/never-committed';
import { syncIndexAfterCommit } from '../changes/staged-work';
import { withoutLeaks } from './secret-gate';

/** Commits `wanted` on top of HEAD's tree `head`, with the first of `messages` that the hooks take. */
export async function commitWithHooks(
  view: RepoJobView,
  head: string,
  wanted: string,
  messages: string[],
): ReturnType<typeof commitTree> {
  const { repo } = view;
  const tree = await withoutLeaks(view, head, wanted);
  // A hook may rewrite any file.
  await catchUpWithOthers(loadRepoJob(view));
  const before = await snapshotOf(view, repo);
  const uncommitted = new Set([
    ...(await pathsBetween(repo, head, before.tree)),
    ...Object.keys(before.unseen),
  ]);
  const isUsersIgnored = ignoredBeforeJob(view);
  const verified = verifiedFiles(view);
  const [offered, mixed] = await Promise.all([
    pathsBetween(repo, head, tree),
    pathsBetween(repo, before.tree, tree),
  ]);
  const withMendedFiles = async (last: string): Promise<string> =>
    withPathsFrom(
      repo,
      last,
      (await snapshotOf(view, repo)).tree,
      (path) => offered.includes(path) && !mixed.includes(path) && !(leavesRecordOut && inRecord(path)),
    );

  /** A hook that runs `git add` also commits what the user has not, so that is taken out again. */
  const withoutUsersLines = async (made: string): Promise<string> => {
    const theirs = (await diffTrees(repo, tree, before.tree)).filter(({ path }) => offered.includes(path));
    const lacking = await lackingIn(repo, await filesInTree(repo, made), theirs);
    const isClean = (path: string): boolean =>
      offered.includes(path)
        ? !mixed.includes(path) || lacking.has(path)
        : !uncommitted.has(path) && !isUsersIgnored(path);
    return withPathsFrom(repo, made, offer, (path) => !isClean(path));
  };

  let [offer, message, leavesRecordOut, wasMended] = [tree, messages[0] ?? '', false, false];
  /** Changes the tree or message after a refusal, and returns whether it could. Each fix is tried once. */
  const adaptToRefusal = async ({ hook, output }: HookRefusal): Promise<boolean> => {
    const last = [offer, message].join();
    if (hook === 'commit-msg' && message === messages[0])
      message = (await firstAccepted(repo, messages.slice(1))) ?? message;
    // A formatting hook fixes files and then fails, expecting them to be committed again.
    if (hook !== 'commit-msg' && !wasMended) offer = await withMendedFiles(offer);
    wasMended ||= offer !== tree;
    if (last === [offer, message].join() && output.includes(`${JOB_DIR}/`) && !offered.every(inRecord)) {
      leavesRecordOut = true;
      offer = await withPathsFrom(repo, offer, head, inRecord);
    }
    return last !== [offer, message].join();
  };
  for (;;) {
    try {
      const made = await commitTree(repo, head, offer, message, withoutUsersLines).finally(() =>
        syncIndexAfterCommit(repo),
      );
      await noteReformat(view, tree, before.tree, verified);
      return made;
    } catch (error) {
      if (!(error instanceof HookRefusal && (await adaptToRefusal(error)))) throw error;
    }
  }
}

/** The digest of each file that is still as it was verified. */
function verifiedFiles({ history, root }: RepoJobView): Map<string, string> {
  const prints = [...history.tasks.values()].flatMap((task) => Object.entries(task.fingerprints));
  return new Map(
    prints.flatMap(([path, print]) =>
      matchesFingerprint(join(root, path), print) ? [[path, print.digest] as const] : [],
    ),
  );
}

/** Journals what a hook has reformatted, so that no piece shows as changed and no review as new. */
async function noteReformat(
  view: RepoJobView,
  offered: string,
  before: string,
  verified: Map<string, string>,
): Promise<void> {
  const { repo, root } = view;
  const [made, now] = await Promise.all([headTree(repo), snapshotOf(view, repo)]);
  const changed = await pathsBetween(repo, before, now.tree);
  if (changed.length === 0 && made === offered) return;
  const reformat: Reformat = {
    change: { before: offered, after: made },
    files: { before, after: now.tree },
    prints: {},
    answers: {},
  };
  for (const path of changed) {
    const [was, answer] = [
      verified.get(path),
      view.job.reviews.find((review) => review.answer?.file === path)?.answer,
    ];
    if (was) reformat.prints[path] = { was, is: fingerprint(join(root, path)) };
    if (answer) reformat.answers[digest(readRecordFile(root, path) ?? '')] = digest(answer.text);
  }
  await retainTrees(repo, offered, made, before, now.tree);
  noteSaved(view, changed);
  journal(view, { type: 'reformatted', ...reformat });
}
