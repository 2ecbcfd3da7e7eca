import * as vscode from 'vscode';
import { enforce } from '../../actions/base/enforce';
import { findTask, findWave, type JobView } from '../../actions/base/job-view';
import { type JobRequest, newJob } from '../../actions/job/new-job';
import { DONE, perform, type Performed, sessions } from '../../actions/perform';
import type { LaunchOptions } from '../../actions/session/open-session';
import { waveName } from '../../model/display/status-style';
import type { Intent, Verb } from '../../model/intent';
import { isFinished } from '../../model/queries';
import { Refusal } from '../../model/refusal';
import type { Task } from '../../model/state';
import { reviewedWave, reviewName, taskName } from '../../model/task-id';
import { rule } from '../../rules/rulebook';
import { worksInWorktree } from '../../rules/workplace';
import { openChat, showChat } from '../chats/chat-terminals';
import { openInPanel } from '../chats/claude-panel';
import { log, showError } from '../log';
import { proposeFinish } from '../pages/finish-screen';
import { type Pages, UNTRUSTED } from '../pages/pages';
import { proposeRun } from '../pages/run-screen';
import type { Project } from '../project';
import { setting } from '../settings';
import { completeIntent } from './complete-intent';
import { askGoal, withConsent } from './dialogs';
import { carryOutOnJobs } from './job-intents';
import { showChanges, showFile, showOutput, showStray } from './show-documents';

/** The intents that are being carried out, so that a double click or a held key does a thing once. */
const underWay = new Set<string>();

const OUTLAST_A_JOB: Verb[] = ['new-job', 'follow-up', 'take-comments', 'show-job', 'show-file'];

/** Carries out an intent from any button, command or quick fix, and shows its outcome or error. */
export async function handleIntent(pages: Pages, from: Project, intent: Intent): Promise<void> {
  const { verb, task, wave, item, paths, text } = intent;
  // A job that is planned by hand works in the checkout.
  const project = from.disposed || verb === 'new-job' ? from.home : from;
  const key = JSON.stringify([
    project.folder.uri.path,
    verb,
    task,
    wave,
    item,
    paths,
    verb === 'tell' && text,
  ]);
  if (underWay.has(key)) return;
  underWay.add(key);
  log.info(`${verb} ${task ?? wave ?? ''}`);
  try {
    const onlyLooks = ['show-file', 'show-verdict', 'show-report', 'show-job'].includes(verb);
    if (!onlyLooks && !vscode.workspace.isTrusted) throw new Refusal(UNTRUSTED);
    // A notification may outlast its job, and its step must not be taken in another.
    if (from.disposed && !OUTLAST_A_JOB.includes(verb) && !(verb === 'check-out' && item))
      throw new Refusal(`The job ${from.folder.name} is no longer open here.`);
    project.refresh();
    // Refuse before asking the person anything. A refusal with an offer is handled later, by `withConsent`.
    const ruling = rule(project.view.state, intent);
    if (ruling.kind === 'refused' && !ruling.offer) enforce(project.view, intent);
    const done = await carryOut(pages, project, intent);
    project.refresh();
    if (done.kind === 'sessions')
      for (const launch of done.launches) void openChat(project, launch).catch(showError);
    if (done.message) pages.say(project.disposed ? project.home : project, done.message, task);
  } catch (error) {
    showError(error);
  }
  underWay.delete(key);
  project.refreshSoon();
}

export const chatOptions = (): LaunchOptions => ({ mode: 'chat', claude: setting('claudePath') });

async function carryOut(pages: Pages, project: Project, intent: Intent): Promise<Performed> {
  const { view } = project;
  const { verb } = intent;
  switch (verb) {
    case 'show-file':
    case 'show-verdict':
    case 'show-report':
    case 'show-chat':
    case 'show-changes':
    case 'show-diff':
    case 'show-output':
      await show(pages, project, intent);
      return DONE;
    case 'follow-up':
    case 'take-comments':
    case 'update':
    case 'check-out':
    case 'discard':
    case 'show-job':
    case 'show-window':
      return {
        kind: 'done',
        message: (await carryOutOnJobs(pages, project, { ...intent, verb })) ?? undefined,
      };
    case 'run': {
      const needsGoal = (view.job.kind === 'none' && !view.state.awaitsPlan) || isFinished(view.state);
      const goal = intent.text ?? (needsGoal ? await askGoal(project) : '');
      if (goal !== undefined) void proposeRun(pages, project, { goal, budget: intent.budget });
      return DONE;
    }
    case 'finish':
      void proposeFinish(pages, project).catch(showError);
      return DONE;
    case 'new-job': {
      const goal = intent.text ?? (await askGoal(project));
      return goal === undefined ? DONE : plan(pages, project, { goal });
    }
    case 'split':
      return plan(pages, project, { goal: view.job.spec, split: true });
    default: {
      if (opensInPanel(view, intent)) {
        void vscode.window.showInformationMessage(await openInPanel(findTask(view, intent.task)));
        return DONE;
      }
      const complete = await completeIntent(project, { ...intent, verb });
      if (!complete) return DONE;
      return (
        (await withConsent(project, (agreed) => perform(view, { ...complete, ...agreed }, chatOptions()))) ??
        DONE
      );
    }
  }
}

/** Whether to start the piece in Claude Code's panel. One that needs a worktree gets a terminal instead. */
function opensInPanel(view: JobView, intent: Intent): boolean {
  if ((intent.verb !== 'start' && intent.verb !== 'retry') || setting('openIn') !== 'panel') return false;
  const { state } = view;
  return (
    rule(state, intent).kind === 'allowed' && !worksInWorktree(state, findTask(view, intent.task), intent)
  );
}

async function show(pages: Pages, project: Project, intent: Intent): Promise<unknown> {
  const { view } = project;
  const [path = ''] = intent.paths ?? [];
  const task = (): Task => findTask(view, intent.task);
  switch (intent.verb) {
    case 'show-verdict':
      return pages.show('verdict', project, {
        review: reviewName(intent.task ? reviewedWave(intent.task) : null),
        finish: null,
      });
    case 'show-report':
      return pages.show('board', project, { goTo: { at: Date.now(), tab: 'report' } });
    case 'show-chat':
      return showChat(task());
    case 'show-changes':
      return showChanges(project, task());
    case 'show-diff':
      return showStray(project, task(), path);
    case 'show-output':
      if (intent.task) return showOutput(project, taskName(intent.task), task().checkRuns);
      return showOutput(project, waveName(intent.wave ?? 0), findWave(view, intent.wave).checkRuns);
    default:
      return showFile(project, path, intent.line);
  }
}

async function plan(pages: Pages, project: Project, request: JobRequest): Promise<Performed> {
  const done = await withConsent(project, async ({ archive }) => {
    const launch = await newJob(project.view, { ...request, archive }, chatOptions());
    pages.show('board', project, { preview: null, goTo: { at: Date.now(), tab: 'waves' } });
    return sessions(launch);
  });
  return done ?? DONE;
}
