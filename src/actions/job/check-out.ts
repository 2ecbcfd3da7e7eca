// Check out here: brings a job's branch, and the job with it, into the user's checkout.
import { join } from 'node:path';
import { bringsDependencies } from '../../guards/lock-files';
import { copyFiles } from '../../io/copy-files';
import { makeFolder, namesIn, copyOver, exists } from '../../io/files';
import { switchTo } from '../../io/git/branch';
import { currentBranch } from '../../io/git/head';
import { handOverTrees } from '../../io/git/retain-trees';
import { appendEvents, readEvents } from '../../io/store/journal';
import { openWorkspace, type Workspace } from '../../io/workspace';
import { listed, oneLine } from '../../model/display/format';
import { ANY_JOB } from '../../model/events';
import { JOB_DIR, ARCHIVE, isRecordSetting } from '../../model/job';
import type { FinishedJob } from '../../model/job-folder';
import { holdsJob, tasksOf } from '../../model/queries';
import { messageOf, Refusal } from '../../model/refusal';
import { enforce } from '../base/enforce';
import type { RepoJobView } from '../base/job-view';
import { loadCurrentJob } from '../changes/current-job';
import { remainsOf, refuseIfUnsaveable, closeJobFolder } from '../job-folders/close-job-folder';
import { whenAllowed, withJobLock } from '../lock/job-lock';

/** Switches `checkout` to the job's branch, and moves the job there with all that is known of it. */
export function checkOutJob(workspace: Workspace, checkout: Workspace): Promise<string> {
  const into = sameWorkspaceIn(checkout, workspace);
  return whenAllowed(workspace, { verb: 'check-out' }, (stale) =>
    withJobLock(into, async (users) => {
      const view = await loadCurrentJob(stale);
      enforce(view, { verb: 'check-out' });
      const branch = currentBranch(view.repo) ?? view.repo.jobFolder?.branch ?? '';
      const remains = await remainsOf(view);
      refuseIfUnsaveable(remains, view);
      if (remains.loose.length > 0)
        throw new Refusal(
          `No commit holds the changes to ${listed(remains.loose)} in ${view.root}. Commit or undo them there first.`,
        );
      // The last try may have been killed once it had switched.
      if (currentBranch(view.repo) !== null || currentBranch(users.repo) !== branch) {
        refuseIfTaken(users);
        await switchTo(view.repo, null);
        await switchUsersCheckout(users, branch).catch(async (error: unknown) => {
          await switchTo(view.repo, branch);
          throw error;
        });
      }
      const isOpen = holdsJob(view.state);
      if (isOpen) await moveJob(view, users);
      const installs = tasksOf(view.state).some(({ files }) =>
        files.some(({ path }) => bringsDependencies(path)),
      );
      return [
        `Your checkout is on ${branch}${isOpen ? ', and the job goes on there' : ''}.`,
        installs && 'It has changed the dependencies, so install them again.',
        await closeJobFolder(view, remains),
      ]
        .filter(Boolean)
        .join(' ');
    }),
  );
}

/** The job's workspace, such as a monorepo's package, in the checkout. The branch there may still lack it. */
function sameWorkspaceIn({ repo }: Workspace, job: Workspace): Workspace {
  if (!repo || repo.jobFolder)
    throw new Refusal("Do that from your own checkout, not from a job's folder.", 'setup');
  const root = join(repo.top, job.repo?.prefix ?? '');
  makeFolder(root);
  return openWorkspace(root);
}

/** Switches the user's checkout to the branch of a job that has been finished. */
export function checkOutFinished(workspace: Workspace, { name, branch }: FinishedJob): Promise<string> {
  return withJobLock(sameWorkspaceIn(workspace, workspace), async (users) => {
    if (!branch) throw new Refusal(`${name} was finished on no branch.`);
    refuseIfTaken(users);
    await switchUsersCheckout(users, branch);
    return `Your checkout is on ${branch}.`;
  });
}

function refuseIfTaken({ state }: RepoJobView): void {
  if (holdsJob(state))
    throw new Refusal(
      `Your checkout has a job of its own${state.goal && `, "${oneLine(state.goal, 80)}"`}. Finish that first.`,
    );
}

/** Git carries the user's uncommitted changes along, and refuses where they are in the way. */
async function switchUsersCheckout({ repo }: RepoJobView, branch: string): Promise<void> {
  await switchTo(repo, branch, true).catch((error: unknown) => {
    // A failing post-checkout hook does not undo the switch.
    if (currentBranch(repo) !== branch)
      throw new Refusal(
        `Your checkout stays as it is, since git cannot switch to ${branch}. ${messageOf(error)}`,
      );
  });
}

async function moveJob(view: RepoJobView, users: RepoJobView): Promise<void> {
  for (const name of namesIn(join(view.root, JOB_DIR))) {
    const path = `${JOB_DIR}/${name}`;
    if (path !== ARCHIVE && !isRecordSetting(path)) copyOver(join(view.root, path), join(users.root, path));
  }
  for (const name of ['sessions', 'logs', 'file-copies', 'replaced'])
    if (exists(join(view.repo.state, name)))
      copyOver(join(view.repo.state, name), join(users.repo.state, name));
  const ignored = [...view.history.tasks.values()].flatMap(({ madeIgnored }) => madeIgnored);
  await copyFiles(view.root, users.root, ignored);
  await handOverTrees(view.repo, users.repo);
  // One write, so that the checkout has all of the job's journal or none.
  appendEvents(users.repo.state, ANY_JOB, { type: 'archived' }, ...readEvents(view.repo.state));
}
