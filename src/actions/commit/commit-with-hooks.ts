// One commit through the user's hooks: its message, what a formatter changes, and what a linter says of the record.
import { join } from 'node:path';
import { digest } from '../../model/digest';
import type { Reformat } from '../../model/events';
import { inRecord, RECORD } from '../../model/job';
import { commitTree, headTree } from '../../io/git/commit';
import { firstAccepted, HookRefusal } from '../../io/git/commit-hooks';
import { fingerprint, stillHolds } from '../../io/files';
import { keep } from '../../io/git/retain-trees';
import { readRecordFile } from '../../io/store/record-files';
import { graft, pathsBetween } from '../../io/git/trees';
import { snapshotOf } from '../base/task-folder';
import { type Desk, record } from '../base/job-view';
import { noteSaved } from '../base/write-record';

/** Commits `tree` on top of HEAD's tree `head`, with the first of `messages` that the hooks take. */
export async function commitWithHooks(
  desk: Desk,
  head: string,
  tree: string,
  messages: string[],
): ReturnType<typeof commitTree> {
  const { repo } = desk;
  const before = await snapshotOf(desk, repo);
  const uncommitted = new Set([
    ...(await pathsBetween(repo, head, before.tree)),
    ...Object.keys(before.unseen),
  ]);
  const verified = verifiedFiles(desk);
  const [offered, mixed] = await Promise.all([
    pathsBetween(repo, head, tree),
    pathsBetween(repo, before.tree, tree),
  ]);
  const withMendedFiles = async (last: string): Promise<string> =>
    graft(
      repo,
      last,
      (await snapshotOf(desk, repo)).tree,
      (path) => offered.includes(path) && !mixed.includes(path) && !(leavesRecordOut && inRecord(path)),
    );

  let [offer, message, leavesRecordOut, wasMended] = [tree, messages[0] ?? '', false, false];
  /** Changes the offer to meet a refusal, and says whether it could. Each remedy is tried once. */
  const meet = async ({ hook, output }: HookRefusal): Promise<boolean> => {
    const last = [offer, message].join();
    if (hook === 'commit-msg' && message === messages[0])
      message = (await firstAccepted(repo, messages.slice(1))) ?? message;
    // A formatting hook mends files and then fails, so that they are offered again.
    if (hook !== 'commit-msg' && !wasMended) offer = await withMendedFiles(offer);
    wasMended ||= offer !== tree;
    if (last === [offer, message].join() && output.includes(`${RECORD}/`) && !offered.every(inRecord)) {
      leavesRecordOut = true;
      offer = await graft(repo, offer, head, inRecord);
    }
    return last !== [offer, message].join();
  };
  for (;;) {
    try {
      const made = await commitTree(repo, head, offer, message, uncommitted);
      await noteReformat(desk, tree, before.tree, verified);
      return made;
    } catch (error) {
      if (!(error instanceof HookRefusal && (await meet(error)))) throw error;
    }
  }
}

/** The digest of each file that is still as it was verified. */
function verifiedFiles({ history, root }: Desk): Map<string, string> {
  const prints = [...history.tasks.values()].flatMap((task) => Object.entries(task.prints));
  return new Map(
    prints.flatMap(([path, print]) =>
      stillHolds(join(root, path), print) ? [[path, print.digest] as const] : [],
    ),
  );
}

/** What a hook has formatted is nobody's edit: no piece has "changed since", and no review is a new one. */
async function noteReformat(
  desk: Desk,
  offered: string,
  before: string,
  verified: Map<string, string>,
): Promise<void> {
  const { repo, root } = desk;
  const [made, now] = await Promise.all([headTree(repo), snapshotOf(desk, repo)]);
  const changed = await pathsBetween(repo, before, now.tree);
  if (changed.length === 0 && made === offered) return;
  const reformat: Reformat = { change: { before: offered, after: made }, prints: {}, answers: {} };
  for (const path of changed) {
    const [was, answer] = [
      verified.get(path),
      desk.job.reviews.find((review) => review.answer?.file === path)?.answer,
    ];
    if (was) reformat.prints[path] = { was, is: fingerprint(join(root, path)) };
    if (answer) reformat.answers[digest(readRecordFile(root, path) ?? '')] = digest(answer.text);
  }
  await keep(repo, offered);
  noteSaved(desk, changed);
  record(desk, { type: 'reformatted', ...reformat });
}
