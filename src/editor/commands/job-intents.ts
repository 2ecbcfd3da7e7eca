// The intents that reach beyond one job: switching between jobs, a job's own folder, and follow-ups.
import * as vscode from 'vscode';
import { jobName } from '../../actions/job-folders/list-jobs';
import { checkOutFinished, checkOutJob } from '../../actions/job/check-out';
import { commentsGoal } from '../../actions/job/follow-up';
import { discardJob } from '../../actions/job/put-away';
import { optionsToGoOn, updateJob } from '../../actions/job/update';
import { startRun } from '../../actions/unattended/start-run';
import type { Workspace } from '../../io/workspace';
import { listed } from '../../model/display/format';
import { discardWords, updateWords } from '../../model/display/steering';
import type { Intent, JobVerb } from '../../model/intent';
import type { FinishedJob } from '../../model/job-folder';
import { holdsJob } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import { isOfferedIn, finishedBeside } from '../pages/job-list';
import type { Pages } from '../pages/pages';
import { proposeRun } from '../pages/run-screen';
import { asLabel } from '../plain-text';
import type { Project } from '../project';
import { setting } from '../settings';
import { agrees, askGoal } from './dialogs';

/** Returns what to tell the person. */
export async function carryOutOnJobs(
  pages: Pages,
  project: Project,
  intent: Intent & { verb: JobVerb },
): Promise<string | void> {
  const { view, home } = project;
  const { verb, item } = intent;
  if (!item && !isOfferedIn(project, verb))
    throw new Refusal("This window is open on the job's folder. Do that from the window of your checkout.");
  switch (verb) {
    case 'show-job':
      return showJob(pages, project, item);
    case 'show-window':
      return vscode.commands.executeCommand<void>('vscode.openFolder', project.folder.uri, {
        forceNewWindow: true,
      });
    case 'follow-up':
    case 'take-comments': {
      const follows = await pickFinished(pages, project, item);
      if (!follows) return;
      const comments = verb === 'take-comments' && (await commentsGoal(home.view, follows));
      const goal = comments
        ? [intent.text?.trim(), comments].filter(Boolean).join('\n\n')
        : (intent.text ?? (await askGoal(home)));
      if (goal) void proposeRun(pages, home, { goal, follows });
      return;
    }
    case 'update':
      return (await agrees('Update the job from main?', updateWords(), 'Update'))
        ? update(pages, project)
        : undefined;
    case 'check-out': {
      const finished = item && (await pickFinished(pages, project, item));
      const message = await (finished
        ? checkOutFinished(home.view, finished)
        : withSavedFiles(project, (job) => checkOutJob(job, home.view)));
      home.refresh();
      return message;
    }
    case 'discard': {
      if (!(await agrees('Discard the job?', discardWords(jobName(view)), 'Discard'))) return;
      const message = await withSavedFiles(project, discardJob);
      home.refresh();
      return message;
    }
  }
}

/** Without a job's folder, it shows the place where a new job begins. */
async function showJob(pages: Pages, { home }: Project, folder: string | undefined): Promise<void> {
  const job = pages.projects.withKey(folder);
  if (job ?? !holdsJob(home.view.state)) return void pages.show('board', job ?? home, { proposal: null });
  const goal = await askGoal(home);
  if (goal) void proposeRun(pages, home, { goal });
}

async function pickFinished(
  pages: Pages,
  project: Project,
  item: string | undefined,
): Promise<FinishedJob | undefined> {
  const finished = finishedBeside(pages.projects, project).filter(
    ({ archive }) => archive === (item ?? archive),
  );
  if (finished.length === 0)
    throw new Refusal('There is no such finished job. For one that is still open, use Change the goal.');
  if (finished.length === 1) return finished[0];
  const items = finished.map((job) => ({
    job,
    label: asLabel(job.goal),
    description: asLabel(job.branch ?? ''),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which finished job?' }))?.job;
}

async function update(pages: Pages, project: Project): Promise<string> {
  const options = { ...optionsToGoOn(project.view.state), claude: setting('claudePath') };
  const progress = { location: vscode.ProgressLocation.Window, title: 'Updating the job' };
  const { message, isMerged } = await vscode.window.withProgress(progress, () => updateJob(project.view));
  if (isMerged) pages.showRun(project, (await startRun(project.view, { options }, true)).workspace);
  return message;
}

function withSavedFiles(
  { view, unsavedFiles }: Project,
  removeFolder: (workspace: Workspace) => Promise<string>,
): Promise<string> {
  if (unsavedFiles.length > 0) throw new Refusal(`Save or close ${listed(unsavedFiles)} first.`);
  return removeFolder(view);
}
